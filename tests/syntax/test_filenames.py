"""Listed values are the files that Slurm 22.05.8 and 24.11.5 made."""

import pytest

from fakeslurm.syntax.filenames import expand_pattern


@pytest.mark.parametrize(
    ("pattern", "name"),
    {
        "slurm-%j.out": "slurm-7.out", "%4j": "0007", "%04j": "0007", "%12j": "0000000007", "%8x": "%j",
        "%4J": "0007.0", "%%j": "%j", "%%%j": "%7", "%z%j": "%z7", "%12z": "2z", "a%": "a%", "a%4": "a4",
        "%4%j": "47", "%-4j": "%-4j", "a\\%j%j": "a%j%j", "a\\\\b%j": "a\\b%j", "a\\": "a",
    }.items(),
)  # fmt: skip
def test_pattern(pattern, name):
    assert expand_pattern(pattern, {"j": 7, "J": "7.0", "x": "%j"}) == name
