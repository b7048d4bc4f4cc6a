import subprocess
import sys
from datetime import datetime

import pytest

from fakeslurm.syntax.zones import zone_from_tz

WINTER, SUMMER = 1_768_000_000, 1_783_000_000


@pytest.mark.parametrize(
    "tz",
    [
        None, "", "UTC", "Europe/Amsterdam", ":Asia/Kolkata", "/usr/share/zoneinfo/Asia/Tokyo", "EST5EDT",
        "JST-9", "UTC+3", "<+0545>-5:45", "CET-1CEST,M3.5.0,M10.5.0/3", "AAA3BBB", "No/Where", "Europe",
        "zone.tab", "\udcff",
    ],
)  # fmt: skip
def test_offsets_agree_with_libc(tz):
    program = f"import time; print(*(time.localtime(t).tm_gmtoff for t in {WINTER, SUMMER}))"
    env = {} if tz is None else {"TZ": tz}
    by_libc = subprocess.check_output([sys.executable, "-IS", "-c", program], env=env).split()
    ours = [datetime.fromtimestamp(t, zone_from_tz(tz)).utcoffset().total_seconds() for t in (WINTER, SUMMER)]
    assert ours == [int(offset) for offset in by_libc]
