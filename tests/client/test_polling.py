import fcntl
import itertools
import os
import subprocess
import sys

import pytest

from fakeslurm.client import Client, calls
from fakeslurm.client.driver import perform
from fakeslurm.client.effects import BookCall, CommandResult, RunCommand
from fakeslurm.client.pacing import BURST
from tests.client.simulated import Simulated


def pauses(made):
    return [later.time - earlier.ended for earlier, later in itertools.pairwise(made)]


def test_the_calls_do_not_grow_with_the_jobs():
    def queries(count):
        slurm = Simulated(nodes=[{"names": "node[1-50]"}])
        for _ in range(count):
            slurm.submit(100)
        assert len(slurm.wait()) == count
        return len(slurm.calls("squeue")) + len(slurm.calls("sacct"))

    assert queries(100) <= queries(1) + 3


def test_long_lists_of_ids_are_cut_into_chunks(monkeypatch):
    monkeypatch.setattr(calls, "QUERY_CHUNK", 4)
    slurm = Simulated()
    for _ in range(10):
        slurm.submit(1)
    assert len(slurm.wait()) == 10
    assert [len(call.asked) for call in slurm.calls("squeue")] == [4, 4, 2]


def test_the_interval_grows_from_the_floor_to_the_ceiling():
    slurm = Simulated()
    slurm.wait(slurm.submit(300))
    waits = pauses(slurm.calls("squeue"))
    assert min(waits) >= 2
    assert waits[:4] == sorted(waits[:4])
    assert all(15 <= wait <= 18.1 for wait in waits[-8:])
    assert len({round(wait, 2) for wait in waits[-8:]}) > 4  # jitter


def test_failed_calls_are_backed_off_from():
    slurm = Simulated("controller-outage:commands=squeue+scontrol,after=0,duration=5m,delay=0")
    slurm.submit(600)
    slurm.wait()
    waits = pauses([call for call in slurm.calls("squeue") if call.failure])
    assert waits[1] > 1.5 * waits[0]
    assert all(30 <= wait <= 36.2 for wait in waits[-4:])


def test_a_call_that_never_ends_is_killed():
    slurm = Simulated("slow-command:commands=squeue,delay=forever,times=1")
    assert slurm.wait(slurm.submit())[0].ok
    first = slurm.calls("squeue")[0]
    assert (first.status, first.ended - first.time) == (None, pytest.approx(60))


def test_a_cluster_slower_than_the_time_limit_is_still_heard():
    slurm = Simulated("slow-command:delay=100,commands=squeue+sacct+scontrol")
    assert slurm.wait(slurm.submit())[0].ok


def test_listing_looks_up_each_user_once():
    slurm = Simulated(background={"users": 20, "jobs": 200})
    jobs = slurm.do(slurm.core.list_jobs(60))
    owners = {job.user for job in jobs}
    assert len(jobs) > 5 * len(owners) > 25
    assert sum(call.lookups for call in slurm.calls()) == len(owners)


def test_processes_share_one_budget(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    hourly = BookCall("controller", 1 / 3600)
    program = (
        f"from fakeslurm.client.driver import *\nfor _ in range({BURST}): assert not perform({hourly!r})"
    )
    subprocess.run([sys.executable, "-c", program], env={"TMPDIR": str(tmp_path)}, check=True)
    assert perform(hourly) > 3000
    assert perform(BookCall("accounting", 1 / 3600)) == 0


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
def test_a_budget_that_another_user_has_planted_and_locked_holds_nobody_up(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with open(tmp_path / "slurm-call-budget-0-controller", "wb") as planted:
        os.fchown(planted.fileno(), 65534, 65534)
        fcntl.flock(planted, fcntl.LOCK_EX)
        assert perform(BookCall("controller", 4)) == 0.25


def test_a_real_process_is_killed_at_its_time_limit():
    assert perform(
        RunCommand((sys.executable, "-c", "import signal; signal.pause()"), 0.01, {})
    ) == CommandResult(None)


@pytest.mark.parametrize("value", [0, -1, float("nan"), float("inf")])
def test_a_bad_setting_is_named(value):
    with pytest.raises(ValueError, match="min_interval must be a positive number"):
        Client(min_interval=value)


def test_the_client_needs_only_the_standard_library():
    program = "import sys; old = {*sys.modules}; import fakeslurm.client; print(*sys.modules.keys() - old)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    foreign = {name for name in loaded if name.partition(".")[0] not in sys.stdlib_module_names}
    assert {name for name in foreign if not name.startswith(("fakeslurm.client", "_"))} == {"fakeslurm"}
