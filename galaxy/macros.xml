<macros>
    <token name="@TOOL_VERSION@">0.1.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">24.2</token>
    <!-- What was given to `containers/build` as its registry. -->
    <token name="@REGISTRY@">svrank.localhost</token>

    <xml name="requirements">
        <edam_topics>
            <edam_topic>topic_3175</edam_topic>
            <edam_topic>topic_3325</edam_topic>
        </edam_topics>
        <edam_operations>
            <edam_operation>operation_3226</edam_operation>
        </edam_operations>
        <requirements>
            <!-- No package requirement: Galaxy would install whatever goes by this name on Bioconda. -->
            <container type="docker">@REGISTRY@/svrank:@TOOL_VERSION@</container>
        </requirements>
        <version_command>svrank --version</version_command>
    </xml>
    <xml name="citations">
        <citations>
            <citation type="doi">10.1038/s41467-023-43651-y</citation>
        </citations>
    </xml>

    <!-- Datatypes. Naming every text type keeps Galaxy from converting a file before svrank reads it. -->

    <token name="@VCF_TYPES@">vcf,vcf_bgzip,bcf,bcf_bgzip,bcf_uncompressed</token>
    <token name="@TABLE_TYPES@">bed,interval,tabular,tabular.gz,tsv,csv,txt</token>

    <!-- Builds. A dbkey that is not listed is refused, since a guess would misplace every SV. -->

    <token name="@DBKEYS@">{'GRCh38': 'hg38', 'GRCh37': 'hg19', 'CHM13': 'hs1'}</token>
    <token name="@BUILD_OF@"><![CDATA[#import re
#def build_of(dbkey)
    #set variant = r'(canon|female|male|full|(patch|\.p)\d+|_?no_?alt)?'
    #if re.fullmatch('(hg38|grch38)' + variant, str(dbkey).lower())
        #return 'GRCh38'
    #elif re.fullmatch('(hg19|grch37)' + variant + '|(hg|human)_g1k_v37|b37|hs37d5', str(dbkey).lower())
        #return 'GRCh37'
    #elif re.fullmatch(r'hs1|(t2t[-_])?chm13(_t2t)?(_?v2(\.0)?)?', str(dbkey).lower())
        #return 'CHM13'
    #end if
    #return None
#end def
]]></token>
    <token name="@CALLS_DBKEY@"><![CDATA[@BUILD_OF@#set label = str($source.calls.dbkey) if $source.kind == 'dataset' else '?'
#echo label if str($genome) in ('auto', $build_of(label)) else @DBKEYS@[str($genome)]]]></token>
    <token name="@STAGE_DBKEY@">$stage_file.dbkey</token>

    <!-- Commands. A tool puts its command line between @BEGIN@ and @END@. -->

    <token name="@BEGIN@"><![CDATA[
@BUILD_OF@
#import shlex
#set global $links = {}
#set global $refusals = []
#set global $warnings = []
## A link under the dataset's own name: svrank quotes it in messages, and looks for a build in it.
#def linked(dataset, folder, name=None)
    #set own = re.sub(r'[^A-Za-z0-9_.-]', '_', str(dataset.element_identifier)).lstrip('.')[:200]
    #set path = folder + '/' + (name or own or 'dataset')
    #silent $links.update({path: str(dataset)})
    #return path
#end def
#def labelled_build(dataset)
    #if str(dataset.dbkey) != '?' and not $build_of(dataset.dbkey)
        #silent $refusals.append('%s is labelled as build %s, and svrank takes only human GRCh38, GRCh37 and CHM13. If the label is wrong, correct it or choose the build in the form.' % (dataset.element_identifier, dataset.dbkey))
    #end if
    #return $build_of(dataset.dbkey)
#end def
#def invocation
]]></token>
    <!-- Galaxy shows only the start of standard error in the history, so only the error or the warnings go there. -->
    <token name="@END@"><![CDATA[
    --threads "\${GALAXY_SLOTS:-1}"
#end def
#set command = $invocation()
#if $refusals
    echo ${shlex.quote('Error: ' + $refusals[0])} >&2; exit 2;
#end if
#for path, dataset in $links.items()
    mkdir -p '${path.partition('/')[0]}' && ln -s '$dataset' '$path' &&
#end for
#for warning in $warnings
    echo ${shlex.quote('Warning: ' + warning)} >> messages.txt &&
#end for
$command > top.txt 2>> messages.txt
|| { status=\$?; grep '^Error: ' messages.txt >&2 || cat messages.txt >&2; exit \$status; };
sed -n '/^Warning: /p' messages.txt > warnings.txt && cat warnings.txt >&2 &&
{ grep . warnings.txt || echo 'No warnings from this step.'; echo; cat top.txt; echo; sed '/^Warning: /d; /^results are in/d' messages.txt; } > report.txt
]]></token>
    <!-- Unlabelled calls: the results take the build that svrank found in the file. -->
    <token name="@LABEL_RESULTS@"><![CDATA[
#for build, dbkey in @DBKEYS@.items()
    && if grep -q '"genome": "$build"' out/summary.json; then dbkey=$dbkey; fi
#end for
&& printf '{"variants": {"dbkey": "%s"}, "genes": {"dbkey": "%s"}, "vcf": {"dbkey": "%s"}, "summary": {"dbkey": "%s"}, "report": {"dbkey": "%s"}, "html_report": {"dbkey": "%s"}}'
    \$dbkey \$dbkey \$dbkey \$dbkey \$dbkey \$dbkey > galaxy.json
]]></token>

    <!-- Galaxy's sanitizer would change the text. It goes into a file, or through shlex.quote, and never bare into a command. -->
    <xml name="verbatim">
        <sanitizer sanitize="false"/>
    </xml>
    <xml name="verbatim_line">
        <expand macro="verbatim"/>
        <validator type="regex" message="Give one name, on one line.">[^\x00-\x1f]*\Z</validator>
    </xml>
    <xml name="build_options">
        <option value="GRCh38">GRCh38 (hg38)</option>
        <option value="GRCh37">GRCh37 (hg19)</option>
        <option value="CHM13">T2T-CHM13 v2.0 (hs1)</option>
    </xml>
    <xml name="stage_input" tokens="stage">
        <param name="stage_file" type="data" format="parquet" label="Output of svrank @STAGE@"/>
    </xml>

    <!-- The calls -->

    <xml name="calls_inputs">
        <conditional name="source">
            <param name="kind" type="select" label="The patient's structural variants (SVs)">
                <option value="dataset" selected="true">are in a file in my history</option>
                <option value="typed">will be typed here</option>
            </param>
            <when value="dataset">
                <param name="calls" type="data" format="@VCF_TYPES@,@TABLE_TYPES@" label="SV calls" help="A VCF, BCF, BED, BEDPE or other table, or the calls of PennCNV or CNVkit. Galaxy starts with the newest dataset: check that it is this patient's."/>
            </when>
            <when value="typed">
                <param name="text" type="text" area="true" optional="false" label="SV calls" help="One to a line, either all like chr15:48452562-48463240:DEL or all like arr[GRCh38] 22q11.21(18,929,329_21,111,370)x1">
                    <expand macro="verbatim"/>
                    <validator type="empty_field"/>
                </param>
            </when>
        </conditional>
        <yield/>
        <param argument="--sex" type="select" label="The patient's sex" help="It decides how calls on X and Y are read.">
            <option value="unstated" selected="true">Not stated here</option>
            <option value="female">Female</option>
            <option value="male">Male</option>
        </param>
        <param argument="--genome" type="select" label="Genome build of the calls" help="GRCh37 and CHM13 also need a chain file, below.">
            <option value="auto" selected="true">From the dataset's Database/Build, or else from the file</option>
            <expand macro="build_options"/>
        </param>
        <section name="family" title="Families, and files of several samples">
            <param argument="--sample" type="text" optional="true" label="The patient's sample name" help="As written in the file. Not needed if there is one sample, or if the PED shows who the patient is.">
                <expand macro="verbatim_line"/>
            </param>
            <param argument="--ped" type="data" format="@TABLE_TYPES@" optional="true" label="Pedigree (PED file)" help="With a joint VCF of the family, SVs inherited from a healthy parent rank lower."/>
        </section>
        <expand macro="chain_inputs"/>
        <section name="reading" title="Reading the calls">
            <param argument="--one-based" type="boolean" truevalue="--one-based" falsevalue="" label="The table's starts are 1-based" help="Otherwise they are 0-based, as in BED. It does not affect a VCF."/>
            <param argument="--svtype" type="select" optional="true" label="Type of every SV, for a table that gives none">
                <option value="DEL">Deletion</option>
                <option value="DUP">Duplication</option>
                <option value="INS">Insertion</option>
                <option value="INV">Inversion</option>
            </param>
            <param argument="--min-size" type="integer" value="50" min="2" label="Smallest SV, in bases" help="In a VCF, shorter sequence alleles are small variants and are not scored."/>
            <param argument="--skip-bad-records" type="boolean" truevalue="--skip-bad-records" falsevalue="" label="Go on past malformed records" help="They are listed as skipped. One of them could be the causal SV."/>
            <repeat name="af_keys" title="Frequency already in the calls">
                <param argument="--af-key" type="text" optional="false" label="INFO key or column" help="Such as gnomad_svAF. Not a caller's own AF, which is a fraction of reads.">
                    <expand macro="verbatim_line"/>
                    <validator type="empty_field"/>
                </param>
            </repeat>
        </section>
        <section name="targets" title="Indirect effects">
            <conditional name="window">
                <param argument="--noncoding" type="select" label="Where to seek affected genes" help="An SV may act on a gene that it does not touch, through its regulatory elements.">
                    <option value="both" selected="true">within 1 Mb, or in the same topological domain (TAD)</option>
                    <option value="distance">within 1 Mb</option>
                    <option value="tad">in the same TAD</option>
                    <option value="file">in the same domain of my own file</option>
                </param>
                <when value="both"/>
                <when value="distance"/>
                <when value="tad"/>
                <when value="file">
                    <param name="domains" type="data" format="@TABLE_TYPES@" label="Domains, as BED on GRCh38"/>
                </when>
            </conditional>
        </section>
    </xml>
    <xml name="typed_calls">
        <configfile name="typed_calls" filename="typed_calls">#if $source.kind == 'typed' then $source.text else ''</configfile>
    </xml>
    <token name="@CALLS_OPTIONS@"><![CDATA[
#set build = None if $genome == 'auto' else str($genome)
#if $source.kind == 'typed'
    typed_calls
#else
    #set calls = $source.calls
    '$linked(calls, 'calls')'
    #if not build
        #set build = $labelled_build(calls)
    #elif str(calls.dbkey) != '?' and $build_of(calls.dbkey) != build
        #silent $warnings.append('the calls are labelled as %s, but were read as %s, as the form says' % (calls.dbkey, build))
    #end if
    ## svrank finds columns by the header or by their place, and not by Galaxy's attributes.
    #if calls.is_of_type('interval') and not int(calls.metadata.comment_lines or 0)
        #if (str(calls.metadata.chromCol), str(calls.metadata.startCol), str(calls.metadata.endCol)) != ('1', '2', '3')
            #silent $refusals.append('%s has no header, and its attributes put the interval outside columns 1 to 3. Move it there with the Cut tool.' % calls.element_identifier)
        #end if
    #end if
#end if
#if build
    --genome $build
#end if
#if $sex != 'unstated'
    --sex $sex
#end if
#if $family.sample
    --sample=${shlex.quote(str($family.sample))}
#end if
#if $family.ped
    --ped '$linked($family.ped, 'ped')'
#end if
$reading.one_based
#if $reading.svtype
    --svtype $reading.svtype
#end if
--min-size $reading.min_size
$reading.skip_bad_records
#for key in $reading.af_keys
    --af-key=${shlex.quote(str($key.af_key))}
#end for
#if $targets.window.noncoding == 'file'
    #set domains = $targets.window.domains
    #if str(domains.dbkey) != '?' and $build_of(domains.dbkey) != 'GRCh38'
        #silent $refusals.append('%s is labelled as build %s, and domains must be on GRCh38.' % (domains.element_identifier, domains.dbkey))
    #end if
    --noncoding '$linked(domains, 'domains')'
#else
    --noncoding $targets.window.noncoding
#end if
@CHAIN_OPTIONS@
]]></token>

    <!-- The chain. svrank checks that it leads from the right build to GRCh38. -->

    <xml name="chain_inputs" token_subject="calls">
        <section name="lift" title="Chain file, for @SUBJECT@ on GRCh37 or CHM13">
            <conditional name="chains">
                <param name="kind" type="select" label="Take the chain file from" help="svrank scores on GRCh38, and gives results in the calls' own coordinates.">
                    <option value="history" selected="true">my history</option>
                    <option value="server">this server</option>
                </param>
                <when value="history">
                    <param argument="--chain" type="data" format="chain,txt" optional="true" label="Chain file to GRCh38" help="Such as UCSC's hg19ToHg38.over.chain.gz or hs1ToHg38.over.chain.gz."/>
                </when>
                <when value="server">
                    <param argument="--chain" type="select" label="Chain to GRCh38 from">
                        <options from_data_table="liftOver">
                            <column name="name" index="0"/>
                            <column name="value" index="2"/>
                            <filter type="regexp" column="1" value="(?i)(hg38|grch38)$"/>
                            <filter type="regexp" column="0" value="(?i)hg19|grch37|hg_g1k_v37|hs1$|.*chm13"/>
                        </options>
                        <validator type="no_options" message="This server has no chain to GRCh38. Upload one to your history."/>
                    </param>
                </when>
            </conditional>
        </section>
    </xml>
    <token name="@CHAIN_OPTIONS@"><![CDATA[
#if $lift.chains.kind == 'server'
    --chain '$lift.chains.chain.fields.value'
#elif $lift.chains.chain
    --chain '$linked($lift.chains.chain, 'chain')'
#end if
]]></token>

    <!-- The phenotype -->

    <xml name="phenotype_inputs">
        <param argument="--hpo" type="text" area="true" optional="true" label="The patient's phenotype, as HPO terms" help="Such as HP:0001166 Arachnodactyly, HP:0001083 Ectopia lentis. Only the codes are read, and nothing after a # on a line. List only what the patient shows.">
            <expand macro="verbatim"/>
        </param>
        <param name="hpo_file" argument="--hpo" type="data" format="json,txt" optional="true" label="Phenopacket, or file of HPO terms" help="Its terms are added to any typed above."/>
    </xml>
    <xml name="weighting_inputs">
        <section name="weighting" title="Weighing the phenotype">
            <param argument="--alpha" type="float" value="1.0" min="0" max="10" label="Weight of the phenotype" help="0 ignores it."/>
            <param name="gene_source" argument="--source" type="select" label="Match the terms to genes by" help="Embeddings also reach the genes that no disease is known for.">
                <option value="combined" selected="true">Known diseases and embeddings</option>
                <option value="ontology">Known diseases alone</option>
                <option value="embedding">Embeddings alone</option>
            </param>
            <param argument="--method" type="select" label="Rank by" help="DeepSVP's models need a phenotype with a weight of 1.">
                <option value="svrank" selected="true">svrank's score</option>
                <option value="deepsvp-max">DeepSVP, by the best-fitting gene</option>
                <option value="deepsvp-average">DeepSVP, by the genes' average fit</option>
            </param>
            <param argument="--gene-scores" type="data" format="@TABLE_TYPES@" optional="true" label="Gene scores, in place of HPO terms" help="Phen2Gene's output, or a table of gene and score in which higher is better."/>
            <conditional name="release">
                <param argument="--hpo-release" type="select" label="Release of the Human Phenotype Ontology">
                    <option value="embedded" selected="true">The one in svrank</option>
                    <option value="history">A newer one, from my history</option>
                </param>
                <when value="embedded"/>
                <when value="history">
                    <param name="ontology" type="data" format="obo,txt" label="hp.obo"/>
                    <param name="annotations" type="data" format="tabular,txt" label="phenotype.hpoa"/>
                    <param name="genes" type="data" format="tabular,txt" label="genes_to_phenotype.txt"/>
                </when>
            </conditional>
        </section>
    </xml>
    <xml name="typed_terms">
        <configfile name="typed_terms" filename="typed_terms">$hpo</configfile>
    </xml>
    <token name="@PHENOTYPE_OPTIONS@"><![CDATA[
#if $hpo
    --hpo typed_terms
#end if
#if $hpo_file
    --hpo '$linked($hpo_file, 'phenotype')'
#end if
--alpha $weighting.alpha
--source $weighting.gene_source
--method $weighting.method
#if $weighting.gene_scores
    --gene-scores '$linked($weighting.gene_scores, 'gene_scores')'
#end if
#if $weighting.release.hpo_release == 'history'
    #silent $linked($weighting.release.ontology, 'release', 'hp.obo')
    #silent $linked($weighting.release.annotations, 'release', 'phenotype.hpoa')
    #silent $linked($weighting.release.genes, 'release', 'genes_to_phenotype.txt')
    --hpo-release release
#end if
]]></token>

    <!-- The filters -->

    <xml name="filter_inputs" token_expanded="false">
        <section name="filters" title="Filters" expanded="@EXPANDED@" help="A filtered SV is still scored, and is listed below the ranked ones with its reason.">
            <param argument="--max-af" type="float" value="0.01" min="0" max="1" label="Filter SVs with a population frequency above" help="1 filters none."/>
            <param argument="--keep-failed" type="boolean" truevalue="--keep-failed" falsevalue="" label="Rank calls that failed the caller's filters"/>
            <param argument="--keep-absent" type="boolean" truevalue="--keep-absent" falsevalue="" label="Rank calls that the genotype does not carry" help="Such as mosaics called 0/0."/>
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

    <!-- Outputs. Each names its dbkey, or Galaxy would copy that of any input, such as the chain. -->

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
    <xml name="results" tokens="label,has_vcf">
        <expand macro="output" name="summary" format="json" file="out/summary.json" title="Settings and counts" dbkey="@LABEL@"/>
        <data name="vcf" format="vcf_bgzip" from_work_dir="out/ranked.vcf.gz" label="Ranked VCF: ${tool.name} on ${on_string}">
            <filter>@HAS_VCF@</filter>
            <expand macro="metadata" build="@LABEL@"/>
        </data>
        <expand macro="output" name="genes" format="tabular" file="out/genes.tsv" title="Genes of each SV" dbkey="@LABEL@">
            <action type="metadata" name="column_names" default="event,id,gene,relation,p_gene,phenotype_match,p_gene_phen,gene_score,mechanism,effect,phenotype_source,leading_ontology"/>
        </expand>
        <expand macro="output" name="variants" format="tabular" file="out/variants.tsv" title="Ranked SVs" dbkey="@LABEL@">
            <action type="metadata" name="column_names" default="rank,event,id,chrom,start,end,chrom2,pos2,svtype,length,band,genotype,zygosity,status,reason,top_gene,relation,p_sv,p_sv_phen,score,population_af,inheritance,inherited_from,family_weight,cipos,ciend,mechanism,syndrome,call_weight,genotype_weight,acmg_points,acmg_class,acmg_criteria,phenotype_source"/>
        </expand>
        <expand macro="output" name="report" format="txt" file="report.txt" title="Warnings and top ten" dbkey="@LABEL@"/>
        <expand macro="output" name="html_report" format="html" file="out/report.html" title="Report" dbkey="@LABEL@"/>
    </xml>

    <!-- Tests -->

    <xml name="expect_stage_file" tokens="name,stage" token_dbkey="hg38">
        <output name="@NAME@" ftype="parquet">
            <metadata name="dbkey" value="@DBKEY@"/>
            <assert_contents>
                <has_size min="1000"/>
            </assert_contents>
        </output>
        <assert_command>
            <has_text text="svrank @STAGE@ "/>
        </assert_command>
    </xml>
    <xml name="expect_fbn1_first" token_dbkey="hg38" token_start="48452562">
        <output name="variants" ftype="tabular">
            <metadata name="dbkey" value="@DBKEY@"/>
            <assert_contents>
                <has_n_columns n="34"/>
                <has_line_matching expression="1\t.*\t@START@\t.*\tranked\t\tFBN1\texonic\t.*"/>
                <yield/>
            </assert_contents>
        </output>
        <output name="html_report" ftype="html">
            <metadata name="dbkey" value="@DBKEY@"/>
            <assert_contents>
                <has_text text="FBN1"/>
            </assert_contents>
        </output>
    </xml>

    <!-- Help -->

    <token name="@HELP_STAGES@"><![CDATA[
The five stages are **segment**, **annotate**, **infer**, **phenoweight** and **rank**. Each takes the output of the one
before. To rank a patient in one step, use **svrank run**. The stages save time when the phenotype changes, as only the
last two need to run again.
]]></token>
    <token name="@HELP_CALLS@"><![CDATA[
**The calls**

Give one patient's SVs. For a file of several samples, name the patient or give a PED file. A table needs columns for
the chromosome, start, end and type (DEL, DUP, INS, INV, loss or gain). Its starts are 0-based, as in BED, whatever its
datatype in Galaxy; if they are 1-based, say so under *Reading the calls*.

**The genome build**

It is taken from the dataset's *Database/Build*, which you can set when you upload it. If that is "?", a VCF's header
usually shows the build; for a table you must choose it. A build that contradicts the file stops the job, but **nothing in
a plain table can reveal a wrong choice**. GRCh37 and CHM13 need a chain file. An SV that the chain cannot place on
GRCh38 is skipped with a warning: look at those rows yourself.
]]></token>
    <token name="@HELP_PHENOTYPE@"><![CDATA[
**The phenotype**

Give the Human Phenotype Ontology (HPO) codes of the features that the patient shows. Names may stand beside the codes,
but a name alone is not looked up::

    HP:0001166 Arachnodactyly
    HP:0001083 Ectopia lentis

An obsolete code is replaced and an unknown one is ignored, each with a warning. With no terms, the SVs are ranked by
pathogenicity alone.
]]></token>
    <token name="@HELP_RESULTS@"><![CDATA[
**The results**

Read *Warnings and top ten* first, and then *Report*, which draws and explains each of the top candidates. If Galaxy
shows the report as HTML source, ask your administrator to put this tool on the allowlist, or download the report and
open it from disk.

*Ranked SVs* lists every SV: the ranked ones best first, then the filtered and the skipped, each with its reason.

- **top_gene** is the gene through which the SV best explains the phenotype, and **relation** is how the SV reaches it.
- **p_sv** is the probability that the SV is pathogenic, whatever the phenotype. A healthy genome has dozens above 0.5.
- **score** sets the rank. It adds the phenotype, the genotype, the evidence for the call and the family, and compares SVs within one patient only.
- **phenotype_source** says what supports the top gene: its known diseases (ontology), its likeness to other genes (embedding), or both. An embedding alone is a lead, not evidence of disease.
- **population_af** is the frequency of a matching population SV, and is empty if there is none.
- **acmg_points**, **acmg_class** and **acmg_criteria** are the part of the ACMG/ClinGen scoring of a deletion or duplication that needs no person. They do not affect the rank.
- **start** and **end** are 1-based, in the build of your calls.

*Genes of each SV* scores every gene of every SV. *Ranked VCF*, made only from a VCF or BCF, is your file with the
results added. *Settings and counts* records the HPO terms that were used.

**Limits**

svrank is for research use: a score is evidence to review, not a diagnosis. It does not see the reads, so a false
call can rank high. Genes with no known disease score low, and the scores of translocations are not validated.
]]></token>
    <token name="@HELP_ERRORS@"><![CDATA[
**If the job fails**

Click the red dataset to read why. Where the message names an option, such as ``--sample``, the same name stands in
brackets under its field in this form.
]]></token>
</macros>
