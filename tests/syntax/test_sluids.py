import pytest

from fakeslurm.syntax.sluids import format_sluid, parse_sluid


def test_a_sluid_is_thirteen_digits_in_base_32():
    assert format_sluid(33 * 32 + 18) == "s000000000011J"
    assert parse_sluid("s000000000011j") == 33 * 32 + 18
    assert format_sluid(parse_sluid("s9NDMB18Y3EZ00")) == "s9NDMB18Y3EZ00"


@pytest.mark.parametrize("text", ["", "s", "7", "S9NDMB18Y3EZ00", "s9NDMB18Y3EZ0", "s9NDMB18Y3EZ00_1"])
def test_other_text_is_no_sluid(text):
    assert parse_sluid(text) is None
