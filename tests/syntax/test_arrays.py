"""Listed values are what Slurm 22.05.8 and 24.11.5 answered."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakeslurm.syntax.arrays import format_indices, format_stepped, parse_array
from tests.syntax.properties import seeded

MAX_SIZE = 1001


@pytest.mark.parametrize(
    ("text", "shown", "throttle"),
    [
        ("[1,3]", "1,3", None), ("0-", "0", None), ("1,,2", "1-2", None), (",", "", None), ("%2", "0", 2),
        ("1-3%0", "1-3", None), ("1-3%x", "1-3", None), ("1-3%2,7", "1-3,7", 2), ("1%2x", "1", 2),
        ("1-3%99999999999", "1-3", 1215752191), ("01-03", "1-3", None), ("1,1", "1", None),
        ("0-18:2", "0-18:2", None), ("0-10:2", "0,2,4,6,8,10", None), ("0-30:10", "0,10,20,30", None),
        ("1-16:3", "1-16:3", None), ("1-13:3", "1,4,7,10,13", None), ("1000", "1000", None),
    ],
)  # fmt: skip
def test_array_as_squeue_shows_it(text, shown, throttle):
    spec = parse_array(text, MAX_SIZE)
    assert (format_stepped(spec.indices), spec.throttle) == (shown, throttle)


@pytest.mark.parametrize(
    "text",
    ["1-3:", "1-9:0", "3-1", "1-", "-1", "1 ", "1:2", "a", "1001", "1-3:1001", "0-99999999999", "\u0665"],
)
def test_refused(text):
    with pytest.raises(ValueError, match="from 0 to 1000"):
        parse_array(text, MAX_SIZE)


@seeded
@given(
    st.sets(st.integers(0, 40)) | st.builds(range, st.integers(0, 9), st.integers(0, 99), st.integers(1, 9))
)
def test_printed_indices_read_back(chosen):
    indices = tuple(sorted(chosen))
    for text in format_indices(indices), format_stepped(indices):
        assert parse_array(text, MAX_SIZE).indices == indices
