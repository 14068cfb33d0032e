- doc: A trio, with a phenopacket
  job:
    SV calls: {class: File, path: test-data/trio.vcf, filetype: vcf}
    Phenopacket or file of HPO terms: {class: File, path: test-data/phenopacket.json, filetype: json}
    Pedigree: {class: File, path: test-data/trio.ped, filetype: tabular}
    Sex: male
  outputs:
    Ranked SVs:
      asserts:
        has_line_matching: {expression: '1\t.*\tFBN1\texonic\t.*\tde novo\t.*'}
    Report:
      asserts:
        has_text: {text: Ectopia lentis}
    Settings and counts:
      asserts:
        has_text: {text: Ectopia lentis}
    Warnings about the calls:
      asserts:
        has_line: {line: No warnings from this step.}
