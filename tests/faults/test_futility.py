"""A fault that can never fire is refused when it is typed, and named when a file has it."""

import pytest

from fakeslurm import Cluster
from fakeslurm.faults import KINDS
from fakeslurm.scenario import library
from tests.shell import fakeslurm

TRIGGERS = ["times=0", "probability=0", "duration=0", "after=forever"]
TIMED = ["job-crash", "node-failure", "out-of-memory", "preemption", "prolog-failure"]
DELAYS = ["accounting-lag", "odd-state", "slow-command", "slow-completing", "stale-id"]


@pytest.mark.parametrize(
    "fault",
    [
        *(f"{kind}:{trigger}" for kind in KINDS for trigger in TRIGGERS),
        *(f"{kind}:at=forever" for kind in TIMED),
        *(f"{kind}:delay=0" for kind in DELAYS),
        "accounting-outage:mode=empty,commands=sacctmgr",
        "accounting-lag:stale_reads=0",
        "port-exhaustion:time_wait=0",
        "odd-state:state=R",
        "controller-outage:commands=sinfo+sshare,job_name=a*",
        "accounting-outage:commands=sacctmgr,job_name=a*",
    ],
)
def test_it_is_refused(fault):
    with pytest.raises(ValueError, match="can never fire"):
        Cluster(faults=[fault])


@pytest.mark.parametrize(
    "fault",
    ["accounting-lag", "accounting-outage", "port-exhaustion", "stale-id", "slow-command:commands=sacct"],
)
def test_accounting_cannot_fail_where_there_is_none(fault):
    Cluster(faults=[fault])
    with pytest.raises(ValueError, match="has no accounting"):
        Cluster("no-accounting", faults=[fault])


def test_injecting_one_is_refused_too():
    with Cluster("no-accounting") as cluster, pytest.raises(ValueError, match="has no accounting"):
        cluster.inject("accounting-lag")


def test_a_file_with_one_still_opens_with_a_warning(tmp_path):
    (tmp_path / "s.toml").write_text('faults = ["accounting-outage:mode=empty,commands=sacctmgr"]')
    result = fakeslurm("replay", tmp_path / "s.toml")
    assert result.returncode == 0
    assert "faults[0] (accounting-outage) can never fire: mode=empty" in result.stderr
    with pytest.warns(UserWarning, match="can never fire"):
        Cluster(tmp_path / "s.toml")


def test_the_library_has_none():
    assert [warning for scenario in library() for warning in scenario.futile_faults()] == []
