"""The tools and the workflow on a real Galaxy server.

Galaxy takes seconds over each job, so a fixture submits a group's jobs together and its tests read them.
"""

import gzip
import io
import json
import os
import re
import shlex
import shutil
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from xml.etree import ElementTree

import polars as pl
import pysam
import pysam.bcftools
import pytest
from array_inputs import ARRAY, CARRIERS, TYPED_REGIONS, positive_samples, write_array_inputs
from builders import sv, write_hpo_release
from galaxy_server import PATIENCE, TOOLS, example_jobs, loopback_only, running
from odd_inputs import ALDOB, ODD_WORDS, SMALL_VARIANTS
from outlier_builders import CARRIER, COHORT, INPUTS, TERM
from outlier_inputs import NAMED_TERM, TERM_NAME, write_outlier_inputs
from playwright.sync_api import expect
from table_builders import save_workbook
from toy_literature import build_toy_index
from updates import knowledge_in, update

WORKFLOW = TOOLS / "svrank.gxwf.yml"
MARFAN = "HP:0001166,HP:0001083"
# Run by a shell or by Cheetah, any of these would change the text or stop the job.
ODD = "-o'x\" $(exit 9) `exit 9` $HOME ${1/0} \\ ; é #if"
ODD_TERMS = f'HP:0001166 Arachnodactyly # {ODD}\r\n# HP:0001250\n"HP:0001083" (Ectopia lentis)'
ODD_KEY = "-af'$(false)"
ODD_FATHER = "-o'x\"$(false)`false`$HOME;é"
INDEX = "weighting|literature"
WORDS = f"--symptoms={shlex.quote(ODD_WORDS)} --literature literature.sqlite"

TEXTS = {
    "calls.bed": "chr15\t48452561\t48463240\tDEL\nchr1\t47999\t128000\tDUP\nchrX\t31700000\t31800000\tDEL\n",
    "hg19.bed": "15\t48744758\t48755437\tDEL\n",
    "untyped.bed": "chr15\t48452561\t48463240\n",
    "pairs.bedpe": "chr15\t48452560\t48452561\tchr2\t5000000\t5000001\tjunction\t0\t+\t-\n",
    "sheet.csv": f"ID,Chromosome,Start,End,Type,{ODD_KEY}\r\n"
    '"a, b",15,"48,452,562","48,463,240",loss,0.004\r\nc,1,bad,2,gain,0\r\n',
    "interval.tsv": "#id\tchrom\tstart\tend\ttype\na\tchr15\t48452561\t48463240\tDEL\n",
    "moved.interval": "chr1\t10\t2000\tchr15\t48452561\t48463240\n",
    "domains.bed": "chr15\t48000000\t49000000\n",
    "terms.yaml": "id: p\nsubject: {id: p}\nphenotypicFeatures:\n- type: {id: 'HP:0001166'}\n",
    "scores.tsv": "gene\tscore\nFBN1\t0.2\nDMD\t0.9\n",
    "sites_hg19.tsv": "chr15\t48744758\t48755437\tDEL\t0.5\n",
    "odd.ped": f"f child {ODD_FATHER} mother 1 2\nf {ODD_FATHER} 0 0 1 1\nf mother 0 0 2 1\n",
    "father.bed": "chr15\t48452561\t48463240\tDEL\n",
    "old_panel.bed": "15\t48700000\t48940000\n",
}
UPLOADS = {
    "old_panel.bed": {"dbkey": "hg19"},
    "calls.bed": {"dbkey": "hg38"},
    "hg19.bed": {"dbkey": "hg_g1k_v37"},
    "untyped.bed": {"dbkey": "hg18"},
    "pairs.bedpe": {"dbkey": "hg38"},
    "sheet.csv": {"dbkey": "hg38"},
    "calls.xlsx": {"dbkey": "hg38"},
    "interval.tsv": {"dbkey": "hg38", "ext": "interval"},
    "moved.interval": {"dbkey": "hg38", "ext": "interval"},
    "odd.vcf.gz": {"name": f"../{ODD}", "dbkey": "hg38"},
    "fbn1.chain": {"dbkey": "mm10"},
    "controls.tsv": {"dbkey": "hg19"},
    "scores.parquet": {"dbkey": "hg38", "ext": "parquet"},
    "small.vcf": {"dbkey": "hg38"},
    "small.bcf": {"dbkey": "hg38"},
    "array.csv.gz": {"dbkey": "hg38"},
    "markers.tsv": {"dbkey": "hg_g1k_v37"},
    "regions.bed": {"dbkey": "hg19"},
    "S07.txt": {"dbkey": "hg38"},
    "old.parquet": {"dbkey": "hg18"},
    "missense.tsv": {"dbkey": "hg19"},
    "people.vcf": {"dbkey": "hg38"},
    "others1.vcf": {"name": "people.vcf", "dbkey": "hg38"},
    "others2.vcf": {"name": "people.vcf"},
}


class Dataset(str):
    """The name of a file, where a form takes its dataset."""


class Collection(dict):
    """The names of files by their identifiers, where a form takes a list of datasets."""


def calls(name):
    return {"source|calls": Dataset(name)}


def repeated(repeat, *names):
    return {f"{repeat}_{number}|file": Dataset(name) for number, name in enumerate(names)}


# What is entered in svrank run's form, the command that it stands for, and the dbkey of the results.
FORMS = {
    "bgzipped VCF, with odd text in every field": (
        calls("odd.vcf.gz")
        | {"hpo": ODD_TERMS, "family|sample": ODD, "sex": "male", "symptoms": ODD_WORDS}
        | {"small_variants": Dataset("small.vcf"), INDEX: Dataset("literature.sqlite")},
        f"odd.vcf.gz --hpo {MARFAN} --sample={shlex.quote(ODD)} --sex male {WORDS} "
        "--small-variants small.vcf",
        "hg38",
    ),
    "BCF, with a phenopacket and filters": (
        calls("trio.bcf")
        | {"hpo_file": Dataset("phenopacket.json"), "family|sample": "child", "weighting|alpha": 0.5}
        | {"filters|max_af": 1, "filters|keep_failed": True, "filters|keep_absent": True}
        | {"filters|all_genes": True, "filters|prior": 0.3}
        | {
            "reading|min_size": 30,
            "targets|window|noncoding": "distance",
            "weighting|gene_source": "embedding",
        },
        "trio.bcf --hpo phenopacket.json --sample child --alpha 0.5 --max-af 1 --keep-failed --keep-absent "
        "--all-genes --prior 0.3 "
        "--min-size 30 --noncoding distance --source embedding",
        "hg38",
    ),
    "BED on GRCh37, with frequencies": (
        calls("hg19.bed")
        | {"lift|chains|chain": Dataset("fbn1.chain"), "filters|frequencies": Dataset("controls.tsv")}
        | {"symptoms": " \n"},
        "hg19.bed --genome GRCh37 --chain fbn1.chain --frequencies controls.tsv",
        "hg_g1k_v37",
    ),
    "untyped BED, with its wrong dbkey overridden": (
        calls("untyped.bed")
        | {"genome": "GRCh38", "reading|svtype": "DUP", "weighting|gene_scores": Dataset("scores.tsv")},
        "untyped.bed --genome GRCh38 --svtype DUP --gene-scores scores.tsv",
        "hg38",
    ),
    "BEDPE, with the user's domains": (
        calls("pairs.bedpe")
        | {"targets|window|noncoding": "file", "targets|window|domains": Dataset("domains.bed")},
        "pairs.bedpe --genome GRCh38 --noncoding domains.bed",
        "hg38",
    ),
    "1-based CSV from a spreadsheet": (
        calls("sheet.csv")
        | {"reading|one_based": True, "reading|skip_bad_records": True, "reading|af_keys_0|af_key": ODD_KEY},
        f"sheet.csv --genome GRCh38 --one-based --skip-bad-records --af-key={shlex.quote(ODD_KEY)}",
        "hg38",
    ),
    "Excel workbook, with a phenopacket in YAML": (
        calls("calls.xlsx") | {"hpo_file": Dataset("terms.yaml")},
        "calls.xlsx --genome GRCh38 --hpo terms.yaml",
        "hg38",
    ),
    "interval, with another HPO release": (
        calls("interval.tsv")
        | {"hpo": "HP:0000004", "weighting|release|hpo_release": "history"}
        | {"weighting|release|ontology": Dataset("hp.obo")}
        | {"weighting|release|annotations": Dataset("phenotype.hpoa")}
        | {"weighting|release|genes": Dataset("genes_to_phenotype.txt")},
        "interval.tsv --genome GRCh38 --hpo HP:0000004 --hpo-release .",
        "hg38",
    ),
    "a whole case, whose build is only in the headers": (
        calls("child.vcf")
        | repeated("more_calls", "depth.bed", "renamed.vcf")
        | {"more_calls_1|same_person": True, "family|ped": Dataset("odd.ped"), "hpo": MARFAN}
        | repeated("family|relatives", "father.vcf", "father.bed", "mother.vcf")
        | {f"family|relatives_{n}|relative": name for n, name in enumerate([ODD_FATHER, "father ", "mother"])}
        | repeated("lists|panels", "panel.xlsx", "domains.bed")
        | repeated("lists|declined", "declined.txt")
        | repeated("lists|classified", "classified.tsv"),
        f"child.vcf depth.bed renamed.vcf --same-person --ped odd.ped --hpo {MARFAN} "
        f"--relative={shlex.quote(ODD_FATHER)}=father.vcf --relative father=father.bed "
        "--relative mother=mother.vcf --panel panel.xlsx --panel domains.bed --exclude-genes declined.txt "
        "--known classified.tsv",
        "hg38",
    ),
}

# The same for svrank small-variants.
SMALL_FORM = (
    {"calls": Dataset("small.bcf"), "symptoms": ODD_WORDS, "hpo_file": Dataset("phenopacket.json")}
    | {"sex": "male", "family|sample": "child", "weighting|evidence": "sift"}
    | {"weighting|gene_source": "literature", INDEX: Dataset("literature.sqlite")}
    | {"filters|inheritance": "dominant", "filters|max_af": 0.5, "filters|keep_failed": True}
    | {"filters|af_keys_0|af_key": "panel_AF"}
    | repeated("lists|panels", "panel.txt")
    | repeated("lists|declined", "declined.txt"),
    f"small.bcf {WORDS} --hpo phenopacket.json --sex male --sample child --evidence sift --source literature "
    "--inheritance dominant --max-af 0.5 --keep-failed --af-key panel_AF "
    "--panel panel.txt --exclude-genes declined.txt",
    "hg38",
)

# A form that must fail, and how its message starts. Each typed path holds what its field takes.
REFUSALS = {
    "another build": (
        calls("untyped.bed"),
        "untyped.bed is labelled as build hg18, and svrank takes only human GRCh38, GRCh37 and CHM13.",
    ),
    "a path typed as terms": (
        calls("calls.bed") | {"hpo": str(TOOLS / "test-data/phenopacket.json")},
        "typed_terms: holds no HPO term",
    ),
    "a path typed as calls": (
        {"source|kind": "typed", "source|text": str(TOOLS / "test-data/trio.vcf"), "family|sample": "child"},
        "typed_calls: not a VCF, a BED, or a table",
    ),
    "frequencies whose name shows another build": (
        calls("calls.bed") | {"filters|frequencies": Dataset("sites_hg19.tsv")},
        "frequencies1/sites_hg19.tsv: its name says GRCh37",
    ),
    "frequencies with different labels": (
        calls("calls.bed") | {"filters|frequencies": [Dataset("controls.tsv"), Dataset("sites_hg19.tsv")]},
        "the files of population SVs are not all labelled with the same build",
    ),
    "a relative's calls with another label": (
        calls("calls.bed")
        | repeated("family|relatives", "hg19.bed")
        | {"family|relatives_0|relative": "mother"},
        "hg19.bed is labelled as build hg_g1k_v37, and calls.bed as hg38.",
    ),
    "a panel whose label alone shows another build": (
        calls("calls.bed") | repeated("lists|panels", "old_panel.bed"),
        "panel1/old_panel.bed.labelled_GRCh37: its name says GRCh37 and the calls are on GRCh38",
    ),
    "an interval in other columns": (
        calls("moved.interval"),
        "moved.interval has no header, and its attributes put the interval outside columns 1 to 3",
    ),
}

# The same for svrank array. The identifiers name the samples, and the marker table gives the build.
ODD_SAMPLE = "-o_x___exit_9___"
SIGNAL = Collection({"-o'x/$(exit 9) é": f"{ODD_SAMPLE}.txt", "S07": "S07.txt", "S12.txt": "S12.txt"})
ARRAY_FORM = (
    {"signal": SIGNAL, "decisions": [Dataset("first.tsv"), Dataset("second.tsv")]}
    | {"array|markers": Dataset("markers.tsv"), "array|plink": Dataset("kept.bim")}
    | {"array|min_gentrain": 0.1, "array|buffer": 200_000}
    | {"lift|chains|chain": Dataset("prkn.chain"), "model": Dataset("lab.safetensors")}
)
ARRAY_COMMAND = (
    f"./{ODD_SAMPLE}.txt S07.txt S12.txt --decisions first.tsv --decisions second.tsv --markers markers.tsv "
    "--plink kept.bim --min-gentrain 0.1 --buffer 200000 --genome GRCh37 --chain prkn.chain "
    "--model lab.safetensors"
)
TRAINING = ARRAY_FORM | {"training|epochs": 1, "training|test_share": 0.5, "training|seed": 3}
EXAMPLE_SEARCH = {"signal": [Dataset("array.csv.gz")], "region": "PRKN"}
SEARCHES = {
    "a Final Report": (EXAMPLE_SEARCH, "array.csv.gz --region PRKN --genome GRCh38", "hg38"),
    "a collection on GRCh37, with every option": (
        ARRAY_FORM
        | {"region": "\r\n".join(TYPED_REGIONS), "region_file": Dataset("regions.bed")}
        | {"calling|threshold": 0.7, "calling|review_from": 0},
        f"{ARRAY_COMMAND} --region {' --region '.join(TYPED_REGIONS)} --region regions.bed "
        "--threshold 0.7 --review-from 0",
        "hg_g1k_v37",
    ),
    "Parquet on a build that svrank does not know": (
        {"signal": [Dataset("old.parquet")], "region": "chr6:162000000-162500000"},
        "old.parquet --region chr6:162000000-162500000",
        "hg18",
    ),
}
REFUSED_SEARCHES = {
    "two identifiers that give one name": (
        EXAMPLE_SEARCH | {"signal": Collection({"a b": f"{ODD_SAMPLE}.txt", "a_b": "S12.txt"})},
        "the signal files a b and a_b would both be named a_b",
    ),
    "signal with different labels": (
        EXAMPLE_SEARCH | {"signal": [Dataset("array.csv.gz"), Dataset("old.parquet")]},
        "the markers are labelled with different builds, hg18 and hg38.",
    ),
    "regions on another build than the form's": (
        EXAMPLE_SEARCH | {"genome": "CHM13", "region_file": Dataset("regions.bed")},
        "regions.bed is labelled as build hg19, and the markers are on CHM13.",
    ),
    "a path and odd words typed as regions": (
        EXAMPLE_SEARCH | {"region": f"{TOOLS / 'test-data/controls.tsv'}\n{ODD_WORDS}"},
        "typed_regions line 1: region ",
    ),
}

# The same for svrank outliers, whose tools are given each other's outputs.
PREPARATION = (
    {
        "consequences": Dataset("vep.vcf"),
        "proteins": Dataset("proteins.fasta"),
        "hmm": Dataset("domains.hmm.gz"),
    }
    | {
        "domain_terms": [Dataset("domain_terms.tsv"), Dataset("more_terms.tsv")],
        "ontology": [Dataset("more.obo")],
    },
    "--consequences vep.vcf --proteins proteins.fasta --hmm domains.hmm.gz --domain-terms domain_terms.tsv "
    "--domain-terms more_terms.tsv --ontology more.obo",
)
CONSUMER = "-o_x___exit_9___.tsv"
CHOSEN_TERMS = f"{TERM}\r\n{NAMED_TERM}, HP:0032687 HP:0011747"
SCORING = (
    {"genomes": Collection({"-o'x/$(exit 9) é": CONSUMER, "people": "people.vcf"})}
    | {"background": [Dataset("others1.vcf"), Dataset("others2.vcf"), Dataset("other.txt")]}
    | {"sequenced": "background", "threshold": 0.03, "term": CHOSEN_TERMS, "landscape": TERM},
    f"./{CONSUMER} people.vcf --background others1.vcf others2.vcf other.txt --sequenced background "
    "--threshold 0.03",
)
EXAMPLE_SCORING = {"genomes": [Dataset("cohort.vcf.gz")]}
REFUSED_SCORINGS = {
    "two identifiers that give one name": (
        EXAMPLE_SCORING | {"background": Collection({"a b": CONSUMER, "a_b": "other.txt"})},
        "the background files a b and a_b would both be named a_b",
    ),
    "odd text as the term to draw": (
        EXAMPLE_SCORING | {"landscape": ODD, "term": ODD_WORDS},
        "profiles/Profiles__svrank_outliers_prepare",
    ),
}

WORKFLOW_RUNS = {
    "bgzipped VCF": (
        {"SV calls": Dataset("odd.vcf.gz"), "HPO terms": ODD_TERMS, "Sample name": ODD, "Sex": "male"}
        | {"Symptoms": ODD_WORDS, "Small variants": Dataset("small.vcf")}
        | {"Literature index": Dataset("literature.sqlite")},
        *FORMS["bgzipped VCF, with odd text in every field"][1:],
    ),
    "1-based table on GRCh37": (
        {"SV calls": Dataset("hg19.bed"), "Chain file": Dataset("fbn1.chain"), "Starts are 1-based": True}
        | {"More population SVs": Dataset("controls.tsv")},
        "hg19.bed --genome GRCh37 --chain fbn1.chain --one-based --frequencies controls.tsv",
        "hg_g1k_v37",
    ),
    "a whole case": (
        {"SV calls": Dataset("calls.bed"), "Second file of calls": Dataset("child.vcf"), "HPO terms": MARFAN}
        | {"Fourth file of calls": Dataset("renamed.vcf"), "All the files are the patient's": True}
        | {"Father's calls": Dataset("father.vcf"), "Mother's calls": Dataset("mother.vcf")}
        | {"Gene panel": Dataset("panel.xlsx"), "Declined genes": Dataset("declined.txt")}
        | {"Classified SVs": Dataset("classified.tsv")},
        f"calls.bed child.vcf renamed.vcf --genome GRCh38 --same-person --hpo {MARFAN} "
        "--relative father=father.vcf --relative mother=mother.vcf --panel panel.xlsx "
        "--exclude-genes declined.txt --known classified.tsv",
        "hg38",
    ),
}

# As Galaxy saved it with svrank 0.2.0, when it had a value for every field. Add none to it.
SAVED_WORKFLOW = """
class: GalaxyWorkflow
inputs: {calls: data}
steps:
  run:
    tool_id: svrank_run
    in: {source|calls: calls}
    state:
      {source: {kind: dataset}, symptoms: null, hpo: null, hpo_file: null, small_variants: null, sex: male,
       genome: auto, family: {sample: null, ped: null}, lift: {chains: {kind: history, chain: null}},
       reading: {one_based: false, svtype: null, min_size: 50, skip_bad_records: false, af_keys: []},
       targets: {window: {noncoding: both}},
       weighting: {alpha: 1.0, gene_source: combined, literature: null, method: svrank, gene_scores: null,
                   release: {hpo_release: embedded}},
       filters: {max_af: 0.01, keep_failed: false, keep_absent: false, all_genes: false, prior: 0.1,
                 frequencies: null, frequencies_genome: auto}}
"""


@pytest.fixture(scope="module")
def installed(engines):
    if not (engines / "galaxy/planemo/bin/planemo").exists():
        pytest.fail(f"no Galaxy in {engines}: run tests/engines/install/all.sh", pytrace=False)
    with loopback_only():
        yield engines / "galaxy"


@pytest.fixture(scope="module")
def galaxy(installed, tmp_path_factory):
    server = installed / "server"
    with running(server, tmp_path_factory.mktemp("galaxy"), example_jobs(server)) as galaxy:
        yield galaxy


@pytest.fixture
def succeeds(installed, tmp_path):
    """Run one of Galaxy's or planemo's programs, with its leavings in a temporary folder."""
    settings = {"HOME": str(tmp_path), "no_proxy": "127.0.0.1"}

    def succeeds(program, *arguments):
        done = subprocess.run(
            [installed / program, *arguments],
            cwd=tmp_path,
            env=os.environ | settings,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=PATIENCE,
        )
        assert done.returncode == 0, done.stdout
        return done.stdout

    return succeeds


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    for name in ("phenopacket.json", "fbn1.chain", "controls.tsv", "scores.parquet", "known.tsv"):
        shutil.copy(TOOLS / "test-data" / name, folder)
    for name in ("depth.bed", "repeats.vcf", "panel.txt", "declined.txt", "classified.tsv"):
        shutil.copy(TOOLS / "test-data" / name, folder)
    for name, text in TEXTS.items():
        (folder / name).write_bytes(text.encode())
    write_hpo_release(folder)
    rows = [["Chr", "Start (bp)", "End (bp)", "CN"], [15, 48_452_561, 48_463_240, 1]]
    save_workbook(folder / "calls.xlsx", Calls=rows)
    trio = TOOLS / "test-data/trio.vcf"
    (folder / "trio.bcf").write_bytes(pysam.bcftools.view("-Ob", str(trio)))
    for person in ("child", "father", "mother"):
        alone = pysam.bcftools.view("--no-version", "--no-update", "-s", person, str(trio))
        (folder / f"{person}.vcf").write_text(alone)
    (folder / "renamed.vcf").write_text((folder / "repeats.vcf").read_text().replace("child", "P2"))
    save_workbook(folder / "panel.xlsx", Panel=[["Gene"], ["HTT"], ["DMD"]])
    with pysam.BGZFile(str(folder / "odd.vcf.gz"), "wb") as odd:
        odd.write(trio.read_bytes().replace(b"child", ODD.encode()))
        odd.write(sv("DEL", *ALDOB, "0/1\t0/0\t0/0").encode() + b"\n")
    shutil.copy(SMALL_VARIANTS, folder)
    (folder / "small.bcf").write_bytes(pysam.bcftools.view("-Ob", str(SMALL_VARIANTS)))
    shutil.copy(build_toy_index(tmp_path_factory.mktemp("index")), folder)
    shutil.copy(ARRAY, folder)
    pl.read_csv(gzip.decompress(ARRAY.read_bytes()), skip_lines=4).write_parquet(folder / "old.parquet")
    write_array_inputs(folder, {"S03": f"{ODD_SAMPLE}.txt", "S07": "S07.txt", "S12": "S12.txt"})
    for path in (COHORT, *INPUTS.values()):
        shutil.copy(path, folder)
    write_outlier_inputs(folder, "people.vcf", ["others1.vcf", "others2.vcf"], [CONSUMER, "other.txt"])
    return folder


@pytest.fixture(scope="module")
def filled(galaxy, files):
    """Upload the files, and give a function that puts their datasets into a form."""
    datasets = galaxy.upload({path.name: (path, UPLOADS.get(path.name, {})) for path in files.iterdir()})
    columns = {"name": "moved.interval", "chromCol": "4", "startCol": "5", "endCol": "6"}
    galaxy.edit_attributes(datasets["moved.interval"], columns)

    def fill(value):
        if isinstance(value, list):
            return [fill(item) for item in value]
        if isinstance(value, Collection):
            return galaxy.collect({identifier: datasets[name] for identifier, name in value.items()})
        return datasets[value] if isinstance(value, Dataset) else value

    return lambda form: {field: fill(value) for field, value in form.items()}


@pytest.fixture(scope="module")
def jobs(galaxy, filled):
    return {
        name: galaxy.submit("svrank_run", filled(form)) for name, (form, *_) in (FORMS | REFUSALS).items()
    } | {"small variants": galaxy.submit("svrank_small_variants", filled(SMALL_FORM[0]))}


@pytest.fixture(scope="module")
def array_jobs(galaxy, filled):
    return {
        name: galaxy.submit("svrank_array_find", filled(form))
        for name, (form, *_) in (SEARCHES | REFUSED_SEARCHES).items()
    } | {"training": galaxy.submit("svrank_array_train", filled(TRAINING))}


@pytest.fixture(scope="module")
def outlier_jobs(galaxy, filled):
    """Galaxy holds each job until the one whose output it takes has ended."""

    def submit(name, tool, form, **given):
        submitted[name] = galaxy.submit(f"svrank_outliers_{tool}", filled(form) | given)
        outputs = galaxy.api(f"jobs/{submitted[name]}")["outputs"]
        return {key: {"src": "hda", "id": output["id"]} for key, output in outputs.items()}

    submitted = {}
    profiles = submit("prepare", "prepare", PREPARATION[0])["profiles"]
    relabelled = PREPARATION[0] | {
        "consequences": Dataset("missense.tsv"),
        "genome": "CHM13",
        "ontology": None,
    }
    other = submit("relabelled", "prepare", relabelled)["profiles"]
    submit("another build", "score", {"genomes": [Dataset("people.vcf")]}, profiles=other)
    galaxy.finished(submitted["prepare"])  # only then are its profiles labelled
    for name, (form, _) in REFUSED_SCORINGS.items():
        submit(name, "score", form, profiles=profiles)
    submit("every option", "score", SCORING[0], profiles=profiles)
    scores = submit("example", "score", EXAMPLE_SCORING, profiles=profiles)["scores"]
    asking = {"step|kind": "questionnaire", "step|sample": f"{CARRIER}\r\n\r\n P011 ", "step|seed": 0}
    submit("questionnaire", "confirm", asking, scores=scores)
    submit("odd sample", "confirm", {"step|kind": "questionnaire", "step|sample": ODD}, scores=scores)
    known = {"step|kind": "known", "step|known": Dataset("known.tsv"), "step|release|hpo_release": "history"}
    release = {"ontology": "hp.obo", "annotations": "phenotype.hpoa", "genes": "genes_to_phenotype.txt"}
    known |= {f"step|release|{field}": Dataset(name) for field, name in release.items()}
    submit("another HPO release", "confirm", known, scores=scores)
    return submitted


@pytest.fixture(scope="module")
def invocations(galaxy, filled):
    workflow = galaxy.api("workflows", {"workflow": {"yaml_content": WORKFLOW.read_text()}})["id"]
    return {name: galaxy.invoke(workflow, filled(form)) for name, (form, *_) in WORKFLOW_RUNS.items()}


@pytest.fixture
def check_results(galaxy, svrank, files, tmp_path):
    """A job's results are those of the command on the user's own files."""

    def check_results(job, command, dbkey, name="run"):
        assert job["state"] == "ok", job["tool_stderr"]
        with chdir(files):
            printed = svrank(name, *shlex.split(command), "-o", tmp_path).stdout
        outputs = job["outputs"]
        assert {galaxy.details(output)["genome_build"] for output in outputs.values()} == {dbkey}
        for kind in ("variants", "genes") if name == "run" else ("variants",):
            table = galaxy.contents(outputs[kind]).decode()
            assert table == (tmp_path / f"{kind}.tsv").read_text()
            assert galaxy.details(outputs[kind])["metadata_column_names"] == table.splitlines()[0].split("\t")
        summary = json.loads(galaxy.contents(outputs["summary"]))
        expected = json.loads((tmp_path / "summary.json").read_text())
        assert summary["settings"] == expected["settings"]
        assert summary["phenotype"] == expected["phenotype"]
        assert printed in galaxy.contents(outputs["report"]).decode()
        headers, page = galaxy.shown(outputs["html_report"])
        assert headers.get_content_type() == "text/html"
        renamed = page.decode().replace(summary["input"]["name"], expected["input"]["name"])
        assert renamed.splitlines() == (tmp_path / "report.html").read_text().splitlines()
        assert ("vcf" in outputs) == (tmp_path / "ranked.vcf.gz").exists()
        assert ("more_vcfs" in job["output_collections"]) == (tmp_path / "ranked.2.vcf.gz").exists()
        if "vcf" in outputs:
            more = more_vcfs(galaxy, job)
            assert list(more) == [file["name"] for file in expected["input"]["files"] if file["digest"]][1:]
            for number, vcf in enumerate([outputs["vcf"], *more.values()], 1):
                details = galaxy.details(vcf)
                assert (details["state"], details["genome_build"]) == ("ok", dbkey)
                ranked = tmp_path / ("ranked.vcf.gz" if number == 1 else f"ranked.{number}.vcf.gz")
                assert gzip.decompress(galaxy.contents(vcf)) == gzip.decompress(ranked.read_bytes())

    return check_results


def more_vcfs(galaxy, job):
    collection = job["output_collections"].get("more_vcfs")
    return galaxy.elements(collection) if collection else {}


def ranked_svs(galaxy, job):
    assert job["state"] == "ok", job["tool_stderr"]
    return pl.read_csv(galaxy.contents(job["outputs"]["variants"]), separator="\t")


@pytest.mark.parametrize(
    "arguments",
    [
        ("lint", TOOLS),
        ("shed_lint", "--skip", "version_bumped", TOOLS),  # that check asks the public Tool Shed
        ("workflow_lint", WORKFLOW),
    ],
    ids=lambda arguments: arguments[0],
)
def test_planemo_finds_nothing_to_warn_of(succeeds, arguments):
    succeeds("planemo/bin/planemo", *arguments, "--fail_level", "warn")


def test_only_known_dbkeys_name_a_build(succeeds):
    builds = {
        "GRCh38": ["hg38", "GRCh38", "hg38canon", "hg38Patch11", "GRCh38.p14"],
        "GRCh37": ["hg19", "GRCh37", "hg19female", "hg_g1k_v37", "b37", "hs37d5"],
        "CHM13": ["hs1", "CHM13_T2T_v2.0", "T2T-CHM13v2.0", "chm13v2"],
        "": ["?", "hg18", "mm10", "GRCm38", "CHM13_T2T_v1.1", "hg19ToHg38", "hg38_mm10"],
    }
    expected = [f"{dbkey}={build}" for build, dbkeys in builds.items() for dbkey in dbkeys]
    template = ElementTree.parse(TOOLS / "macros.xml").findtext("token[@name='@BUILD_OF@']")
    template += "".join(f"{dbkey}=$build_of('{dbkey}')\n" for dbkeys in builds.values() for dbkey in dbkeys)
    fill = "import sys; from Cheetah.Template import Template; print(Template(sys.argv[1]))"
    assert succeeds("server/bin/python", "-c", fill, template).split() == expected


def test_the_tools_and_the_workflows_own_tests_pass(galaxy, succeeds, tmp_path):
    """Side by side, since the workflow keeps only one core busy."""
    tools = ["-u", galaxy.url, "-k", galaxy.key, "-a", galaxy.key, "--test-data", TOOLS / "test-data"]
    tools += ["--with-reference-data", "--parallel-tests", "3", "-j", "tools.json"]
    workflow = ["--galaxy_url", galaxy.url, "--galaxy_user_key", galaxy.key, "--galaxy_admin_key", galaxy.key]
    workflow += ["--engine", "external_galaxy", "--no_shed_install", "--test_output_json", "workflow.json"]
    workflow += ["--polling_backoff", "1"]  # or answering planemo takes a core from the jobs
    with ThreadPoolExecutor() as pool:
        planemo = pool.submit(succeeds, "planemo/bin/planemo", "test", *workflow, WORKFLOW)
        succeeds("server/bin/galaxy-tool-test", *tools)
        planemo.result()
    written = sum(tool.read_text().count("<test ") for tool in TOOLS.glob("svrank_*.xml"))
    for report, count in {"tools.json": written, "workflow.json": 1}.items():
        results = json.loads((tmp_path / report).read_text())["tests"]
        assert [result["data"]["status"] for result in results] == ["success"] * count


@pytest.mark.parametrize("name", FORMS)
def test_the_form_gives_the_commands_results(galaxy, jobs, check_results, name):
    check_results(galaxy.finished(jobs[name]), *FORMS[name][1:])


def test_the_small_variants_form_gives_the_commands_results(galaxy, jobs, check_results):
    check_results(galaxy.finished(jobs["small variants"]), *SMALL_FORM[1:], "small-variants")


def test_a_small_variant_is_paired_with_an_sv(galaxy, jobs):
    variants = galaxy.finished(jobs["bgzipped VCF, with odd text in every field"])["outputs"]["variants"]
    assert re.search(r"\tALDOB\t.*stop_gained", galaxy.contents(variants).decode())


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_is_one_line_on_the_dataset(galaxy, jobs, name):
    job = galaxy.finished(jobs[name])
    assert job["state"] == "error"
    (line,) = job["tool_stderr"].splitlines()
    assert line.startswith(f"Error: {REFUSALS[name][1]}")
    assert REFUSALS[name][1] in galaxy.details(job["outputs"]["variants"])["misc_info"]


@pytest.mark.parametrize(
    ("name", "warning"),
    [
        ("untyped BED, with its wrong dbkey overridden", "the calls are labelled as hg18, but were read as"),
        (
            "bgzipped VCF, with odd text in every field",
            "typed_terms line 2: HP:0001250 after a # is a comment",
        ),
    ],
)
def test_a_warning_shows_in_the_history_and_heads_the_report(galaxy, jobs, name, warning):
    outputs = galaxy.finished(jobs[name])["outputs"]
    assert galaxy.details(outputs["variants"])["misc_info"].strip().startswith(f"Warning: {warning}")
    assert galaxy.contents(outputs["report"]).decode().startswith(f"Warning: {warning}")


def test_without_the_allowlist_the_report_is_shown_as_source_and_downloads_whole(galaxy, jobs):
    report = galaxy.finished(jobs["BED on GRCh37, with frequencies"])["outputs"]["html_report"]
    galaxy.api("sanitize_allow?tool_id=svrank_run", method="DELETE")
    try:
        headers, source = galaxy.shown(report)
        download = zipfile.ZipFile(io.BytesIO(galaxy.fetch(f"datasets/{report['id']}/display?to_ext=html")))
    finally:
        galaxy.api("sanitize_allow?tool_id=svrank_run", method="PUT")
    assert headers.get_content_type() == "text/plain"
    (name,) = download.namelist()
    assert name.endswith(".html")
    assert download.read(name) == source == galaxy.contents(report)


@pytest.mark.parametrize("name", WORKFLOW_RUNS)
def test_the_workflow_gives_the_commands_results(galaxy, invocations, check_results, name):
    stages = {job["tool_id"]: job for job in galaxy.jobs_of(invocations[name])}
    assert [job["tool_stderr"] for job in stages.values() if job["state"] == "error"] == []
    check_results(stages["svrank_rank"], *WORKFLOW_RUNS[name][1:])


def test_a_saved_workflow_needs_no_value_for_a_newer_field(galaxy, filled):
    workflow = galaxy.api("workflows", {"workflow": {"yaml_content": SAVED_WORKFLOW}})["id"]
    (job,) = galaxy.jobs_of(galaxy.invoke(workflow, filled({"calls": Dataset("child.vcf")})))
    assert "FBN1" in ranked_svs(galaxy, job)["top_gene"]
    assert ("vcf" in job["outputs"], job["output_collections"]) == (True, {})
    assert "--reference" not in job["command_line"]  # as this server lists none


def test_the_workflow_leaves_out_declined_genes_and_names_each_vcf_rightly(galaxy, invocations, filled):
    """Ranked again without the list, and with the VCFs in the other order."""
    stages = {job["tool_id"]: job for job in galaxy.jobs_of(invocations["a whole case"])}
    form = filled({"calls": Dataset("renamed.vcf")} | repeated("more_calls", "child.vcf"))
    form["stage_file"] = stages["svrank_phenoweight"]["outputs"]["weighted"]
    again = galaxy.finished(galaxy.submit("svrank_rank", form))
    assert "DMD" in ranked_svs(galaxy, again)["top_gene"]
    assert "DMD" not in ranked_svs(galaxy, stages["svrank_rank"])["top_gene"]
    assert b"SVRANK_GENE=HTT" in gzip.decompress(galaxy.contents(more_vcfs(galaxy, again)["renamed.vcf"]))


def test_lists_of_patients_are_paired_though_their_files_then_share_a_name(galaxy, filled):
    lists = {"source|calls": "child.vcf", "more_calls_0|file": "repeats.vcf"}
    form = filled({field: Collection({ODD: name}) for field, name in lists.items()})
    form = {field: {"batch": True, "values": [collection]} for field, collection in form.items()}
    answer = galaxy.api("tools", {"history_id": galaxy.history, "tool_id": "svrank_run", "inputs": form})
    name = re.sub(r"[^A-Za-z0-9_.-]", "_", ODD)
    sources = dict(ranked_svs(galaxy, galaxy.finished(answer["jobs"][0]["id"]))["top_gene", "sources"].rows())
    # The apostrophe keeps a spreadsheet from taking a name that starts with a minus for a formula.
    assert (sources["FBN1"], sources["HTT"]) == (f"'{name}", f"'{name} (2)")
    (more,) = (each for each in answer["implicit_collections"] if each["output_name"] == "more_vcfs")
    assert [each["element_identifier"] for each in galaxy.elements(more)[ODD]["elements"]] == [f"{name} (2)"]


def test_a_patients_words_arrive_unchanged(galaxy, jobs, invocations):
    given = [
        galaxy.finished(jobs[name])
        for name in ("bgzipped VCF, with odd text in every field", "small variants")
    ]
    given += [
        job for job in galaxy.jobs_of(invocations["bgzipped VCF"]) if job["tool_id"] == "svrank_phenoweight"
    ]
    assert [galaxy.work_file(job, "typed_symptoms").read_bytes() for job in given] == [ODD_WORDS.encode()] * 3


def test_the_example_configuration_sends_only_infer_to_the_gpu(galaxy, invocations):
    stages = galaxy.jobs_of(invocations["bgzipped VCF"])
    sent = {job["tool_id"]: galaxy.api(f"jobs/{job['id']}/destination_params") for job in stages}
    assert len(sent) == 5
    on_gpu = [tool for tool, given in sent.items() if given.get("docker_run_extra_arguments") == "--gpus all"]
    assert on_gpu == ["svrank_infer"]
    assert sent["svrank_infer"]["docker_container_id_override"].endswith("-cuda")
    assert sent["svrank_infer"]["docker_env_SVRANK_DEVICE"] == "cuda"


def test_only_the_servers_chains_from_a_human_build_to_hg38_are_offered(galaxy):
    def field(fields, name):
        return next(field for field in fields if field["name"] == name)

    form = galaxy.api(f"tools/svrank_run/build?history_id={galaxy.history}")
    cases = field(field(form["inputs"], "lift")["inputs"], "chains")["cases"]
    assert [option[0] for option in field(cases[1]["inputs"], "chain")["options"]] == ["hg19"]


@pytest.mark.parametrize("name", SEARCHES)
def test_the_array_form_gives_the_commands_results(galaxy, array_jobs, svrank, files, tmp_path, name):
    _, command, dbkey = SEARCHES[name]
    job = galaxy.finished(array_jobs[name])
    assert job["state"] == "ok", job["tool_stderr"]
    with chdir(files):
        printed = svrank("array", "find", *shlex.split(command), "-o", tmp_path).stdout
    outputs = job["outputs"]
    details = [galaxy.details(output) for output in outputs.values()]
    assert {(each["state"], each["genome_build"]) for each in details} == {("ok", dbkey)}
    for kind, file in {"calls": "calls.tsv", "vcf": "calls.vcf.gz", "summary": "array_summary.json"}.items():
        assert galaxy.contents(outputs[kind]) == (tmp_path / file).read_bytes(), file
    assert printed in galaxy.contents(outputs["report"]).decode()
    headers, page = galaxy.shown(outputs["review"])
    assert (headers.get_content_type(), page) == ("text/html", (tmp_path / "review.html").read_bytes())


@pytest.mark.parametrize("name", REFUSED_SEARCHES)
def test_a_refused_search_is_one_line_on_the_dataset(galaxy, array_jobs, name):
    job = galaxy.finished(array_jobs[name])
    assert job["state"] == "error"
    (line,) = job["tool_stderr"].splitlines()
    assert line.startswith(f"Error: {REFUSED_SEARCHES[name][1]}")


def test_typed_regions_arrive_unchanged(galaxy, array_jobs):
    name = "a path and odd words typed as regions"
    written = galaxy.work_file(galaxy.finished(array_jobs[name]), "typed_regions")
    assert written.read_bytes() == REFUSED_SEARCHES[name][0]["region"].encode()


def test_the_training_form_gives_the_commands_evaluation(galaxy, array_jobs, svrank, files, tmp_path):
    job = galaxy.finished(array_jobs["training"])
    assert job["state"] == "ok", job["tool_stderr"]
    options = shlex.split(f"{ARRAY_COMMAND} --epochs 1 --test-share 0.5 --seed 3 --threads 2")
    with chdir(files):
        svrank("array", "train", *options, "-o", tmp_path / "model", "--summary", tmp_path / "summary")
    assert galaxy.contents(job["outputs"]["summary"]) == (tmp_path / "summary").read_bytes()
    assert galaxy.contents(job["outputs"]["trained"]) == (tmp_path / "model").read_bytes()


def test_a_review_in_galaxy_leads_to_a_ranking(galaxy, array_jobs, filled, browser, tmp_path):
    """Decide by keyboard in Galaxy's own frame, export, search again with a trained model, and rank."""
    first = galaxy.finished(array_jobs["a Final Report"])["outputs"]
    assert positive_samples(galaxy.contents(first["calls"]).decode()) == CARRIERS
    with browser.new_context(viewport={"width": 1600, "height": 1000}) as context:
        context.set_default_timeout(300_000)
        context.add_cookies(galaxy.log_in())
        page = context.new_page()
        page.goto(f"{galaxy.url}/datasets/{first['review']['id']}/preview")
        review = page.frame_locator("iframe[src*='display']")
        review.locator("#plots").click()
        page.keyboard.type("ynm")
        page.reload()
        review.locator("#plots").wait_for()
        expect(review.locator("#progress")).to_have_text("3 of 3 decided")
        with page.expect_download() as download:
            review.locator("#export").click()
        download.value.save_as(tmp_path / "decisions.tsv")

    given = galaxy.upload({"decisions": (tmp_path / "decisions.tsv", {})})
    given["model"] = galaxy.finished(array_jobs["training"])["outputs"]["trained"]
    second = galaxy.finished(galaxy.submit("svrank_array_find", filled(EXAMPLE_SEARCH) | given))
    assert second["state"] == "ok", second["tool_stderr"]
    table = pl.read_csv(galaxy.contents(second["outputs"]["calls"]), separator="\t").drop_nulls("decision")
    assert table["sample", "decision"].rows() == list(zip(CARRIERS, ("yes", "no", "maybe"), strict=True))

    form = {"source|calls": second["outputs"]["vcf"], "family|sample": "S03", "hpo": "HP:0001300"}
    ranking = galaxy.finished(galaxy.submit("svrank_run", form))
    assert ranking["state"] == "ok", ranking["tool_stderr"]
    top = pl.read_csv(galaxy.contents(ranking["outputs"]["variants"]), separator="\t")
    assert top["status", "top_gene", "genotype"].row(0) == ("ranked", "PRKN", "1/1")


@pytest.fixture
def by_outliers(svrank, files, tmp_path):
    """Run a command of svrank outliers among the user's files, with profiles.parquet in `tmp_path`."""

    def by_outliers(command, output, *more):
        with chdir(files):
            return svrank("outliers", *shlex.split(command), *more, "-o", tmp_path / output).stdout

    by_outliers(f"prepare {PREPARATION[1]}", "profiles.parquet")
    return by_outliers


def assert_outputs(galaxy, job, folder, names):
    """A job has these outputs and its report, with the contents of the files that `names` gives."""
    assert job["state"] == "ok", job["tool_stderr"]
    assert job["outputs"].keys() == names.keys() | {"report"}
    for output, name in names.items():
        assert galaxy.contents(job["outputs"][output]) == (folder / name).read_bytes(), name


def test_the_outliers_forms_give_the_commands_results(galaxy, outlier_jobs, by_outliers, tmp_path):
    prepared, scored = (galaxy.finished(outlier_jobs[name]) for name in ("prepare", "every option"))
    assert_outputs(galaxy, prepared, tmp_path, {"profiles": "profiles.parquet"})
    profiles = "--profiles", tmp_path / "profiles.parquet"
    printed = by_outliers(f"score {SCORING[1]}", ".", *profiles, "--term", CHOSEN_TERMS)
    by_outliers(f"landscape {SCORING[1]} --term {TERM}", "landscape.svg", *profiles)
    names = {
        "outliers": "outliers.tsv",
        "hpo": "hpo.tsv",
        "scores": "scores.parquet",
        "drawing": "landscape.svg",
    }
    assert_outputs(galaxy, scored, tmp_path, names)
    assert printed in galaxy.contents(scored["outputs"]["report"]).decode()
    assert f"{ODD_SAMPLE}\t{NAMED_TERM}\t{TERM_NAME}" in (tmp_path / "outliers.tsv").read_text()
    labelled = [prepared["outputs"]["profiles"], *scored["outputs"].values()]
    assert {galaxy.details(output)["genome_build"] for output in labelled} == {"hg38"}


def test_the_outliers_landscape_is_shown_as_source_and_downloads_as_svg(galaxy, outlier_jobs):
    """As the tool's help says."""
    drawing = galaxy.finished(outlier_jobs["every option"])["outputs"]["drawing"]
    assert galaxy.shown(drawing)[0].get_content_type() == "text/plain"
    headers, download = galaxy.answer(f"datasets/{drawing['id']}/display?to_ext=svg")
    assert headers.get_filename().endswith(".svg")
    assert ElementTree.fromstring(download).tag == "{http://www.w3.org/2000/svg}svg"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        *((name, message) for name, (_, message) in REFUSED_SCORINGS.items()),
        ("another build", "people.vcf is labelled as build hg38, and Profiles"),
        ("another HPO release", f"known/known.tsv line 2: {TERM} is not in HPO 2030-01-01"),
        ("odd sample", "scores/Scores__svrank_outliers_score"),
    ],
)
def test_a_refusal_of_outliers_is_one_line_on_the_dataset(galaxy, outlier_jobs, name, message):
    job = galaxy.finished(outlier_jobs[name])
    assert job["state"] == "error"
    (line,) = job["tool_stderr"].splitlines()
    assert line.startswith(f"Error: {message}")
    if "odd" in name:
        assert "$(exit 9) `exit 9` $home" in line.lower()


def test_a_build_chosen_for_the_outliers_profiles_overrides_the_label(galaxy, outlier_jobs):
    job = galaxy.finished(outlier_jobs["relabelled"])
    assert job["tool_stderr"].startswith("Warning: the variants are labelled as hg19, but were read as CHM13")
    assert galaxy.details(job["outputs"]["profiles"])["genome_build"] == "hs1"


def test_the_outliers_questionnaire_is_answered_and_tested(galaxy, outlier_jobs, by_outliers, tmp_path):
    by_outliers("score cohort.vcf.gz", ".", "--profiles", tmp_path / "profiles.parquet")
    scored = galaxy.finished(outlier_jobs["example"])
    assert_outputs(
        galaxy, scored, tmp_path, {"outliers": "outliers.tsv", "hpo": "hpo.tsv", "scores": "scores.parquet"}
    )
    by_outliers(f"questionnaire --sample {CARRIER} --sample P011 --seed 0", ".", tmp_path)
    asked = galaxy.finished(outlier_jobs["questionnaire"])
    assert_outputs(galaxy, asked, tmp_path, {"questionnaire": "questionnaire.tsv", "key": "key.tsv"})

    questions = pl.read_csv(tmp_path / "questionnaire.tsv", separator="\t")
    has_it = (pl.col("sample") == CARRIER) & (pl.col("term") == TERM)
    answered = questions.with_columns(answer=pl.when(has_it).then(pl.lit("yes")).otherwise(pl.lit("no")))
    answered.write_csv(answers := tmp_path / "answers.csv")
    tests = {"permutations": 500, "min_answers": 2, "max_yes": 0.9, "seed": 4}
    form = {"scores": scored["outputs"]["scores"], "step|kind": "answers"}
    form |= galaxy.upload({"step|answers": (answers, {})})
    form |= {f"step|tests|{name}": value for name, value in tests.items()}
    tested = galaxy.finished(galaxy.submit("svrank_outliers_confirm", form))
    options = [f"--{name.replace('_', '-')}={value}" for name, value in tests.items()]
    by_outliers("confirm", ".", tmp_path, "--answers", answers, *options)
    names = {"confirmed": "confirmed.tsv", "terms": "terms.tsv", "summary": "confirmation.json"}
    assert_outputs(galaxy, tested, tmp_path, names)
    assert pl.read_csv(tmp_path / "confirmed.tsv", separator="\t")["sample", "term"].rows() == [
        (CARRIER, TERM)
    ]


@pytest.fixture
def references(galaxy, tmp_path_factory):
    """Two updates in the server's table, of which the later is current though its name sorts first."""
    folder = tmp_path_factory.mktemp("references")
    earlier, current = update(folder / "earlier"), update(folder / "lab's $(current)", newer=True)
    galaxy.list_references([("e", "Embedded", "embedded"), ("z", "Z", earlier), ("a", "A", current)])
    yield {"e": "embedded", "z": earlier, "a": current}
    galaxy.list_references([])


def test_jobs_take_the_servers_current_reference_unless_the_form_chooses_another(
    galaxy, filled, references, check_results
):
    def imported(text):
        return galaxy.api("workflows", {"workflow": {"yaml_content": text}})["id"]

    def knowledge(job):
        assert job["state"] == "ok", job["tool_stderr"]
        return knowledge_in(galaxy.contents(job["outputs"]["summary"]))

    form = filled(calls("calls.bed"))
    chosen = {key: galaxy.submit("svrank_run", form | {"knowledge_0|reference": key}) for key in "ez"}
    usual = galaxy.submit("svrank_run", form)
    saved = galaxy.invoke(imported(SAVED_WORKFLOW), filled({"calls": Dataset("child.vcf")}))
    staged = galaxy.invoke(imported(WORKFLOW.read_text()), filled({"SV calls": Dataset("calls.bed")}))

    jobs = {key: galaxy.finished(job) for key, job in (chosen | {"a": usual}).items()}
    for key, job in jobs.items():
        check_results(
            job, f"calls.bed --genome GRCh38 --reference {shlex.quote(str(references[key]))}", "hg38"
        )
    embedded, earlier, current = map(knowledge, jobs.values())
    assert embedded["updated"] is None
    assert embedded != earlier != current != embedded
    assert [knowledge(job) for job in galaxy.jobs_of(saved)] == [current]
    stages = {job["tool_id"]: job for job in galaxy.jobs_of(staged)}
    option = f"--reference={shlex.quote(str(references['a']))}"
    assert [option in job["command_line"] for job in stages.values()] == [True] * 5
    assert knowledge(stages["svrank_rank"]) == current


def test_the_extensions_take_the_servers_references_too(galaxy, filled, outlier_jobs, references):
    profiles = galaxy.finished(outlier_jobs["prepare"])["outputs"]["profiles"]
    scores = galaxy.finished(outlier_jobs["example"])["outputs"]["scores"]
    known = {"scores": scores, "step|kind": "known", "step|known": Dataset("known.tsv")}
    forms = {
        "small_variants": (SMALL_FORM[0], "a"),
        "array_find": (EXAMPLE_SEARCH, "a"),
        "outliers_score": (EXAMPLE_SCORING | {"profiles": profiles, "landscape": TERM}, "a"),
        "outliers_confirm": (known | {"step|knowledge_0|reference": "z"}, "z"),
    }
    submitted = {tool: galaxy.submit(f"svrank_{tool}", filled(form)) for tool, (form, _) in forms.items()}
    for tool, (_, key) in forms.items():
        job = galaxy.finished(submitted[tool])
        assert job["state"] == "ok", job["tool_stderr"]
        assert f"--reference={shlex.quote(str(references[key]))}" in job["command_line"]
