from hypothesis import given
from hypothesis import strategies as st

from fakeslurm.syntax.columns import byte_length, fit
from tests.syntax.properties import seeded


def test_padding_and_cutting_count_bytes():
    assert [fit("é", 4, right=right) for right in (True, False)] == ["  é", "é  "]
    assert fit("aé", 2, right=False) == "a\udcc3"
    assert [fit(text, 4, right=True, cut_mark="+") for text in ("abcd", "abcde")] == ["abcd", "abc+"]


@seeded
@given(st.binary(), st.integers(0, 20), st.booleans(), st.sampled_from(["", "+"]))
def test_any_text_fills_its_column_exactly(data, width, right, cut_mark):
    text = data.decode(errors="surrogateescape")
    assert byte_length(fit(text, width, right=right, cut_mark=cut_mark)) == width
