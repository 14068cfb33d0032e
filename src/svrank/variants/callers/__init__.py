"""What particular SV callers do in their own way. A caller's quirk goes here, by the field that shows it.

    a FORMAT or INFO key for reads, copies, depth or mosaicism, or a telling ID    fields
    a key or a name that shows whether a call rests on depth or on a junction      support
    a key for how good a call is                                                   quality
    a way of giving the orientation of a breakend                                  strands
    a FILTER value that is no failure                                              filters
    a convention of a whole VCF, known by its header                               dialects
    a table's conventions, such as 1-based starts                                  tables

Most quirks are one more entry in a set at the top of one of these. Know a caller by its fields where you
can, since a merged VCF holds several callers' records. Translate what a field says into `Evidence`, and leave
what that means for the patient to `dosage`. Name the caller in a comment, and add one of its records to
tests/variants/test_callers_meanings.py.

Two things belong to no one caller: a new word for a type goes in `call.TYPE_WORDS`, and a new form of ALT in
`vcf.alleles`.
"""
