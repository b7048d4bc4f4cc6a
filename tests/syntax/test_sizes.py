"""Listed values are what Slurm 22.05.8 and 24.11.5 answered."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakeslurm.syntax.sizes import format_size, parse_count, parse_megabytes
from tests.syntax.properties import seeded


@pytest.mark.parametrize(
    ("text", "shown"),
    {
        "0": "0", "-0": "0", "1k": "1M", "1025K": "2M", "1kb": "1M", "1MB": "1M", "1g": "1G", " 5": "5M",
        "+5": "5M", "010": "10M", "1536": "1.50G", "4000": "4000M", "1T": "1T", "1048576k": "1G",
    }.items(),
)  # fmt: skip
def test_memory_as_squeue_shows_it(text, shown):
    assert format_size(parse_megabytes(text)) == shown


@pytest.mark.parametrize(
    "text", ["", "G", "1Gi", "1mib", "1b", "1P", "1.5G", "-1", "5 ", "0x10", "9" * 5000, "1\u212a", "\u0665"]
)
def test_refused_size(text):
    with pytest.raises(ValueError, match="invalid size"):
        parse_megabytes(text)


def test_units_can_be_chosen_kept_or_rounded():
    assert [format_size(4000, to=unit) for unit in "KMG"] == ["4096000K", "4000M", "3.91G"]
    assert format_size(2048, convert=False) == "2048M"
    assert format_size(4000, exact=False) == "3.91G"


@seeded
@given(st.integers(1, 2047), st.sampled_from([1, 512, 1024, 2**20]))
def test_an_exact_size_loses_nothing(count, scale):
    """The bound keeps out half gigabytes beyond a terabyte, which the rule rounds away."""
    shown = format_size(count * scale)
    assert float(shown[:-1]) * 1024 ** "MGTP".index(shown[-1]) == count * scale


@seeded
@given(st.integers(0, 2**32))
def test_each_unit_is_1024_of_the_last(count):
    for small, large in "KM", "MG", "GT":
        assert parse_megabytes(f"{count * 1024}{small}") == parse_megabytes(f"{count}{large}")


def test_counts():
    assert [parse_count(text) for text in ("1k", "1m", "0k", "+2", " 2", "2 ")] == [1024, 2**20, 0, 2, 2, 2]
    for text in "1kb", "1g", "", "-1":
        with pytest.raises(ValueError, match="invalid count"):
            parse_count(text)
