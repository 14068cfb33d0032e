<tool id="svrank_phenoweight" name="svrank phenoweight" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>weighs the scores by the patient's phenotype (stage 4 of 5)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@BEGIN@
svrank phenoweight '$linked($stage_file, 'input')' -o weighted.parquet
    @PHENOTYPE_OPTIONS@
    @WEIGHTING_OPTIONS@
    @REFERENCE_OPTION@
@END@
    ]]></command>
    <configfiles>
        <expand macro="typed_phenotype"/>
    </configfiles>
    <inputs>
        <expand macro="stage_input" stage="infer"/>
        <expand macro="phenotype_inputs"/>
        <expand macro="weighting_inputs"/>
        <expand macro="knowledge_inputs"/>
    </inputs>
    <outputs>
        <expand macro="output" name="report" format="txt" file="report.txt" title="Warnings" dbkey="@STAGE_DBKEY@"/>
        <expand macro="output" name="weighted" format="parquet" file="weighted.parquet" title="Weighted scores" dbkey="@STAGE_DBKEY@"/>
    </outputs>
    <tests>
        <!-- The phenopacket's own dbkey must not reach the output -->
        <test expect_num_outputs="2">
            <param name="stage_file" value="scores.parquet" ftype="parquet" dbkey="hg38"/>
            <param name="hpo_file" value="phenopacket.json" ftype="json" dbkey="hg19"/>
            <output name="report">
                <assert_contents>
                    <has_line line="No warnings from this step."/>
                </assert_contents>
            </output>
            <expand macro="expect_stage_file" name="weighted" stage="phenoweight"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Weighs the scores from **svrank infer** by how well each gene fits the patient's phenotype. The output is for
**svrank rank**. If a phenopacket gives a sex that the calls were not read with, the job stops: run
**svrank segment** again with that sex. With no phenotype, the SVs are ranked by the calls alone.
@HELP_STAGES@
@HELP_PHENOTYPE@
@HELP_ERRORS@
    ]]></help>
    <expand macro="citations">
        <citation type="doi">@STARVAR@</citation>
    </expand>
</tool>
