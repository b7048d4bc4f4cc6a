"""The preloaded library under AddressSanitizer and UndefinedBehaviorSanitizer.

The launcher's contract is run under them too.
"""

import os
import sys

import pytest

from tests.live.clocks.test_ways_of_waiting import PAYLOAD, assert_each_takes
from tests.live.isolation.test_escapes import ESCAPES
from tests.live.jobs.test_node_names import RESOLVE
from tests.shell import needs_native, on_cluster, output

pytestmark = [needs_native, pytest.mark.slow, pytest.mark.usefixtures("work")]


@pytest.fixture(autouse=True)
def _under_the_sanitizers(sanitized, work, monkeypatch):
    for name in "fakeslurm", "scenarios":
        (work / name).symlink_to(sanitized / name)  # which `python -m` finds first
    with monkeypatch.context() as patch:
        patch.setenv("ASAN_OPTIONS", f"detect_leaks=0:log_path={work}/complaint")
        patch.setenv("UBSAN_OPTIONS", f"log_path={work}/complaint")
        patch.setenv("LD_PRELOAD", output("cc", "-print-file-name=libasan.so").strip())
        assert "__ubsan" in on_cluster('grep -aom1 __ubsan "${LD_PRELOAD##*:}"').stdout
        yield
    assert not [path.read_text() for path in work.glob("complaint*")]


def test_waits_and_timers():
    plain = {**os.environ, "LD_PRELOAD": ""}
    output("cc", "-O2", "-o", "waits", PAYLOAD / "waits.c", "-pthread", "-lrt", env=plain)
    assert_each_takes(3600, "./waits")


def test_programs_files_and_jobs():
    assert_each_takes(3600, "bash", PAYLOAD / "waits.sh")


def test_escapes_and_node_names(decoys, work):
    (work / "elsewhere").symlink_to(decoys.parent)
    (work / "resolve.py").write_text(RESOLVE)
    lines = on_cluster(f"{ESCAPES}\nsrun '{sys.executable}' -IS resolve.py node2").stdout.splitlines()
    assert lines == ["slurm 24.11.5"] * 11 + ["127.0.0.1 127.0.0.1 node2"]
