import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from svrank.genome.sequences import FIRST_BASES, repeated_shares, trim

BASES = st.text("AC", max_size=6)


def test_the_start_is_trimmed_before_the_end():
    assert trim("ACGT", "ACT") == (2, "G", "")
    assert trim("CAA", "CA") == (2, "A", "")


@given(BASES, BASES)
def test_what_is_left_turns_ref_into_alt_and_shares_neither_end(ref, alt):
    lead, lost, gained = trim(ref, alt)
    assert ref[:lead] + gained + ref[lead + len(lost) :] == alt
    assert not (lost and gained) or (lost[0] != gained[0] and lost[-1] != gained[-1])


@pytest.mark.parametrize(
    ("sequence", "share"),
    [
        ("A" * 17, 9 / 10),  # ten words, all one
        ("CAG" * 9, 17 / 20),  # twenty words, of three kinds
        ("cagCAG" * 4 + "cag", 17 / 20),
        ("CAG" * 1000, 190 / 193),  # only the first bases are read
        ("ACGTTGCAAGGCTTAACCGG", 0),
        ("N" * 100, 0),
        ("A" * 9 + "N" + "A" * 9, 3 / 4),
        ("AAAAAAA", 0),  # too short for a word
        ("", 0),
    ],
)
def test_the_share_of_words_that_repeat(sequence, share):
    assert repeated_shares([sequence]).tolist() == [pytest.approx(share)]


def test_repeated_shares_are_those_of_counting_each_sequences_words():
    def plainly(sequence):
        bases = sequence[:FIRST_BASES]
        words = [word for at in range(len(bases) - 7) if "N" not in (word := bases[at : at + 8])]
        return (len(words) - len(set(words))) / max(len(words), 1)

    draw = random.Random(1)
    units = ("".join(draw.choices("ACGTN", [9, 9, 9, 9, 1], k=draw.randint(1, 120))) for _ in range(600))
    sequences = [unit * draw.randint(1, 9) for unit in units]
    assert repeated_shares(sequences).tolist() == pytest.approx(list(map(plainly, sequences)))
    assert repeated_shares([]).tolist() == []
