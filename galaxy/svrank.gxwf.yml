class: GalaxyWorkflow
label: svrank in five stages
doc: Rank a patient's structural variants (SVs) and their genes by pathogenicity and phenotype.
license: MIT
creator:
  - {class: Organization, name: The svrank authors}

# Galaxy orders the form's fields by their positions.
inputs:
  SV calls:
    position: {left: 0, top: 0}
    type: data
    format: &calls [vcf, vcf_bgzip, bcf, bcf_bgzip, bcf_uncompressed, bed, interval, tabular, tabular.gz, tsv, csv, txt, xlsx]
    doc: A VCF, BCF, BED, BEDPE or other table, or the calls of PennCNV or CNVkit.
  Second file of calls:
    position: {left: 0, top: 140}
    type: data
    format: *calls
    optional: true
    doc: The same patient's, such as another caller's SVs, CNVs by depth, or repeat expansions.
  Third file of calls:
    position: {left: 0, top: 280}
    type: data
    format: *calls
    optional: true
    doc: The same patient's.
  Fourth file of calls:
    position: {left: 0, top: 420}
    type: data
    format: *calls
    optional: true
    doc: The same patient's.
  All the files are the patient's:
    position: {left: 0, top: 560}
    type: boolean
    default: false
    doc: Rank them even if they look like different people's. Rule out a mix-up of samples first.
  Symptoms:
    position: {left: 0, top: 700}
    type: string
    optional: true
    doc: In plain words, such as floppy baby, seizures, no heart defect. Give these, HPO terms, or both.
  HPO terms:
    position: {left: 0, top: 840}
    type: string
    optional: true
    doc: The codes of what the patient shows, such as HP:0001166, HP:0001083.
  Phenopacket or file of HPO terms:
    position: {left: 0, top: 980}
    type: data
    format: [json, txt]
    optional: true
    doc: Its terms are added to those above. Give its sex below as well.
  Sex:
    position: {left: 0, top: 1120}
    type: string
    default: unstated
    restrictions: [unstated, female, male]
    doc: It decides how calls on X and Y are read. A PED file also gives it, and some calls show it.
  Genome build:
    position: {left: 0, top: 1260}
    type: string
    default: auto
    restrictions: [auto, GRCh38, GRCh37, CHM13]
    doc: With auto, it comes from the dataset's Database/Build, or else from the file.
  Chain file:
    position: {left: 0, top: 1400}
    type: data
    format: [chain, txt]
    optional: true
    doc: A chain to GRCh38. Calls on CHM13 need one, and those on GRCh37 do not.
  Sample name:
    position: {left: 0, top: 1540}
    type: string
    optional: true
    doc: The patient's name in a file of several samples, unless the PED shows it.
  Pedigree:
    position: {left: 0, top: 1680}
    type: data
    format: [txt]
    optional: true
    doc: A PED file, which says who the relatives are and who is affected.
  Father's calls:
    position: {left: 0, top: 1820}
    type: data
    format: *calls
    optional: true
    doc: His own file, if he is not in a joint VCF.
  Mother's calls:
    position: {left: 0, top: 1960}
    type: data
    format: *calls
    optional: true
    doc: Her own file, if she is not in a joint VCF.
  Gene panel:
    position: {left: 0, top: 2100}
    type: data
    format: [json, txt, tabular.gz, xlsx]
    optional: true
    doc: A list of genes, a BED, or an export from PanelApp. What affects none of it is filtered.
  Declined genes:
    position: {left: 0, top: 2240}
    type: data
    format: [json, txt, tabular.gz, xlsx]
    optional: true
    doc: A list of the genes whose findings the patient declined. They are left out of the ranking.
  Classified SVs:
    position: {left: 0, top: 2380}
    type: data
    format: *calls
    optional: true
    doc: Your laboratory's table or VCF, or a table from ClinVar.
  Starts are 1-based:
    position: {left: 0, top: 2520}
    type: boolean
    default: false
    doc: For a table. Otherwise its starts are 0-based, as in BED.
  More population SVs:
    position: {left: 0, top: 2660}
    type: data
    format: [vcf, vcf_bgzip, bcf, bcf_bgzip, bcf_uncompressed, txt]
    optional: true
    doc: A VCF of sites or of controls, or a table of frequencies.
  Small variants:
    position: {left: 0, top: 2800}
    type: data
    format: [vcf, vcf_bgzip, bcf, bcf_bgzip, bcf_uncompressed, txt]
    optional: true
    doc: The patient's own, annotated by VEP, to pair with SVs in recessive genes.
  Literature index:
    position: {left: 0, top: 2940}
    type: data
    format: [sqlite]
    optional: true
    doc: Made by svrank literature build, to search for the words that HPO lacks.

outputs:
  Warnings about the calls: {outputSource: segment/report}
  Warnings about the phenotype: {outputSource: phenoweight/report}
  Warnings and top ten: {outputSource: rank/report}
  Report: {outputSource: rank/html_report}
  Ranked SVs: {outputSource: rank/variants}
  Genes of each SV: {outputSource: rank/genes}
  Ranked VCF: {outputSource: rank/vcf}
  More ranked VCFs: {outputSource: rank/more_vcfs}
  Settings and counts: {outputSource: rank/summary}

steps:
  segment:
    doc: Read the calls and cut each SV into segments.
    position: {left: 350, top: 300}
    tool_id: svrank_segment
    tool_version: &version 0.2.0+galaxy0
    state:
      source: {kind: dataset}
      more_calls: [{}, {same_person: false}, {same_person: false}]
      family: {relatives: [{relative: father}, {relative: mother}]}
      lift: {chains: {kind: history}}
      reading: {svtype: null, min_size: 50, skip_bad_records: false, af_keys: []}
      targets: {window: {noncoding: both}}
    in:
      source|calls: SV calls
      more_calls_0|file: Second file of calls
      more_calls_1|file: Third file of calls
      more_calls_2|file: Fourth file of calls
      more_calls_0|same_person: All the files are the patient's
      sex: Sex
      genome: Genome build
      family|sample: Sample name
      family|ped: Pedigree
      family|relatives_0|file: Father's calls
      family|relatives_1|file: Mother's calls
      lift|chains|chain: Chain file
      reading|one_based: Starts are 1-based
  annotate:
    doc: Measure each segment's genomic features.
    position: {left: 620, top: 450}
    tool_id: svrank_annotate
    tool_version: *version
    in:
      stage_file: segment/segments
  infer:
    doc: Score each SV and gene.
    position: {left: 890, top: 450}
    tool_id: svrank_infer
    tool_version: *version
    in:
      stage_file: annotate/features
  phenoweight:
    doc: Weigh the scores by the phenotype.
    position: {left: 1160, top: 650}
    tool_id: svrank_phenoweight
    tool_version: *version
    state:
      weighting:
        {alpha: 1.0, gene_source: combined, method: svrank, gene_scores: null, release: {hpo_release: embedded}}
    in:
      stage_file: infer/scores
      symptoms: Symptoms
      hpo: HPO terms
      hpo_file: Phenopacket or file of HPO terms
      weighting|literature: Literature index
  rank:
    doc: Filter and rank.
    position: {left: 1430, top: 200}
    tool_id: svrank_rank
    tool_version: *version
    state:
      more_calls: [{}, {}, {}]
      lists: {panels: [{}], declined: [{}], classified: [{}]}
      filters:
        {max_af: 0.01, keep_failed: false, keep_absent: false, all_genes: false, prior: 0.1, frequencies_genome: auto}
      lift: {chains: {kind: history}}
    in:
      stage_file: phenoweight/weighted
      calls: SV calls
      more_calls_0|file: Second file of calls
      more_calls_1|file: Third file of calls
      more_calls_2|file: Fourth file of calls
      lists|panels_0|file: Gene panel
      lists|declined_0|file: Declined genes
      lists|classified_0|file: Classified SVs
      small_variants: Small variants
      filters|frequencies: More population SVs
      lift|chains|chain: Chain file

report:
  markdown: |
    # svrank

    ## Warnings about the calls
    The laboratory should read these. They come before any declined genes are left out, and may name them.

    ```galaxy
    history_dataset_link(output="Warnings about the calls", label="Open the warnings")
    ```

    ## Warnings about the phenotype
    ```galaxy
    history_dataset_embedded(output="Warnings about the phenotype")
    ```

    ## Top ten
    ```galaxy
    history_dataset_embedded(output="Warnings and top ten")
    ```

    ## The candidates, explained
    ```galaxy
    history_dataset_display(output="Report")
    ```
