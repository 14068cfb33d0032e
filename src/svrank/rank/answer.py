"""The answer for the patient in plain words. summary.json holds it, and every output repeats it from there.

A reader may close the case on it, so without a strong candidate it also says what the probability leaves out.
"""

from collections.abc import Iterator

import polars as pl

from svrank import policy
from svrank.events.stamp import Stamp
from svrank.io.wording import percent, some_of
from svrank.rank.lab_lists import LabSettings
from svrank.rank.status import HOLDS_UNPLACED_GENES
from svrank.segment.stage import NO_GENE_IN_RANGE
from svrank.variants.known import PATHOGENIC

_MOST_NAMED = 3
# Which gene leads a whole chromosome says little about it.
_NAME = pl.coalesce("aneuploidy", "top_gene")
_IS_ONE_OF_TWO = (
    pl.col("recessive")
    & (pl.col("zygosity") == "heterozygous")
    & (pl.col("other_copy") < policy.LIKELY_SECOND_HIT)
)


def answer_in_words(events: pl.DataFrame, p_explained: float | None, stamp: Stamp, lists: LabSettings) -> str:
    """A few whole sentences. `events` are all of the patient's, best first, with their `rank` and `tier`."""
    if p_explained is None:
        return f"The method {stamp.settings['method']} gives no probability that an SV explains the findings."
    # A genome's table is wide, and each sentence filters it.
    events = events.select(
        *("rank", "status", "filter", "tier", "score", "skip_reason", "zygosity"),
        *("unplaced_genes", "known", "known_pathogenic", "acmg_class"),
        name=_NAME,
        is_one_of_two=_IS_ONE_OF_TWO,
    )
    sentences = list(_verdict(events, p_explained, on_a_panel=bool(lists["panel"])))
    if (lone := events.filter("is_one_of_two", pl.col("tier").is_not_null())).height:
        sentences.append(f"For {_ranks(lone)}, the disease is recessive, and no second variant is known.")
    if events.filter(tier="strong").is_empty():
        sentences += [*_to_check(events), *_not_assessed(events, lists)]
    if lists["panel"]:
        sentences.append("Only the panel's genes and regions were considered.")
    if stamp.phenotype is None or stamp.settings["alpha"] == 0:
        cause = "The phenotype was given no weight" if stamp.phenotype else "No phenotype was given"
        basis = ", so this rests only on genotype, frequency, gene and call quality"
        sentences.append(f"{cause}{basis if (events['status'] == 'ranked').any() else ''}.")
    return " ".join(sentences)


def _verdict(events: pl.DataFrame, p_explained: float, *, on_a_panel: bool) -> Iterator[str]:
    strong, possible = events.filter(tier="strong"), events.filter(tier="possible")
    scope = "that affects the panel" if on_a_panel else "in these files"
    chance = percent(p_explained)
    together = f"The probability that any ranked SV explains the findings is {chance}."
    if strong.height:
        subject = (
            "One SV is a strong candidate" if strong.height == 1 else "Several SVs are strong candidates"
        )
        yield f"{subject} to explain the findings: {_candidates(strong)}."
        if possible.height:
            yield f"Also possible: {_candidates(possible)}."
    elif possible.height:
        subject = "one is" if possible.height == 1 else f"{possible.height} are"
        yield f"No SV {scope} is a strong candidate, but {subject} possible: {_candidates(possible)}."
        yield together
    elif not (events["status"] == "ranked").any():
        # A probability of 0 would pass for a negative result, though nothing was weighed.
        cause = "every call was filtered or skipped" if events.height else "there was none to rank"
        yield f"No SV {scope} was ranked: {cause}."
    elif p_explained >= policy.POSSIBLE:
        yield f"No single SV {scope} stands out."
        yield together
    else:
        yield f"No SV {scope} is likely to explain the findings (probability {chance})."


def _ranks(events: pl.DataFrame) -> str:
    rows = events.select("rank", "name").iter_rows()
    return some_of([f"rank {rank} ({name})" for rank, name in rows], _MOST_NAMED)


def _candidates(events: pl.DataFrame) -> str:
    rows = events.select("rank", "name", "score").iter_rows()
    return some_of([f"rank {n} ({name}, probability {percent(p)})" for n, name, p in rows], _MOST_NAMED)


def _to_check(events: pl.DataFrame) -> Iterator[str]:
    """The calls that could be the diagnosis, whatever the probability says."""
    failed = events.filter(pl.col("score") >= policy.POSSIBLE, filter="failed")
    if failed.height:
        yield (
            f"Check {_calls(failed)} that failed the caller's filters, and would otherwise be "
            f"at least possible ({_some(failed['name'])})."
        )
    unplaced = events.filter(HOLDS_UNPLACED_GENES)
    if unplaced.height:
        genes = _some(unplaced["unplaced_genes"].str.split(",").explode(empty_as_null=False))
        yield f"Check {_calls(unplaced)} in disease genes that the lift to GRCh38 loses ({genes})."
    unnamed = events.filter(pl.col("tier").is_null(), status="ranked")
    # `known` is empty where the match would tell of a gene that the patient declined.
    known = pl.col("known_pathogenic") & pl.col("known").is_not_null()
    by_points = pl.col("acmg_class").is_in(PATHOGENIC)
    for holds, how in ((known, "before"), (by_points & ~known, "by the ACMG/ClinGen points")):
        if (classified := unnamed.filter(holds)).height:
            yield f"Check {_ranks(classified)}, classified {how} as pathogenic or likely pathogenic."


def _not_assessed(events: pl.DataFrame, lists: LabSettings) -> Iterator[str]:
    # A call with no gene in range was looked at, and one with unplaced genes has a sentence of its own.
    skipped = events.filter(
        pl.col("skip_reason") != NO_GENE_IN_RANGE,
        pl.col("unplaced_genes").is_null(),
        pl.col("zygosity").ne_missing("absent"),
    )
    if skipped.height:
        yield f"{_calls(skipped)} could not be scored."
    if lists["panel_unknown"]:
        yield f"svrank does not know {len(lists['panel_unknown']):,} of the panel's names."
    # This is said whether or not those genes hold a call, or it would tell of one.
    if lists["exclude_genes"]:
        yield "The genes that the patient declined are left out."


def _calls(events: pl.DataFrame) -> str:
    return f"{events.height:,} call{'s' if events.height > 1 else ''}"


def _some(names: pl.Series) -> str:
    return some_of(names.unique(maintain_order=True).to_list(), _MOST_NAMED)
