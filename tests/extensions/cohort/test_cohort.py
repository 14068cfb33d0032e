import csv
import io
import json

import pytest
from builders import EXAMPLE, MARFAN, read_tsv, sv, write_vcf

from svrank.errors import DataError, UsageError
from svrank.extensions.cohort.sheet import read_sheet

ROWS = [
    {"sample": "P1", "calls": "a b.vcf", "hpo": MARFAN, "sex": "male", "genome": "GRCh37"},
    {"sample": "007", "calls": "s3://bucket/b.vcf.gz", "hpo": "HP_0001166.json"},
]


@pytest.fixture
def sheet(tmp_path):
    def sheet(text):
        (tmp_path / "sheet.csv").write_text(text, encoding="utf-8", newline="")
        return read_sheet(tmp_path / "sheet.csv")

    return sheet


@pytest.mark.parametrize(
    "text",
    [
        "sample,calls,hpo,sex,genome\nP1,a b.vcf,HP:0001166;HP:0001083,male,GRCh37\n{other},,\n",
        '\ufeffSample,VCF,HPO,Sex,Genome,,\r\nP1,a b.vcf,"HP:0001166, hp:0001083",M,hg19,,\r\n,,,\r\n{other}',
        "My cohort\nsample,calls,hpo,sex,genome\nP1, a b.vcf ,HP:0001166|HP:0001083,1,grch37\n{other},0,NA\n",
    ],
)
@pytest.mark.parametrize("tabs", [False, True])
def test_a_sheet_reads_the_same_however_it_was_saved(sheet, text, tabs):
    text = text.format(other="007,s3://bucket/b.vcf.gz,HP_0001166.json")
    assert sheet(text.replace(",", "\t") if tabs else text) == ROWS


@pytest.mark.parametrize("delimiter", ",\t;")
@pytest.mark.parametrize(
    "words",
    ['-"floppy", 5" tall; $(id) `id` ${1/0} fièvre? > 39', "fits,\n\n  P2,b.vcf,no speech\ndeaf", "a.vcf"],
)
def test_symptoms_are_kept_as_a_spreadsheet_saved_them(sheet, delimiter, words):
    rows = [
        {"sample": "P1", "symptoms": words, "calls": "a.vcf", "small_variants": "vep.txt"},
        {"sample": "P2", "symptoms": "deaf", "calls": "b.vcf"},
    ]
    writer = csv.DictWriter(saved := io.StringIO(), rows[0], delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    assert sheet(saved.getvalue()) == rows


@pytest.mark.parametrize("delimiter", ",\t;")
@pytest.mark.parametrize(
    "cells",
    [
        ("a b.vcf;c.bed", "father=f.vcf;mother=day=1/m.vcf;father=f.bed", "yes", "p.txt;q.bed", "no.txt"),
        (
            " a b.vcf ;\nc.bed; ",
            "Father = f.vcf; MOTHER= day=1/m.vcf ;;father =f.bed;",
            "TRUE",
            ";p.txt ; q.bed;",
            "no.txt;",
        ),
    ],
)
def test_the_whole_case_is_read_however_its_lists_are_spaced(sheet, delimiter, cells):
    header = ("Sample", "Calls", "Relatives", "Same person", "Panel", "exclude-genes")
    rows = [header, ("P1", *cells), ("P2", "d.vcf;", ";", "-", "NA", " ; ")]
    csv.writer(saved := io.StringIO(), delimiter=delimiter).writerows(rows)
    assert sheet(saved.getvalue()) == [
        {
            "sample": "P1",
            "calls": "a b.vcf;c.bed",
            "relatives": "father=f.vcf;mother=day=1/m.vcf;father=f.bed",
            "same_person": "yes",
            "panel": "p.txt;q.bed",
            "exclude_genes": "no.txt",
        },
        {"sample": "P2", "calls": "d.vcf"},
    ]


@pytest.mark.parametrize(("answer", "words"), [("yes", "Y Yes 1 1.0 x WAHR"), ("no", "N no 0 FALSE nein")])
def test_same_person_is_an_answer_on_a_form(sheet, answer, words):
    rows = "".join(f"P{number},a.vcf,{word}\n" for number, word in enumerate(words.split()))
    assert {row["same_person"] for row in sheet(f"sample,calls,same_person\n{rows}")} == {answer}


def test_the_names_of_a_ped_are_kept_as_they_are(sheet):
    (row,) = sheet("sample,calls,ped,relatives\nP1,a.vcf,a.ped,Father=f.vcf;-o'Neil $1=s.vcf")
    assert row["relatives"] == "Father=f.vcf;-o'Neil $1=s.vcf"


def test_a_quote_inside_a_cell_opens_nothing(sheet):
    rows = sheet('# of "symptoms\nsample\tcalls\tsymptoms\nP1\ta.vcf\tshort, "5 ft\nP2\tb.vcf\tdeaf')
    assert [row["symptoms"] for row in rows] == ['short, "5 ft', "deaf"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sample,calls\n", "lists no sample"),
        ("sample,hpo\nP1,HP:0001166", "no header line with the columns sample, calls"),
        (
            "sample,calls,phenotype\nP1,a.vcf,HP:0001166",
            "line 1: column 'phenotype' repeats another, or is not",
        ),
        (
            "sample,calls,hpo,hpo\nP1,a.vcf,HP:0001166,HP:0001083",
            "line 1: the columns 'hpo' and 'hpo' mean the same",
        ),
        ("sample,calls,hpo,\nP1,a.vcf,HP:0001166,HP:0001083", "line 2: 4 columns where the header has 3"),
        ("sample,calls,hpo,ped\nP1,a.vcf,HP:0001166,HP:0001083", "line 2: ped .* by semicolons"),
        ("sample,calls,hpo\nP1,a.vcf,HP:1166", "line 2: hpo 'HP:1166' must be a file, or only terms"),
        ("sample,calls\nP1,a.vcf\np1,b.vcf", "line 3: sample 'p1' is also on line 2"),
        ("P0,z.vcf\nsample,calls\nP1,a.vcf", "line 1: this row is above the header"),
        ("sample,calls\n# a note, fine\n#12,a.vcf\nP1,a.vcf", "line 3: this row .* starts with #"),
        ("sample,calls\nP1,", "line 2: calls is empty"),
        ("sample,calls\n../P1,a.vcf", "line 2: sample '../P1' must be"),
        ("sample,calls\nP1,$(id).vcf", "line 2: calls .* must be a path without"),
        ("sample,calls\nP1,*.vcf", "line 2: calls .* must be a path without"),
        ("sample,calls,sex\nP1,a.vcf,boy", "line 2: sex 'boy' must be male, female or empty"),
        ('sample,calls,symptoms\nP1,a.vcf,"fits\nP2,b.vcf,', "line 2: a quoted cell is not closed"),
        ('sample,calls,symptoms\nP1,a.vcf,"fits\nP2,b.vcf,"deaf"', "line 2: a quoted cell is not closed"),
        ("sample,calls,symptoms\nP1,a.vcf,floppy baby, fits", "line 2: 4 columns where the header has 3"),
        ("sample,calls,small_variants\nP1,a.vcf,*.vcf", "line 2: small_variants .* must be a path without"),
        ("sample,calls,genome\nP1,a.vcf,hg18", "line 2: genome 'hg18' must be GRCh38"),
        ("sample,calls\nP1, ; ", "line 2: calls is empty"),
        ("sample,calls\nP1,a.vcf;*.bed", "line 2: calls .* must be a path without"),
        ("sample;calls\nP1;a.vcf;b.vcf", "line 2: 3 columns where the header has 2"),
        ("sample,calls,relatives\nP1,a.vcf,m.vcf", "line 2: relatives 'm.vcf' must be like father=a.vcf"),
        ("sample,calls,relatives\nP1,a.vcf,mother=m.vcf;m.bed", "line 2: relatives .* a name before each"),
        ("sample,calls,relatives\nP1,a.vcf,mother=", "line 2: relatives 'mother=' must be like"),
        ("sample,calls,relatives\nP1,a.vcf,=m.vcf", "line 2: relatives '=m.vcf' must be like"),
        ("sample,calls,relatives\nP1,a.vcf,mother=*.vcf", "line 2: relatives .* must be like"),
        ("sample,calls,relatives\nP1,a.vcf,sister=s.vcf", "line 2: the relative 'sister' needs a ped"),
        ("sample,calls,same_person\nP1,a.vcf,maybe", "line 2: same_person 'maybe' must be yes, no or empty"),
        ("sample,calls,panel\nP1,a.vcf,p.txt;$q", "line 2: panel .* must be a path without"),
        ("sample,calls,exclude_genes\nP1,a.vcf,BRCA1;BRCA2", "line 2: exclude_genes .* path of one file"),
    ],
)
def test_a_bad_sheet_is_refused_with_its_line(sheet, text, cause):
    with pytest.raises(DataError, match=cause):
        sheet(text)


def test_the_cohort_tables_account_for_every_sample(svrank, tmp_path):
    words = "arachnodactyly, velvet knuckles, moonlit gait"
    svrank("run", EXAMPLE, "--hpo", f"{MARFAN},HP:9999999", "--symptoms", words, "-o", tmp_path / "marfan")
    svrank("run", write_vcf(tmp_path / "empty.vcf", [], samples=("=1+1",)), "-o", tmp_path / "empty")
    marfan, empty = (
        json.loads((tmp_path / name / "summary.json").read_text()) for name in ("marfan", "empty")
    )
    entries = [
        {"sample": name, "summary": summary} for name, summary in (("C", empty), ("A", marfan), ("B", None))
    ]
    (tmp_path / "list").write_text("\n".join(map(json.dumps, entries)))
    svrank("cohort", "table", tmp_path / "list", "-o", tmp_path)

    cohort = read_tsv(tmp_path / "cohort.tsv")
    assert cohort.select("sample", "status", "top_gene", "vcf_sample", "hpo_terms", "records").rows() == [
        ("A", "ranked", "FBN1", "simulated", 2, 501),
        ("B", "failed", None, None, None, None),
        ("C", "nothing to rank", None, "'=1+1", 0, 0),
    ]
    assert cohort["hpo_ignored"][0] == "HP:9999999"
    assert cohort["not_understood"].to_list() == ["velvet knuckles; moonlit gait", None, None]
    top_ten = read_tsv(tmp_path / "marfan" / "variants.tsv").head(10)
    assert read_tsv(tmp_path / "candidates.tsv").drop("sample").rows() == top_ten.rows()
    multiqc = json.loads((tmp_path / "svrank_mqc.json").read_text())["data"]
    assert (multiqc["A"]["top_gene"], multiqc["B"]) == ("FBN1", {"status": "failed"})


def test_the_cohort_table_names_the_disease_and_opens_earlier_summaries(svrank, tmp_path):
    svrank("run", EXAMPLE, "--hpo", MARFAN, "-o", tmp_path / "run")
    disease = read_tsv(tmp_path / "run/variants.tsv")["disease"][0]
    assert disease.startswith("Marfan")
    summary, earlier = (json.loads((tmp_path / "run/summary.json").read_text()) for _ in range(2))
    earlier["top"][0]["syndrome"] = "A syndrome"
    del earlier["warnings"]
    for event in earlier["top"]:
        del event["disease"], event["disease_id"], event["sources"]
    entries = [{"sample": "A", "summary": earlier}, {"sample": "B", "summary": summary}]
    (tmp_path / "list").write_text("\n".join(map(json.dumps, entries)))
    svrank("cohort", "table", tmp_path / "list", "-o", tmp_path)
    cohort = read_tsv(tmp_path / "cohort.tsv")
    assert cohort.columns[-8:-3] == ["not_understood", "disease", "syndrome", "warnings", "knowledge"]
    assert cohort["disease", "syndrome"].rows() == [(None, "A syndrome"), (disease, None)]
    assert read_tsv(tmp_path / "candidates.tsv").filter(rank=1)["disease"].to_list() == [None, disease]


def test_the_cohort_table_gives_each_answer_and_none_for_an_earlier_release(svrank, tmp_path):
    def summary_of(calls, *options):
        svrank("run", calls, "--genome", "GRCh38", "--hpo", MARFAN, *options, "-o", tmp_path / "run")
        return json.loads((tmp_path / "run/summary.json").read_text())

    fbn1 = "chr15:48452562-48463240:DEL"
    earlier = summary_of(fbn1)
    del earlier["p_explained"], earlier["answer"], earlier["settings"]["prior"], earlier["top"][0]["tier"]
    summaries = {
        "A": earlier,
        "B": (found := summary_of(fbn1)),
        "C": (nothing := summary_of("chr2:5000000-5000100:DEL")),
        "D": (deepsvp := summary_of(fbn1, "--method", "deepsvp-max")),
        "E": None,
    }
    entries = [{"sample": name, "summary": each} for name, each in summaries.items()]
    (tmp_path / "list").write_text("\n".join(map(json.dumps, entries)))
    svrank("cohort", "table", tmp_path / "list", "-o", tmp_path)
    cohort = read_tsv(tmp_path / "cohort.tsv")
    assert cohort.columns[-3:] == ["p_explained", "tier", "answer"]
    assert cohort[:, -3:].rows() == [
        (None, None, None),
        (found["p_explained"], "strong", found["answer"]),
        (nothing["p_explained"], None, nothing["answer"]),
        (None, None, deepsvp["answer"]),
        (None, None, None),
    ]
    assert read_tsv(tmp_path / "candidates.tsv")["tier"].to_list() == [None, "strong", None, None]


def test_the_cohort_table_repeats_the_warnings_as_text(svrank, tmp_path):
    (tmp_path / "ped").write_text("f =kid 0 mum 1 1\nf mum 0 0 2 2\n")
    calls = write_vcf(tmp_path / "a.vcf", [], samples=("=kid",))
    svrank("run", calls, "--ped", tmp_path / "ped", "-o", tmp_path / "run")
    summary = json.loads((tmp_path / "run/summary.json").read_text())
    summaries = {"A": summary, "B": summary | {"warnings": ["a; b", "c"]}, "C": summary | {"warnings": []}}
    entries = [{"sample": name, "summary": each} for name, each in summaries.items()]
    (tmp_path / "list").write_text("\n".join(map(json.dumps, entries)))
    svrank("cohort", "table", tmp_path / "list", "-o", tmp_path)
    assert read_tsv(tmp_path / "cohort.tsv")["warnings"].to_list() == [
        "'=kid is unaffected in the PED, and is ranked as if affected",
        "a; b | c",
        None,
    ]


def test_a_file_that_is_no_summary_is_named(svrank, tmp_path):
    (tmp_path / "list").write_text('{"sample": "A", "summary": {"records": 1}}')
    refusal = svrank("cohort", "table", tmp_path / "list", "-o", tmp_path, status=1)
    assert "line 1: not a sample with a summary" in refusal.stderr


@pytest.mark.parametrize(
    ("samples", "options", "chosen"),
    [(("a", "b"), {}, "b"), (("a", "b"), {"sample": "a"}, "a"), (("a",), {}, "a")],
)
def test_the_default_sample_is_taken_only_where_the_file_has_it(read, samples, options, chosen):
    record = sv("DEL", "chr1", 1_000_000, 1_001_000, "\t".join(["0/1"] * len(samples)))
    assert read(record, samples=samples, default_sample="b", **options).stamp.settings["sample"] == chosen


@pytest.mark.parametrize(("samples", "label"), [(("dad", "kid"), "Dad"), (("dad",), "kid")])
def test_one_persons_calls_do_not_go_under_a_relatives_name(read, tmp_path, samples, label):
    (tmp_path / "ped").write_text("f kid dad 0 1 2\nf dad 0 0 1 1\n")
    record = sv("DEL", "chr1", 1_000_000, 1_001_000, "\t".join(["0/1"] * len(samples)))
    with pytest.raises(UsageError, match="would be ranked as those of"):
        read(record, samples=samples, default_sample=label, ped=tmp_path / "ped")
