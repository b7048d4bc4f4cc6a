"""A job from end to end, and the three faults that fakeslurm is best known for."""

import re

import pytest

from tests.shell import on_cluster

pytestmark = pytest.mark.usefixtures("work")


def test_a_job_really_runs(work):
    result = on_cluster("""
        sbatch --parsable --wait --wrap 'echo hello; exit 3'; echo "exit $?"
        sacct -nXP -j 1 -o state,exitcode
    """)
    assert (result.stdout, result.stderr) == ("1\nexit 3\nFAILED|3:0\n", "")
    assert (work / "slurm-1.out").read_text() == "hello\n"


def test_sacct_lags_behind_squeue():
    script = """
        sbatch -Q --wrap 'exit 9' >/dev/null; eventually left_queue 1
        for _ in 1 2 3; do sacct -nXP -j 1 -o state,end,exitcode; done
    """
    *stale, final = on_cluster(script, "--fault", "accounting-lag:events=end,stale_reads=2").stdout.split()
    assert stale == ["RUNNING|Unknown|0:0"] * 2
    assert re.fullmatch(r"FAILED\|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\|9:0", final)


def test_polling_uses_up_the_ports_until_they_return():
    script = """
        for _ in 1 2 3 4; do sacct -n; echo "sacct $?"; done
        squeue -h; echo "squeue $?"
        fakeslurm advance 3s
        sacct -n; echo "sacct $?"
    """
    options = (
        "--clock",
        "manual",
        "--slurm-version",
        "22.05",
        "--fault",
        "port-exhaustion:ports=3,time_wait=3s",
    )
    result = on_cluster(script, *options)
    assert result.stdout.splitlines() == [*["sacct 0"] * 3, "sacct 1", "squeue 0", "sacct 0"]
    assert result.stderr.splitlines() == [
        "sacct: error: slurm_persist_conn_open_without_init: failed to open persistent connection to "
        "host:localhost:6819: Cannot assign requested address",
        "sacct: error: Sending PersistInit msg: Cannot assign requested address",
        "sacct: error: Problem talking to the database: Cannot assign requested address",
    ]


def test_ports_return_by_the_wall_clock():
    script = "eventually eval '! sacct'; eventually sacct; echo back"
    assert on_cluster(script, "--fault", "port-exhaustion:ports=1,time_wait=2s").stdout == "back\n"


def test_slurmstepd_complains_about_a_healthy_job(work):
    script = "sbatch --wait --wrap true >/dev/null; sacct -nXP -o state,exitcode"
    assert on_cluster(script, "--fault", "stepd-noise").stdout == "COMPLETED|0:0\n"
    line = r"slurmstepd: error: _is_a_lwp: open\(\) /proc/\d+/status failed: No such file or directory\n"
    assert re.match(line, (work / "slurm-1.out").read_text())
