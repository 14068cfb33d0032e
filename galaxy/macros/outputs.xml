<macros>
    <!-- Each output names its dbkey, or Galaxy would copy that of any input, such as the chain. -->

    <xml name="metadata" tokens="build">
        <actions>
            <action type="metadata" name="dbkey" default="@BUILD@"/>
            <yield/>
        </actions>
    </xml>
    <xml name="output" tokens="name,format,file,title,dbkey">
        <data name="@NAME@" format="@FORMAT@" from_work_dir="@FILE@" label="@TITLE@: ${tool.name} on ${on_string}">
            <expand macro="metadata" build="@DBKEY@">
                <yield/>
            </expand>
        </data>
    </xml>
    <xml name="results" tokens="label,first_calls">
        <expand macro="output" name="summary" format="json" file="out/summary.json" title="Settings and counts" dbkey="@LABEL@"/>
        <data name="vcf" format="vcf_bgzip" from_work_dir="out/ranked.vcf.gz" label="Ranked VCF: ${tool.name} on ${on_string}">
            <filter>sum(calls.ext in '@VCF_TYPES@'.split(',') for calls in [@FIRST_CALLS@] + [block['file'] for block in more_calls] if calls) > 0</filter>
            <expand macro="metadata" build="@LABEL@"/>
        </data>
        <collection name="more_vcfs" type="list" label="More ranked VCFs: ${tool.name} on ${on_string}">
            <filter>sum(calls.ext in '@VCF_TYPES@'.split(',') for calls in [@FIRST_CALLS@] + [block['file'] for block in more_calls] if calls) > 1</filter>
            <discover_datasets directory="more_vcfs" pattern="\d+,(?P&lt;dbkey&gt;[^,]+),(?P&lt;designation&gt;.+)" format="vcf_bgzip"/>
        </collection>
        <expand macro="output" name="genes" format="tabular" file="out/genes.tsv" title="Genes of each SV" dbkey="@LABEL@">
            <action type="metadata" name="column_names" default="event,id,gene,relation,p_gene,phenotype_match,p_gene_phen,gene_score,mechanism,effect,phenotype_source,leading_ontology,articles"/>
        </expand>
        <expand macro="output" name="variants" format="tabular" file="out/variants.tsv" title="Ranked SVs" dbkey="@LABEL@">
            <action type="metadata" name="column_names" default="rank,event,id,chrom,start,end,chrom2,pos2,svtype,length,band,genotype,zygosity,status,reason,top_gene,relation,p_sv,p_sv_phen,score,population_af,inheritance,inherited_from,family_weight,cipos,ciend,mechanism,syndrome,call_weight,genotype_weight,acmg_points,acmg_class,acmg_criteria,phenotype_source,second_hit,disease,disease_id,acmg_reason,frequency_note,unplaced_genes,sources,segregation,finding,repeat_copies,heteroplasmy,known,tier"/>
        </expand>
        <expand macro="output" name="report" format="txt" file="report.txt" title="Warnings and top ten" dbkey="@LABEL@"/>
        <expand macro="output" name="html_report" format="html" file="out/report.html" title="Report" dbkey="@LABEL@"/>
    </xml>
</macros>
