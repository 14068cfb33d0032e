import gzip
import hashlib
import http.server
import threading
import urllib.request

import pytest
from builders import parts, read_tsv, record, sv, write_vcf

from svrank.errors import DataError, UsageError
from svrank.lift import cached_chain
from svrank.reference import chain as download

GRCH37 = ["##contig=<ID=15,length=102531392>"]
SHIFT = 300_000
# Made up: 40 to 50 Mb moves down by SHIFT, 50 to 51 Mb is gone, and 60 to 61 Mb is turned round.
CHAIN = """\
chain 9 15 {length} + 40000000 55000000 15 101991189 + 39700000 53700000 1
10000000 1000000 0
4000000

chain 8 15 {length} + 60000000 61000000 15 101991189 - 40991189 41991189 2
1000000

"""
FBN1 = (48_452_561, 48_463_240)
FBN1_BEFORE = sv("DEL", "15", FBN1[0] + SHIFT, FBN1[1] + SHIFT)


@pytest.fixture
def chain(tmp_path):
    (tmp_path / "made_up.chain").write_text(CHAIN.format(length=102_531_392))
    return tmp_path / "made_up.chain"


@pytest.fixture
def server(chain, monkeypatch):
    """Serves `body` on loopback, and counts the requests."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests += 1
            self.send_response(200 if server.body else 404)
            self.end_headers()
            self.wfile.write(server.body)

    server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
    server.body, server.requests = gzip.compress(chain.read_bytes()), 0
    server.url = f"http://127.0.0.1:{server.server_port}/chain.gz"
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "DIGESTS", {hashlib.sha256(chain.read_bytes()).hexdigest()})
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("length", [102_531_392, 99_753_195], ids=["GRCh37", "CHM13"])
def test_another_build_gets_the_same_score_in_its_own_coordinates(read, ranking_of, chain, length):
    chain.write_text(CHAIN.format(length=length))
    lifted = ranking_of(read(FBN1_BEFORE, meta=[f"##contig=<ID=15,length={length}>"], chain=chain)).variants
    native = ranking_of(read(sv("DEL", "chr15", *FBN1))).variants
    assert lifted.select("chrom", "start", "end").row(0) == ("15", FBN1[0] + SHIFT + 1, FBN1[1] + SHIFT)
    assert lifted.select("top_gene", "p_sv").equals(native.select("top_gene", "p_sv"))


@pytest.mark.parametrize(
    "line",
    [
        sv("DEL", "15", 50_100_000, 50_200_000),
        sv("DEL", "15", 49_900_000, 51_100_000),
        record("15", 50_500_000, "<INS>"),
    ],
)
def test_an_sv_that_lifts_badly_is_skipped(read, chain, line):
    assert (
        read(line, meta=GRCH37, chain=chain).events["skip_reason"].item() == "does not lift cleanly to GRCh38"
    )


def test_a_large_sv_with_an_end_in_a_gap_keeps_its_inner_part(read, chain):
    table = read(sv("DEL", "15", 45_000_000, 50_100_000), meta=GRCH37, chain=chain)
    assert parts(table) == [("DEL", 44_700_000, pytest.approx(49_700_000, abs=11_000))]
    assert "only 98%" in table.events["note"].item()


def test_a_turned_stretch_turns_intervals_and_breakends(read, chain):
    assert parts(read(sv("DEL", "15", 60_000_100, 60_000_400), meta=GRCH37, chain=chain)) == [
        ("DEL", 60_999_600, 60_999_900)
    ]
    junction = read(record("15", 45_000_000, "N]15:60000100]"), meta=GRCH37, chain=chain)
    assert parts(junction, "start", "keeps_left") == [(44_700_000, True), (60_999_900, False)]


def test_an_accession_shows_the_build(read, read_text, chain):
    assert read(sv("DEL", "CM000677.2", *FBN1), meta=[]).stamp.settings["genome"] == "GRCh38"
    assert (
        read_text("NC_000015.9\t45000000\t45000900\tDEL\n", genome=None, chain=chain).stamp.settings["genome"]
        == "GRCh37"
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CHAIN.format(length=99_753_195), "it lifts from CHM13"),
        (CHAIN.format(length=101_991_189), "not a chain from GRCh37 or CHM13"),
        (
            CHAIN.format(length=102_531_392).replace("101991189", "102531392"),
            "not a chain from GRCh37 or CHM13",
        ),
        (CHAIN.format(length=102_531_392)[:-5], "cut short"),
        ("chr1\t5\t9\n", "not a line of a chain file"),
    ],
)
def test_the_wrong_chain_is_refused(read, chain, text, cause):
    chain.write_text(text)
    with pytest.raises(DataError, match=cause):
        read(FBN1_BEFORE, meta=GRCH37, chain=chain)


def test_a_run_never_downloads_and_says_what_would(read, monkeypatch):
    monkeypatch.delattr(urllib.request, "urlopen")
    with pytest.raises(UsageError, match="`svrank reference chain GRCh37`"):
        read(FBN1_BEFORE, meta=GRCH37)


def test_the_chain_is_fetched_once_and_then_needs_no_option(svrank, server, tmp_path):
    for _ in range(2):
        svrank("reference", "chain", "GRCh37", "--url", server.url)
    svrank("run", write_vcf(tmp_path / "calls.vcf", [FBN1_BEFORE], GRCH37), "-o", tmp_path)
    assert (read_tsv(tmp_path / "variants.tsv")["top_gene"].item(), server.requests) == ("FBN1", 1)


@pytest.mark.parametrize(("damage", "cause"), [(slice(0, -9), "checksum"), (slice(0, 0), "404")])
def test_a_bad_download_is_not_kept(svrank, server, damage, cause):
    server.body = server.body[damage]
    assert cause in svrank("reference", "chain", "GRCh37", "--url", server.url, status=1).stderr
    assert not cached_chain("GRCh37").exists()


def test_frequencies_on_another_build_are_lifted(svrank, chain, tmp_path):
    (tmp_path / "sites.hg19.bed").write_text(f"15\t{FBN1[0] + SHIFT}\t{FBN1[1] + SHIFT}\tDEL\t0.3\n")
    calls = write_vcf(tmp_path / "calls.vcf", [sv("DEL", "chr15", *FBN1)])
    run = ["run", calls, "--frequencies", tmp_path / "sites.hg19.bed", "--chain", chain, "-o", tmp_path]
    assert "give --frequencies-genome" in svrank(*run, status=2).stderr
    svrank(*run, "--frequencies-genome", "GRCh37")
    assert read_tsv(tmp_path / "variants.tsv")["population_af"].item() == 0.3
