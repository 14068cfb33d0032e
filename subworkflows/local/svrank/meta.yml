name: svrank
description: Rank each patient's structural variants and their genes by pathogenicity and phenotype
keywords: [structural variants, prioritisation, rare disease, HPO]
components: [svrank/segment, svrank/annotate, svrank/infer, svrank/phenoweight, svrank/rank]
input:
  - ch_patients:
      type: file
      description: |
        [ val(meta), path(calls), val(given) ], with a different meta for each patient. `given` is an optional map of:
        hpo (terms, a list of terms, or a file), ped (a file), sample, sex (male or female) and genome.
  - shared:
      type: map
      description: |
        Files for all patients, each optional: chain, frequencies (one or a list), domains, reference, model, hpo_release.
output:
  - variants: { type: file, description: "[ val(meta), path(tsv) ]: one row per event, best first" }
  - genes: { type: file, description: "[ val(meta), path(tsv) ]: one row per event and gene" }
  - vcf: { type: file, description: "[ val(meta), path(vcf) ]: for VCF or BCF calls, with SVRANK_* fields" }
  - tbi: { type: file, description: "[ val(meta), path(tbi) ]: the VCF's index" }
  - summary: { type: file, description: "[ val(meta), path(json) ]: versions, settings, counts and the top ten" }
  - report: { type: file, description: "[ val(meta), path(html) ]: one page that explains the top candidates" }
authors: [The svrank project]
maintainers: [The svrank project]
