"""The input VCF again, sorted and indexed, with each record's result in its INFO."""

import tempfile
from pathlib import Path

import polars as pl

from svrank import __version__
from svrank.errors import DataError
from svrank.io.bgzf import index_vcf, write_bgzf
from svrank.io.terminal import plain
from svrank.io.threads import side_by_side
from svrank.rank import Ranking
from svrank.rank.gene_places import GenePlaces
from svrank.rank.stage import events_of_records
from svrank.reference.knowledge import in_words
from svrank.report.vcf_repairs import OWN_KEYS, Repairs
from svrank.report.vcf_sorting import SortedLines
from svrank.variants.vcf.file import Vcf
from svrank.variants.vcf.record import CHROM, FORMAT, INFO, POS, REF

_FIELDS = {  # column: key, type, description
    "status": ("SVRANK_STATUS", "String", "ranked, filtered or skipped"),
    "rank": ("SVRANK_RANK", "Integer", "Rank among the ranked events, from 1"),
    "score": ("SVRANK_SCORE", "Float", "Probability of being the cause, or DeepSVP's score by its method"),
    "tier": ("SVRANK_TIER", "String", "strong or possible, for a ranked event that is a candidate"),
    "top_gene": ("SVRANK_GENE", "String", "The gene with the highest score"),
    "disease": ("SVRANK_DISEASE", "String", "The disease that suits the event and the phenotype"),
    "p_sv": ("SVRANK_P_SV", "Float", "Pathogenicity of the event"),
    "p_sv_phen": ("SVRANK_P_SV_PHEN", "Float", "Pathogenicity weighted by the best phenotype match"),
    "population_af": ("SVRANK_AF", "Float", "Frequency of the matching population SV"),
    "inheritance": ("SVRANK_INHERITANCE", "String", "How the patient came by the event"),
    "event": ("SVRANK_EVENT", "String", "The event's name in variants.tsv"),
    "reason": ("SVRANK_REASON", "String", "Why the event is filtered or skipped, or ranked all the same"),
}
_UNSAFE_IN_INFO = r"[^\w.\-]+"
_NO_EVENT = "SVRANK_STATUS=skipped;SVRANK_REASON=no_SV"
_FIRST_MENDED = 32  # records, which usually show all the names that a file uses


def write_ranked_vcf(ranking: Ranking, calls: Path, path: Path, index: Path, which: int = 0) -> None:
    """Write the patient's VCF of that number, counted from 0 among their VCFs.

    Results from an earlier ranking are replaced. Malformed records are left out, as other tools could not
    read them either, and so are those in the genes that the patient declined.
    """
    vcf, files = Vcf(calls), ranking.summary["input"]["files"]
    place = [place for place, file in enumerate(files) if file["digest"]][which]
    # The events number their records through all the files.
    first = sum(file["records"] for file in files[:place])
    results = _info_by_record(ranking.variants).with_columns(pl.col("number").cast(pl.Int64) - first)
    results = results.filter(pl.col("number") >= 0).cast({"number": pl.UInt32})
    unreadable = ranking.variants.filter(pl.col("chrom").is_null())  # only a malformed record has no place
    left_out = pl.concat([unreadable["records"].list.first(), ranking.left_out]).cast(pl.Int64) - first
    repairs = Repairs(vcf)
    contig_numbers = {name: number for number, name in enumerate(vcf.declared("contig"))}
    with tempfile.TemporaryFile(dir=path.parent) as spill:
        lines = SortedLines(spill)
        readable = (block.filter(~pl.col("number").is_in(left_out.implode())) for block in vcf.blocks())
        mended = (_mended(block, vcf, repairs) for block in readable)
        if places := ranking.declined_places:
            mended = (_outside(places, block, results["number"]) for block in mended)
        for records in side_by_side(lambda block: _with_results(block, results), mended):
            contigs = records["chrom"].unique(maintain_order=True).to_list()
            repairs.note_contigs(contigs)
            numbers = {name: contig_numbers.setdefault(name, len(contig_numbers)) for name in contigs}
            contig = records["chrom"].replace_strict(numbers, return_dtype=pl.Int64).to_numpy()
            # One number sorts by contig and then by POS.
            lines.add(records["text"], contig << 32 | records["pos"].to_numpy())
        if vcf.digest != files[place]["digest"]:
            raise DataError(calls, f"not the calls that were scored ({files[place]['name']})")
        write_bgzf(path, _header(vcf, repairs, in_words(ranking.summary["knowledge"])), lines.stretches())
    try:
        index_vcf(path, index)
    except OSError as error:
        raise DataError(
            calls, "a record's POS or END is beyond 536,870,912, so the VCF cannot be indexed"
        ) from error


def _mended(block: pl.DataFrame, vcf: Vcf, repairs: Repairs) -> pl.DataFrame:
    """Mend the records that need it, and drop those that have a fault.

    A record that is mended teaches `repairs` its names, so the rest are looked at again after every few.
    """
    rows, texts = [], []
    doubtful, count = block.with_row_index("row"), _FIRST_MENDED
    while doubtful.height and (doubtful := doubtful.filter(~repairs.fit(doubtful["text"]))).height:
        for row, number, line, text in doubtful.head(count).iter_rows():
            record = vcf.record(number, line, text)
            if not record.fault:
                repairs.mend(record.fields)
            rows.append(row)
            texts.append(None if record.fault else "\t".join(record.fields))
        doubtful, count = doubtful[count:], 4 * count
    if not rows:
        return block
    return block.with_columns(block["text"].scatter(rows, pl.Series(texts, dtype=pl.String))).drop_nulls()


def _outside(declined: GenePlaces, block: pl.DataFrame, of_events: pl.Series) -> pl.DataFrame:
    """Drop the records in a declined gene that gave no event, such as small variants."""
    fields = pl.col("text").str.splitn("\t", FORMAT + 1).struct
    start = fields[POS].cast(pl.Int64) - 1
    stated_end = fields[INFO].str.extract(r"(?:^|;)END=(\d+)").cast(pl.Int64, strict=False)
    length = fields[INFO].str.extract(r"(?:^|;)SVLEN=-?(\d+)").cast(pl.Int64, strict=False)
    end = pl.max_horizontal(start + fields[REF].str.len_bytes(), pl.coalesce(stated_end, start + 1 + length))
    others = block.filter(~pl.col("number").is_in(of_events.implode()))
    inside = declined.overlapping(others.select("number", chrom=fields[CHROM], start=start, end=end))
    return block.filter(~pl.col("number").is_in(inside["number"].implode()))


def _with_results(block: pl.DataFrame, results: pl.DataFrame) -> pl.DataFrame:
    """Give each record's `chrom` and `pos`, and its `text` with its result and a newline."""
    # The last field holds FORMAT and all the samples, and is null in a file without them.
    fields = [pl.col(f"field_{column}") for column in range(FORMAT + 1)]
    result = pl.col("result").fill_null(_NO_EVENT)
    fields[INFO] = pl.when(fields[INFO] == ".").then(result).otherwise(fields[INFO] + ";" + result)
    own_results = results.filter(pl.col("number").is_between(block["number"].min(), block["number"].max()))
    split = block.with_columns(pl.col("text").str.splitn("\t", FORMAT + 1)).unnest("text")
    return split.join(own_results, on="number", how="left", maintain_order="left").select(
        chrom=fields[CHROM],
        pos=fields[POS].cast(pl.Int64),
        text=pl.concat_str(fields, separator="\t", ignore_nulls=True) + "\n",
    )


def _info_by_record(variants: pl.DataFrame) -> pl.DataFrame:
    records = events_of_records(variants.select("records", *_FIELDS)).with_columns(
        pl.col("reason", "inheritance", "disease").str.replace_all(_UNSAFE_IN_INFO, "_").str.strip_chars("_")
    )
    entries = [f"{key}=" + pl.col(column).cast(pl.String) for column, (key, _, _) in _FIELDS.items()]
    info = pl.concat_str(entries, separator=";", ignore_nulls=True)
    return records.select(number="records", result=info)


def _header(vcf: Vcf, repairs: Repairs, knowledge: str) -> str:
    replaced = (f"##INFO=<ID={OWN_KEYS}", "##svrank", "##fileformat")
    lines = [line for line in repairs.header() if not line.startswith(replaced)]
    lines.insert(0, "##fileformat=VCFv{}.{}".format(*vcf.version))
    lines += [
        f'##INFO=<ID={key},Number=1,Type={kind},Description="{text}">' for key, kind, text in _FIELDS.values()
    ]
    lines += [f"##svrankVersion={__version__}", f"##svrankKnowledge={plain(knowledge)}"]
    return "\n".join([*lines, "\t".join(vcf.columns), ""])
