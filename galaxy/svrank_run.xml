<tool id="svrank_run" name="svrank run" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>ranks a patient's structural variants by phenotype</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@BEGIN@
svrank run -o out
    @CALLS_OPTIONS@
    @PHENOTYPE_OPTIONS@
    @WEIGHTING_OPTIONS@
    @FILTER_OPTIONS@
    @SV_LIST_OPTIONS@
    @REFERENCE_OPTION@
@END@
@FINISH_RESULTS@
    ]]></command>
    <configfiles>
        <expand macro="typed_calls"/>
        <expand macro="typed_phenotype"/>
    </configfiles>
    <inputs>
        <expand macro="calls_inputs">
            <expand macro="phenotype_inputs"/>
            <expand macro="small_variants_input"/>
        </expand>
        <expand macro="sv_list_inputs"/>
        <expand macro="weighting_inputs"/>
        <expand macro="filter_inputs"/>
        <expand macro="knowledge_inputs"/>
    </inputs>
    <outputs>
        <expand macro="results" label="@CALLS_DBKEY@" first_calls="source['kind'] == 'dataset' and source['calls']"/>
    </outputs>
    <tests>
        <!-- A trio whose build is only in the header -->
        <test expect_num_outputs="6">
            <conditional name="source">
                <param name="calls" value="trio.vcf" ftype="vcf"/>
            </conditional>
            <param name="hpo" value="HP:0001166 Arachnodactyly&#10;HP:0001083 Ectopia lentis, HP:9999999"/>
            <section name="family">
                <param name="ped" value="trio.ped" ftype="tabular"/>
            </section>
            <expand macro="expect_fbn1_first">
                <has_text text="de novo"/>
            </expand>
            <output name="vcf" ftype="vcf_bgzip" decompress="true">
                <assert_contents>
                    <has_text text="SVRANK_GENE=FBN1"/>
                </assert_contents>
            </output>
            <output name="report">
                <assert_contents>
                    <has_text text="Warning: ignoring HP:9999999"/>
                    <has_text_matching expression="1 +FBN1 +exonic"/>
                </assert_contents>
            </output>
        </test>
        <!-- A whole case: a table, two VCFs and the laboratory's lists -->
        <test expect_num_outputs="7">
            <conditional name="source">
                <param name="calls" value="depth.bed" ftype="bed" dbkey="hg38"/>
            </conditional>
            <repeat name="more_calls">
                <param name="file" value="trio.vcf" ftype="vcf"/>
            </repeat>
            <repeat name="more_calls">
                <param name="file" value="repeats.vcf" ftype="vcf"/>
            </repeat>
            <param name="hpo" value="HP:0001166, HP:0001083"/>
            <section name="family">
                <param name="ped" value="trio.ped" ftype="tabular"/>
            </section>
            <section name="lists">
                <repeat name="panels">
                    <param name="file" value="panel.txt" ftype="txt"/>
                </repeat>
                <repeat name="declined">
                    <param name="file" value="declined.txt" ftype="txt"/>
                </repeat>
                <repeat name="classified">
                    <param name="file" value="classified.tsv" ftype="tabular" dbkey="hg38"/>
                </repeat>
            </section>
            <expand macro="expect_fbn1_first">
                <has_line_matching expression="1\t.*\tdepth\.bed,trio\.vcf\t.*\tPathogenic \(classified\.tsv\)\t\w*"/>
                <has_line_matching expression="2\t.*\trepeats\.vcf\t.*\t45 CAG repeats in HTT.*"/>
                <has_text_matching expression="\tpaternal\t.*\tfiltered\taffects none of the panel"/>
                <has_text text="DMD" negate="true"/>
            </expand>
            <output name="vcf" ftype="vcf_bgzip" decompress="true">
                <assert_contents>
                    <has_text text="SVRANK_GENE=FBN1"/>
                    <has_text text="two_copies" negate="true"/>
                </assert_contents>
            </output>
            <output_collection name="more_vcfs" type="list" count="1">
                <element name="repeats.vcf" ftype="vcf_bgzip" decompress="true">
                    <metadata name="dbkey" value="hg38"/>
                    <assert_contents>
                        <has_text text="SVRANK_GENE=HTT"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <!-- A typed SV on GRCh37, lifted by the server's chain -->
        <test expect_num_outputs="5">
            <conditional name="source">
                <param name="kind" value="typed"/>
                <param name="text" value="chr15:48744759-48755437:DEL"/>
            </conditional>
            <param name="genome" value="GRCh37"/>
            <section name="lift">
                <conditional name="chains">
                    <param name="kind" value="server"/>
                    <param name="chain" value="hg19"/>
                </conditional>
            </section>
            <expand macro="expect_fbn1_first" dbkey="hg19" start="48744759"/>
            <assert_stderr>
                <has_text text="Warning: no HPO terms or symptoms were given"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

svrank ranks a patient's structural variants (SVs), with the likely causal SV and its gene first. It weighs how
damaging each SV is, how well its genes fit the patient's phenotype, how rare it is and, given the parents, how it was
inherited. It implements the method of PhenoSV, and sends nothing outside this Galaxy server.

Most patients need only the calls, the symptoms or HPO terms, and the sex. The sex may also come from a phenopacket or a
PED file, and is otherwise inferred where the calls show it. With no phenotype, the SVs are ranked by the calls alone.
@HELP_CALLS@
@HELP_PHENOTYPE@
@HELP_LISTS@
@HELP_CLASSIFIED@
@HELP_RESULTS@
@HELP_ERRORS@
    ]]></help>
    <expand macro="citations">
        <citation type="doi">@STARVAR@</citation>
    </expand>
</tool>
