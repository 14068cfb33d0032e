<macros>
    <xml name="small_variants_input">
        <param argument="--small-variants" type="data" format="@VCF_TYPES@,@TABLE_TYPES@" optional="true" label="The patient's small variants, annotated by VEP" help="An SV ranks higher if a damaging small variant is in the same recessive gene."/>
    </xml>
    <xml name="rare_and_passing_inputs" tokens="subject">
        <param argument="--max-af" type="float" value="0.01" min="0" max="1" label="Filter @SUBJECT@ with a population frequency above" help="1 filters none."/>
        <param argument="--keep-failed" type="boolean" truevalue="--keep-failed" falsevalue="" label="Rank calls that failed the caller's filters"/>
    </xml>
    <xml name="filter_inputs" token_expanded="false">
        <section name="filters" title="Filters" expanded="@EXPANDED@" help="A filtered SV is still scored, and is listed below the ranked ones with its reason.">
            <expand macro="rare_and_passing_inputs" subject="SVs"/>
            <param argument="--keep-absent" type="boolean" truevalue="--keep-absent" falsevalue="" label="Rank calls that the genotype does not carry" help="Such as mosaics called 0/0."/>
            <param argument="--all-genes" type="boolean" truevalue="--all-genes" falsevalue="" label="List the genes that are merely near an SV, too" help="This makes Genes of each SV many times as long. It changes no score."/>
            <param argument="--prior" type="float" value="0.1" min="0" max="1" label="The share of patients like this one whose findings an SV explains" help="Above 0 and below 1. The probabilities start from it, and it filters nothing.">
                <validator type="in_range" min="0" max="1" exclude_min="true" exclude_max="true" message="Give a share above 0 and below 1."/>
            </param>
            <param argument="--frequencies" type="data" format="@VCF_TYPES@,@TABLE_TYPES@" multiple="true" optional="true" label="More population SVs" help="A VCF of sites or of controls, or a table. The built-in gnomAD-SV covers only deletions and duplications."/>
            <param argument="--frequencies-genome" type="select" label="Their genome build, where their headers do not show it">
                <option value="auto" selected="true">From their Database/Build, or else that of the calls</option>
                <expand macro="build_options"/>
            </param>
        </section>
    </xml>
    <token name="@FILTER_OPTIONS@"><![CDATA[
--max-af $filters.max_af
$filters.keep_failed
$filters.keep_absent
$filters.all_genes
--prior $filters.prior
#if $small_variants
    --small-variants '$linked($small_variants, 'small_variants')'
#end if
#set builds = set()
#for number, sites in enumerate(filter(None, $filters.frequencies or []), 1)
    --frequencies '$linked(sites, 'frequencies%d' % number)'
    #silent builds.add($labelled_build(sites) if $filters.frequencies_genome == 'auto' else str($filters.frequencies_genome))
#end for
#if len(builds) > 1
    #silent $refusals.append('the files of population SVs are not all labelled with the same build. Under Filters, choose the build of those whose headers do not show it.')
#elif any(builds)
    --frequencies-genome ${builds.pop()}
#end if
]]></token>
</macros>
