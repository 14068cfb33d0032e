name: svrank
description: Rank each patient's structural variants and their genes by pathogenicity and phenotype
keywords: [structural variants, prioritisation, rare disease, HPO]
components: [svrank/segment, svrank/annotate, svrank/infer, svrank/phenoweight, svrank/rank, svrank/smallvariants]
input:
  - ch_patients:
      type: file
      description: |
        [ val(meta), path(calls), val(given) ], with a different meta for each patient. `calls` is a file or a list. `given` is an optional map of:
        hpo (terms, a list of terms, or a file), ped (a file), sample, sex (male or female), genome,
        symptoms (plain words, a list of them, or a file), small_variants (a VEP-annotated file),
        relatives (a map from each name to a file or a list), same_person (true or false),
        panel (a file or a list) and exclude_genes (one file).
  - shared:
      type: map
      description: |
        Files for all patients, each optional: chain, frequencies and known (each one or a list), domains, reference, model, hpo_release, literature.
        Also batch_size, the most patients in one task (1 by default), and min_batches, among how many they are first dealt.
output:
  - variants: { type: file, description: "[ val(meta), path(tsv) ]: one row per event, best first" }
  - genes: { type: file, description: "[ val(meta), path(tsv) ]: one row per event and gene" }
  - vcf: { type: file, description: "[ val(meta), path(vcf) ]: for VCF or BCF calls, with SVRANK_* fields; a list in their order if there are several" }
  - tbi: { type: file, description: "[ val(meta), path(tbi) ]: the VCF's index, or a list likewise" }
  - summary: { type: file, description: "[ val(meta), path(json) ]: the answer, versions, settings, counts and the top ten" }
  - report: { type: file, description: "[ val(meta), path(html) ]: one page that explains the top candidates" }
  - small_variants: { type: file, description: "[ val(meta), path(tsv) ]: if given with a phenotype, the small variants, best first" }
  - small_variants_summary: { type: file, description: "[ val(meta), path(json) ]: their settings and counts" }
  - small_variants_report: { type: file, description: "[ val(meta), path(html) ]: their report" }
authors: [The svrank project]
maintainers: [The svrank project]
