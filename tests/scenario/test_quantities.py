import datetime
import math

import pytest

from fakeslurm.scenario import ScenarioError
from fakeslurm.scenario.quantities import parse_duration, parse_size


@pytest.mark.parametrize(
    ("seconds", "spellings"),
    [
        (90, [90, 90.0, "90", " 90 s ", "90S", "90\u00a0sec", "1.5m", "1,5 min", "1m30s", "0:01:30"]),
        (90, ["1 minute and 30 seconds", "1min, 30secs", "9e1", datetime.timedelta(seconds=90)]),
        (5400, ["1h30m", "1h 30m", "1.5 Hours", "01:30:00", "5,400.0s", "5 400 s", datetime.time(1, 30)]),
        (129600, ["1-12:00:00", "1-12:00", "1d12h", "36h", "1.5 days", "129_600"]),
        (0.002, ["2ms", "2 milliseconds", ".002", "2000us", "2000\u00b5s", "0,002s"]),
        (0, [0, "0", "0s", "-0"]),
        (math.inf, ["forever", "UNLIMITED", "infinite", math.inf]),
    ],
)
def test_durations(seconds, spellings):
    assert [parse_duration(spelling) for spelling in spellings] == pytest.approx([seconds] * len(spellings))


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("10:00", "ambiguous"),
        ("1-12", 'ambiguous: for days and hours, write "1d12h"'),
        ("1,500s", "ambiguous: write 1500 or 1.500"),
        ("1h30", "ambiguous: its last number has no unit"),
        ("-5s", "negative"),
        (-1, "negative"),
        ("1e30h", "more than 100 years"),
        (10**400, "more than 100 years"),
        *((value, "not a duration") for value in ("", "s", "soon", "5 months", "nan", math.nan, True, [1])),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_no_duration_says_why(value, cause):
    with pytest.raises(ScenarioError, match=cause):
        parse_duration(value)


@pytest.mark.parametrize(
    ("megabytes", "spellings"),
    [
        (8000, [8000, "8000", "8000M", "8000 mb", "8,000 MB", "8 000 MiB", "8000 megabytes"]),
        (1536, ["1.5G", "1,5 GB", "1.5GiB", "1.5 gigabytes", "1572864k"]),
        (2**20, ["1T"]),
        (1, ["1K"]),
    ],
)
def test_sizes(megabytes, spellings):
    assert {parse_size(spelling) for spelling in spellings} == {megabytes}


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("1,500G", "ambiguous"),
        ("8.000M", "ambiguous"),
        ("8Q", "not a size"),
        ("-1", "not a size"),
        (True, "not a size"),
    ],
)
def test_what_is_no_size_says_why(value, cause):
    with pytest.raises(ScenarioError, match=cause):
        parse_size(value)
