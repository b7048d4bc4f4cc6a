"""A cluster on the virtual clock: its lengths, its records, and how a run ends."""

import json
import os
import signal
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import psutil
import pytest

from fakeslurm import Cluster
from fakeslurm.journal.records import LONGEST_IDLE
from tests.shell import (
    FAKESLURM,
    PATIENCE,
    copy_of_checkout,
    fakeslurm,
    first_line,
    is_alive,
    needs_native,
    on_cluster,
    output,
    until,
)

pytestmark = [needs_native, pytest.mark.usefixtures("work")]
VIRTUAL = ("--clock", "virtual")
SLACK = 20  # seconds, for starting processes on a busy machine
SUBMIT = "id=$(sbatch --parsable --wrap 'sleep 8')"
POLL = f"{SUBMIT}; until sacct -nXj $id -o state | grep -q COMPLETED; do sleep 30; done"


def virtually(script, *options):
    result = on_cluster(script, *VIRTUAL, *options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout.splitlines()


def verdicts(*arguments, **how):
    result = fakeslurm("check", "--json", *arguments, **how)
    found = [
        (each["verdict"], *(f["kind"] for f in each["findings"]))
        for each in json.loads(result.stdout)["results"]
    ]
    return found, result.stderr


def test_the_client_the_job_sacct_files_and_the_journal_agree(work):
    client, job, sacct, file = virtually(
        """sleep 2d; sbatch -QW --wrap 'sleep 1d; date +%s'; date +%s; cat slurm-1.out
        SLURM_TIME_FORMAT=%s sacct -nXPj 1 -o end; stat -c %Y slurm-1.out""",
        "--journal",
        "journal",
    )
    header, *records = map(json.loads, Path("journal").read_text().splitlines())
    [ended] = [
        each["time"] for each in records if each.get("state") == "COMPLETED" and each["type"] == "changed"
    ]
    for moment in client, job, sacct, file, ended:
        assert (
            0 <= int(moment) - int(header["time"]) - 3 * 86400 < SLACK + 32
        )  # sbatch --wait looks now and then
    assert (
        work / "slurm-1.out"
    ).stat().st_mtime <= datetime.now().timestamp()  # on disk, it has its true time


def test_a_warning_a_limit_kill_wait_and_a_requeue_take_their_true_lengths():
    Path("job").write_text("""#!/bin/bash
        ((SLURM_RESTART_COUNT)) && exec date +%s
        for each in USR1 TERM; do trap "date +%s" $each; done
        date +%s
        while :; do sleep 1d & wait; done""")
    lines = virtually("""
        sbatch -QW -t 8:00:00 --signal B:USR1@600 --open-mode append -o log job
        while [[ $(squeue -h) ]]; do sleep 1; done; date +%s >>log
        scontrol requeue 1; sleep 1h; grep -x '[0-9]*' log""")
    start, *rest = map(int, lines)
    expected = [8 * 3600 - 600, 8 * 3600, 8 * 3600 + 30, 8 * 3600 + 30 + 121]
    assert [moment - start for moment in rest] == pytest.approx(expected, abs=SLACK)


def test_a_fault_takes_its_true_length():
    [seconds] = virtually(f"{POLL}; echo $SECONDS", "--fault", "accounting-lag:events=end,delay=1h")
    assert 3600 < int(seconds) < 3600 + 38 + SLACK


def test_advance_sleeps():
    assert 7200 <= int(*virtually("fakeslurm advance 2h; echo $SECONDS")) < 7200 + SLACK


def test_the_users_own_library_stays():
    script = (
        "echo $LD_PRELOAD; grep -c libutil /proc/self/maps; sbatch -QW --wrap 'sleep 1d; echo $LD_PRELOAD'"
    )
    result = on_cluster(
        f"{script}; cat slurm-1.out", *VIRTUAL, env={**os.environ, "LD_PRELOAD": "libutil.so.1"}
    )
    in_client, mappings, in_job = result.stdout.splitlines()
    assert (in_client.startswith("libutil.so.1:"), int(mappings) > 0, in_job) == (True, True, in_client)


@pytest.mark.parametrize(("wait", "skipped"), [("sleep infinity", 0), ("sbatch -QWH --wrap true", 13 * 3600)])
def test_a_run_in_which_all_wait_for_ever_rests(wait, skipped):
    argv = [*FAKESLURM, "run", *VIRTUAL, "--journal", "journal", "--", "sh", "-c", f"echo >on; {wait}"]
    with subprocess.Popen(argv) as process:
        first_line("on")
        server = psutil.Process(process.pid)

        def wakings():
            tasks = Path(f"/proc/{server.pid}/task").iterdir()
            return sum(
                int((task / "status").read_text().split("\nvoluntary_ctxt_switches:")[1].split()[0])
                for task in tasks
            )

        counts = [wakings()]
        until(
            lambda: counts.append(wakings()) or counts[-1] == counts[-2]
        )  # it sleeps through one of our polls
        process.terminate()
    times = [json.loads(line)["time"] for line in Path("journal").read_text().splitlines()]
    assert times[-1] - times[0] < skipped + PATIENCE


def test_when_the_server_dies_a_sleeper_has_only_its_rest_to_sleep():
    script = (
        "(setsid sh -c 'echo $$ >pid; sleep 86405; date >woke' &); sleep 1d; echo >on; while :; do :; done"
    )
    with subprocess.Popen([*FAKESLURM, "run", *VIRTUAL, "--", "sh", "-c", script]) as process:
        first_line("on")
        process.send_signal(signal.SIGKILL)
    first_line("woke")
    until(lambda: not is_alive(first_line("pid")))


def test_check_skips_the_waits():
    assert verdicts("-s", "healthy", "--", "bash", "-c", f"sleep 1d; {POLL}")[0] == [("pass",)]


@pytest.mark.parametrize(
    "hang",
    [pytest.param("while :; do squeue; sleep 120; done", marks=pytest.mark.slow), "sleep infinity"],
    ids=["polling", "deadlock"],
)
def test_a_client_that_will_never_end_is_not_waited_for(hang):
    [[verdict, *kinds]], _ = verdicts(*VIRTUAL, "-s", "healthy", "--", "bash", "-c", f"{SUBMIT}; {hang}")
    assert (verdict, "client-timeout" in kinds) == ("fail", True)


@pytest.mark.slow
def test_a_fast_timer_beside_a_socket_does_not_keep_the_clock_from_long_strides():
    program = """
import select, socket, threading
server = socket.create_server(("127.0.0.1", 0))
ends = socket.create_connection(server.getsockname()), server.accept()[0]
def tick():
    while True:
        select.select(ends, [], [], 0.004)
threading.Thread(target=tick).start()
"""
    script = 'sbatch -QW --wrap :; "$0" -c "$1"'
    arguments = *VIRTUAL, "--timeout", f"{4 * PATIENCE}s", "-s", "healthy", "--", "sh", "-c", script
    checked = fakeslurm("check", "--json", *arguments, sys.executable, program, timeout=5 * PATIENCE)
    (result,) = json.loads(checked.stdout)["results"]
    assert (result["verdict"], result["load"]["duration"] > LONGEST_IDLE) == ("fail", True)


def test_a_client_is_not_given_up_while_its_job_has_days_to_run():
    script = POLL.replace("sleep 8", "sleep 3d").replace("sleep 30", "sleep 3h")
    assert verdicts(*VIRTUAL, "-s", "healthy", "--", "bash", "-c", script)[0] == [("pass",)]


def test_check_falls_back_if_only_the_wall_clock_suits_the_client():
    script = "sbatch -QW --wrap : && [[ ! -e $FAKESLURM_CLUSTER/clock ]]"
    found, said = verdicts("-s", "healthy", "--", "bash", "-c", script)
    assert (found, "as with --clock real" in said) == ([("pass",)], True)
    assert verdicts(*VIRTUAL, "-s", "healthy", "--", "bash", "-c", script)[0][0][0] == "fail"


def test_a_client_that_fails_on_both_clocks_stays_on_the_virtual_one():
    found, said = verdicts("-s", "healthy", "--", "sh", "-c", "sbatch -QW --wrap :; false")
    assert (found, "as with --clock real" in said) == ([("fail", "client-failed")], False)


def test_pytest_its_workers_and_their_clusters_share_the_clock():
    Path("test_long.py").write_text("""
import subprocess, time, pytest

CLOCKS = [pytest.param(c, marks=pytest.mark.fake_slurm(clock=c)) for c in ("real", "virtual")]

@pytest.mark.parametrize("clock", CLOCKS)
def test_two_hours(fake_slurm, clock):
    start = time.time()
    subprocess.run(["sbatch", "-t", "120", "--export=NONE", "--wrap", "sleep 2d"], check=True)
    fake_slurm.advance("1h")
    assert fake_slurm.jobs()[0].state == "RUNNING"
    while subprocess.check_output(["squeue", "-h"]):
        time.sleep(600)
    assert fake_slurm.command("sacct", "-nXPo", "state,elapsed").stdout == "TIMEOUT|02:00:00\\n"
    assert 7200 <= time.time() - start < 7200 + 700
""")
    report = output(*FAKESLURM, "run", *VIRTUAL, "--", sys.executable, "-m", "pytest", "-n2", "-q")
    assert "2 passed" in report


def test_elsewhere_it_says_how_to_get_a_virtual_clock():
    advice = "`fakeslurm run --clock virtual -- pytest`"
    with pytest.raises(ValueError, match=advice):
        Cluster(clock="virtual")
    started = fakeslurm("start", *VIRTUAL)
    assert (started.returncode, advice in started.stderr) == (2, True)


def test_without_the_c_part_it_says_what_to_install(work):
    copy_of_checkout(".", "fakeslurm", "scenarios", without=["built"])
    refused = fakeslurm("run", *VIRTUAL, "--", "true")
    assert (refused.returncode, "install a C compiler" in refused.stderr) == (2, True)
    found, said = verdicts("-s", "healthy", "--", "sbatch", "-W", "--wrap", ":")
    assert (found, "Using the wall clock" in said) == ([("pass",)], True)


@pytest.mark.parametrize("tidying", ["true", "scancel 1"])
def test_a_client_that_never_polls_is_not_blamed_when_a_fault_waits_for_its_poll(tidying):
    script = f"sbatch --wrap 'touch done'; sleep 40; [ -e done ] || {{ {tidying}; exit 1; }}"
    [[verdict, *_]], _ = verdicts(*VIRTUAL, "-s", "squeue-gap", "--", "sh", "-c", script)
    assert verdict == "inconclusive"
