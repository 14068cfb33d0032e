<macros>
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

**Several files**

Add each of the patient's other files under *More calls of this patient*, in any format. A variant that several files
hold is listed once. Repeat expansions from ExpansionHunter, TRGT or Straglr, mitochondrial deletions and long
homozygosity are ranked with the SVs. Files that look like different people's stop the job.

If the relatives have files of their own, add each under *Families*. Call the parents *father* and *mother*. Any other
relative needs a PED file, and goes by their name in it.

**The genome build**

It is taken from the dataset's *Database/Build*, which you can set when you upload it. If that is "?", a VCF's header
usually shows the build; for a table you must choose it. A build that contradicts the file stops the job, but **nothing in
a plain table can reveal a wrong choice**. All the files of calls must be on one build.
CHM13 needs a chain file; GRCh37 does not. An SV that cannot be placed on
GRCh38 is skipped with a warning, which for GRCh37 names the disease genes that it holds: look at those rows yourself.
]]></token>
    <token name="@HELP_PHENOTYPE@"><![CDATA[
**The phenotype**

Describe the patient in plain English, as in *floppy baby, seizures, no heart defect*. Each phrase is matched to a term
of the Human Phenotype Ontology (HPO), on this server. **Check the reading**: the warnings list the phrases that were not
understood or not used, and below them is what each of the others became.

In the second box, give the HPO codes of features that the patient shows. Names may stand beside the codes, but there
a name alone is not looked up::

    HP:0001166 Arachnodactyly
    HP:0001083 Ectopia lentis

An obsolete code is replaced and an unknown one is ignored, each with a warning.
]]></token>
    <token name="@HELP_LISTS@"><![CDATA[
**Panels and declined genes**

A panel is a list of genes, a BED, a workbook, or PanelApp's TSV or JSON, of which the green entries are used. A variant
that affects none of the panels is filtered: it is still listed, below the ranked ones. Findings in declined genes are
left out of the results altogether.

Positions in these files are taken to be on the build of the calls, unless the file states its own, as in a first line
``# GRCh37``. If it states none and its *Database/Build* is not that of the calls, the job stops.
]]></token>
    <token name="@HELP_CLASSIFIED@"><![CDATA[
**Classified SVs**

Give your laboratory's table or VCF of SVs with their classes, or a table from ClinVar. The results say which of them
each call matches, and a call that matches a pathogenic one is not filtered. Their build is found as a panel's is.
]]></token>
    <token name="@HELP_ALLOWLIST@">If Galaxy
shows the report as HTML source, ask your administrator to put this tool on the allowlist, or download the report and
open it from disk.</token>
    <token name="@HELP_RESULTS@"><![CDATA[
**The results**

Read *Warnings and top ten* first, and then *Report*, which draws and explains each of the top candidates. @HELP_ALLOWLIST@

Both say in plain words whether any SV is likely to explain the findings.

*Ranked SVs* lists every SV: the ranked ones best first, then the filtered and the skipped, each with its reason.

- **top_gene** is the gene through which the SV best explains the phenotype, and **relation** is how the SV reaches it.
- **disease** is the disease that the SV would cause, if one suits its direction, genotype and parent of origin and shows one of the terms. **syndrome** names a whole chromosome, such as Trisomy 21, or an established region.
- **p_sv** is the probability that the SV is pathogenic, whatever the phenotype. A healthy genome has dozens above 0.5.
- **score** sets the rank. It is the probability that the SV causes the patient's findings, calibrated on simulated patients only. By DeepSVP's methods it is their score, and no probability.
- **tier** is *strong* from a score of 0.8, and *possible* from 0.05.
- **phenotype_source** says what supports the top gene: its known diseases (ontology), its likeness to other genes (embedding), both, or the literature. An embedding alone is a lead, not evidence of disease.
- **population_af** is the frequency of a matching population SV, and is empty if there is none. **frequency_note** says how few alleles it may rest on.
- **acmg_points**, **acmg_class** and **acmg_criteria** are the part of the ACMG/ClinGen scoring of a deletion or duplication that needs no person. They do not affect the rank. *Not classified* does not clear an SV: **acmg_reason** says why the points do not apply.
- **second_hit** is a damaging small variant in the same recessive gene, if you gave the patient's small variants.
- **sources** names the datasets that hold the call, if you gave several, and **segregation** says which relatives carry it.
- **finding** describes a repeat expansion, a mitochondrial deletion or homozygosity, with its **repeat_copies** or **heteroplasmy**.
- **known** gives the classified SVs that it matches.
- **start** and **end** are 1-based, in the build of your calls.

*Genes of each SV* scores the genes that each SV touches or plausibly affects.
*Ranked VCF*, made only from a VCF or BCF, is your file with the
results added. Of several VCFs it is the first, and the list *More ranked VCFs* has the others under their datasets'
names. *Settings and counts* records the HPO terms that were used.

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
