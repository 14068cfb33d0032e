"""One call that stands for several records."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from svrank.variants.call import Call, Zygosity
from svrank.variants.remarks import Remark


def absorb(call: Call, members: list[Call]) -> Call:
    """Make `call` stand for the records of all the members. It passes, or is carried, if any of them is."""
    carrier = min(members, key=_weakness)
    frequencies = [member.stated_af for member in members if member.stated_af is not None]
    places = {member.tandem for member in members} - {None}
    tandem = all(places) if places else None
    notes = dict.fromkeys(note for member in (call, carrier, *members) for note in member.notes)
    if tandem is not None:
        notes.pop(Remark.PLACE_UNKNOWN, None)
    carriers = [member for member in members if member.zygosity != "absent"]
    copies = next((member.copies for member in (carrier, *carriers) if member.copies is not None), None)
    return replace(
        call,
        notes=tuple(notes),
        tandem=tandem,
        mosaic=carrier.mosaic,
        mosaic_note=carrier.mosaic_note,
        copies=copies if call.svtype in ("DEL", "DUP") else None,
        partner_ids=tuple(name for member in members for name in member.partner_ids),
        genotype=carrier.genotype,
        quality=carrier.quality,
        bases=next(filter(None, (member.bases for member in members)), ""),
        called=any(member.called for member in members),
        junction_only=all(member.junction_only for member in members),
        is_faint=all(member.is_faint for member in members),
        zygosity=carrier.zygosity,
        father=_best_known(member.father for member in members),
        mother=_best_known(member.mother for member in members),
        relatives={key: _best_known(each.relatives.get(key) for each in members) for key in call.relatives},
        traces_in=tuple(sorted({key for member in members for key in member.traces_in})),
        heteroplasmy=max(
            filter(None, (member.heteroplasmy for member in members)), default=call.heteroplasmy
        ),
        sources=tuple(sorted({source for member in members for source in member.sources})),
        failed_filters=call.failed_filters if all(member.failed_filters for member in members) else None,
        stated_af=min(frequencies, default=None),
        event_id=next((member.event_id for member in members if member.event_id), None),
        ids=list(dict.fromkeys(name for member in members for name in member.ids)),
        records=sorted({record for member in members for record in member.records}),
    )


def across_files(members: Sequence[Call], *, comparing: bool = True) -> Call:
    """Make one call of several callers' calls of an allele. The first has the breakpoints that are kept."""
    lead = members[0]
    carriers = [member for member in members if member.is_carried] or members
    others = [member for member in members if not member.is_carried] if carriers is not members else []
    # A record in which the patient lacks the allele says nothing of how well they were shown to have it.
    call = absorb(lead, [*carriers, *others])
    passes = any(not member.failed_filters for member in carriers)
    call.failed_filters = None if passes else carriers[0].failed_filters
    call.stated_origin = next(filter(None, (member.stated_origin for member in members)), None)
    # A file without a relative's column leaves their zygosity open, and does not put another file's in doubt.
    for key in {"father", "mother", *(key for member in members for key in member.relatives)}:
        call.set_zygosity_of(key, surest([member.zygosity_of(key) for member in members]))
    if comparing and {"heterozygous", "homozygous"} <= {member.zygosity for member in carriers}:
        call.add_note("conflict: one caller has it heterozygous and another homozygous")
        # The graver reading is kept, since the other would hide a recessive disease.
        graver = next(member for member in carriers if member.zygosity == "homozygous")
        if not (graver.failed_filters and passes):
            call.zygosity, call.genotype, call.copies = graver.zygosity, graver.genotype, graver.copies
    return call


def surest(zygosities: Sequence[Zygosity | None]) -> Zygosity | None:
    """Of what several files say of one relative: a call, then a reference genotype, then a lack of a call."""
    order = ("homozygous", "hemizygous", "heterozygous", "unknown", "absent", "unseen", None)
    return min(zygosities, key=order.index)


def _weakness(call: Call) -> tuple[bool, bool, bool]:
    """Least for the record that shows most surely that the patient carries the event."""
    return call.zygosity == "absent", call.mosaic, call.zygosity == "unknown"


def _best_known(zygosities: Iterable[Zygosity | None]) -> Zygosity | None:
    """A parent carries the event if any record says so, and lacks it only if every record does."""
    return min(zygosities, key=lambda zygosity: (zygosity == "absent", zygosity is None))
