"""Numbers and lists as a person reads them."""


def size(bases: int | None) -> str:
    if bases is None:
        return ""
    if bases >= 1e6:
        return f"{bases / 1e6:.1f} Mb"
    return f"{bases / 1e3:.1f} kb" if bases >= 1e3 else f"{bases} bp"
