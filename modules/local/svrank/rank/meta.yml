name: svrank_rank
description: Filter a patient's structural variants and put them in order; ext.args takes --prior and --max-af
keywords: [structural variants, prioritisation, rare disease, rank]
tools:
  - svrank:
      description: Ranks a patient's structural variants by pathogenicity and phenotype, with PhenoSV's method (the DOI)
      doi: 10.1038/s41467-023-43651-y
      licence: [MIT]
      identifier: ""
input:
  - - meta:
        type: map
        description: Sample information, with an id. The SVRANK subworkflow gives a batch of patients as a list
    - stage_file:
        type: file
        description: The output of svrank/phenoweight
        pattern: "*.parquet"
        ontologies: []
    - calls:
        type: file
        description: The patient's calls that svrank/segment read, in the same order
        ontologies: []
    - small_variants:
        type: file
        description: Optional. The patient's VEP-annotated small variants, to pair with SVs in recessive genes
        ontologies: []
    - panel:
        type: file
        description: Optional. One or more files of the genes or regions to report on
        ontologies: []
    - exclude_genes:
        type: file
        description: Optional. One file of the genes whose findings the patient declined
        ontologies: []
  - frequencies:
      type: file
      description: Optional. One or more files of population SVs
      ontologies: []
  - chain:
      type: file
      description: Optional. A chain to GRCh38, which files on CHM13 need and those on GRCh37 do not
      pattern: "*.{chain,chain.gz}"
      ontologies: []
  - reference:
      type: file
      description: "Optional. The files of a folder made by `svrank reference update -o`"
      ontologies: []
  - known:
      type: file
      description: Optional. One or more files of classified SVs, your own or ClinVar's
      ontologies: []
output:
  variants:
    - - meta:
          type: map
          description: Sample information, with an id
      - "*.variants.tsv":
          type: file
          description: One row per event, best first
          pattern: "*.variants.tsv"
          ontologies: []
  genes:
    - - meta:
          type: map
          description: Sample information, with an id
      - "*.genes.tsv":
          type: file
          description: One row per event and gene
          pattern: "*.genes.tsv"
          ontologies: []
  vcf:
    - - meta:
          type: map
          description: Sample information, with an id
      - "*.ranked*.vcf.gz":
          type: file
          description: "For each VCF or BCF of calls, its records with SVRANK_* fields. Those after the first are numbered, as in ranked.2.vcf.gz"
          pattern: "*.ranked*.vcf.gz"
          ontologies: []
  tbi:
    - - meta:
          type: map
          description: Sample information, with an id
      - "*.ranked*.vcf.gz.tbi":
          type: file
          description: Each VCF's index
          pattern: "*.ranked*.vcf.gz.tbi"
          ontologies: []
  summary:
    - - meta:
          type: map
          description: Sample information, with an id
      - "*.summary.json":
          type: file
          description: The answer, versions, settings, counts and the top ten
          pattern: "*.summary.json"
          ontologies: []
  report:
    - - meta:
          type: map
          description: Sample information, with an id
      - "*.report.html":
          type: file
          description: One self-contained page that explains the top candidates
          pattern: "*.report.html"
          ontologies: []
  versions_svrank: &versions
    - - ${task.process}:
          type: string
          description: The process's name
      - svrank:
          type: string
          description: The tool's name
      - svrank-rank --version:
          type: eval
          description: The tool's version
topics:
  versions: *versions
authors: [The svrank project]
maintainers: [The svrank project]
