"""Numbers and lists as a person reads them."""

from collections.abc import Sequence


def size(bases: int | None) -> str:
    if bases is None:
        return ""
    if bases >= 1e6:
        return f"{bases / 1e6:.1f} Mb"
    return f"{bases / 1e3:.1f} kb" if bases >= 1e3 else f"{bases} bp"


def figure(value: float | None) -> str:
    """Two significant digits. A probability short of 1 is never rounded up to it."""
    if value is None:
        return ""
    if 0 < value < 0.0001:
        return f"{value:.0e}".replace("e-0", "e-")
    if value >= 99.5:
        return f"{float(f'{value:.2g}'):,.0f}"
    return "0.99" if 0.99 < value < 1 else f"{value:.2g}"


def probability(value: float) -> str:
    """As `figure`, for a probability that is never certain, though it may have been rounded to 1."""
    return ">0.99" if value > 0.99 else figure(value)


def percent(value: float) -> str:
    """A probability in a sentence. It never reads as certain, either way."""
    if value > 0.99:
        return "over 99%"
    return "under 1%" if value < 0.01 else f"{value:.0%}"


def listed(words: Sequence[str]) -> str:
    """Join words as in "a, b and c"."""
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def some_of(words: Sequence[str], most: int = 10) -> str:
    """As `listed`, with a count in place of those past the first `most`."""
    return listed([*words[:most], f"{len(words) - most:,} more"] if len(words) > most else words)
