import pytest

from fakeslurm.syntax.gres import parse_gres


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("gpu", [("gpu", None, 1)]),
        ("gpu:a100", [("gpu", "a100", 1)]),
        ("gres/gpu:a100=2,gres:disk:2k", [("gpu", "a100", 2), ("disk", None, 2048)]),
        ("gpu:1g.5gb:3", [("gpu", "1g.5gb", 3)]),
    ],
)
def test_the_count_is_last_and_may_be_left_out(text, expected):
    assert parse_gres(text) == expected


@pytest.mark.parametrize("text", ["gpu:", ":2", "gpu:a:b", "gpu::2"])
def test_missing_and_surplus_parts_are_refused(text):
    with pytest.raises(ValueError, match="generic resource"):
        parse_gres(text)
