"""The client on subprocesses and the wall clock. Every test runs on the fake and on real Slurm."""

import getpass
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from fakeslurm.client import Client, Job, SubmitError
from tests.shell import PATIENCE, until

QUICK = {"min_interval": 0.1, "max_interval": 0.5, "calls_per_second": 1000}
FOREVER = "#!/bin/sh\ntouch started\nexec sleep 600\n"
UNTIL_TOLD = "#!/bin/sh\ntouch started\nuntil [ -e go ]; do sleep 0.1; done\nexit 4\n"


@pytest.fixture
def client(slurm):
    with Client(env=slurm.env, **QUICK) as client:
        yield client


def ends(outcomes):
    return [(outcome.id, outcome.state, outcome.exit_code, outcome.signal) for outcome in outcomes]


def test_success(client):
    Path("job.sh").write_text('#!/bin/sh\n#SBATCH -J greet -o %x-%4j.log\necho "hello $1"\n')
    job = client.submit("job.sh", "two words")
    [outcome] = client.wait(job, timeout=PATIENCE)
    assert ends([outcome]) == [(job.id, "COMPLETED", 0, None)]
    assert (outcome.ok, outcome.failed, outcome.job, outcome.attempts) == (True, False, job, (job.id,))
    assert client.output(outcome) == "hello two words\n"
    assert client.poll() == {job.id: "COMPLETED"}


def test_failure(client):
    bodies = ['exit "$1"', "exit 137", "kill -9 $$"]
    jobs = [client.submit(f"#!/bin/sh\n{body}\n", "3") for body in bodies]
    outcomes = client.wait(*jobs, timeout=PATIENCE)
    assert [end[1:] for end in ends(outcomes)] == [
        ("FAILED", 3, None),
        ("FAILED", 137, None),
        ("FAILED", None, 9),
    ]
    assert [client.diagnose(outcome).cause for outcome in outcomes] == ["script"] * 3


def test_array(client):
    job = client.submit(
        "#!/bin/sh\necho task $SLURM_ARRAY_TASK_ID\nexit $SLURM_ARRAY_TASK_ID\n", array=[0, 2, 3]
    )
    outcomes = client.wait(job, timeout=PATIENCE)
    assert ends(outcomes) == [
        (f"{job}_0", "COMPLETED", 0, None),
        (f"{job}_2", "FAILED", 2, None),
        (f"{job}_3", "FAILED", 3, None),
    ]
    assert client.output(outcomes[1]) == "task 2\n"


def test_cancel(client):
    running = client.submit(FOREVER)
    waiting = client.submit(FOREVER, options=["--hold"])
    until(Path("started").exists)
    client.cancel()
    assert ends(client.wait(running, waiting, timeout=PATIENCE)) == [
        (running.id, "CANCELLED", None, 15),
        (waiting.id, "CANCELLED", None, None),
    ]


def test_cancel_of_a_waiting_task_that_leaves_no_row(client, slurm):
    job = client.submit(FOREVER, array="0-3", options=["--hold"])
    client.cancel(job.task(1))
    slurm.run("scancel", f"{job}_2")
    assert ends(client.wait(job.task(1), job.task(2), timeout=PATIENCE)) == [
        (f"{job}_1", "CANCELLED", None, None),
        (f"{job}_2", "CANCELLED", None, None),
    ]
    assert client.poll()[f"{job}_3"] == "PENDING"
    client.cancel(job)
    assert [outcome.state for outcome in client.wait(job, timeout=PATIENCE)] == ["CANCELLED"] * 4


def test_requeue(client, slurm):
    job = client.submit('#!/bin/sh\n[ -n "$SLURM_RESTART_COUNT" ] && exit 5\ntouch started\nexec sleep 600\n')
    until(lambda: Path("started").exists() and client.poll() == {job.id: "RUNNING"})
    slurm.run("scontrol", "requeue", job.id)
    until(lambda: client.poll() == {job.id: "PENDING"})
    # Slurm makes a requeued job wait two minutes, and refuses to run it within the second of its requeue.
    slurm.run("scontrol", "update", f"JobId={job}", "StartTime=now+2")
    assert ends(client.wait(job, timeout=3 * PATIENCE)) == [(job.id, "FAILED", 5, None)]


def test_accounting_stopped_and_started_mid_run(client, slurm):
    long = client.submit(UNTIL_TOLD)
    until(Path("started").exists)
    with slurm.accounting_down():
        short = client.submit("#!/bin/sh\nexit 3\n")
        assert ends(client.wait(short, timeout=PATIENCE)) == [(short.id, "FAILED", 3, None)]
        assert subprocess.run(["sacct"], env=slurm.env, capture_output=True).returncode == 1
    Path("go").touch()
    assert ends(client.wait(long, timeout=PATIENCE)) == [(long.id, "FAILED", 4, None)]
    until(lambda: slurm.run("sacct", "-nXPo", "State", "-j", long.id) == "FAILED\n")


def test_accounting_alone_is_enough(slurm, tmp_path):
    """What accounting says of each kind of end is read as the controller's word would be."""
    for command in ("squeue", "scontrol"):
        stand_in = tmp_path / command
        stand_in.write_text("#!/bin/sh\necho 'slurm_load_jobs error: Invalid job id specified' >&2\nexit 1\n")
        stand_in.chmod(0o755)
    with Client(env=slurm.env | {"PATH": f"{tmp_path}:{slurm.env['PATH']}"}, **QUICK) as client:
        array = client.submit("#!/bin/sh\nexit $SLURM_ARRAY_TASK_ID\n", array="0-1", options=["-J", "a|b\nc"])
        outcomes = client.wait(array, timeout=PATIENCE)
    assert ends(outcomes) == [(f"{array}_0", "COMPLETED", 0, None), (f"{array}_1", "FAILED", 1, None)]
    assert all(outcome.elapsed is not None for outcome in outcomes)


def test_users_settings_and_odd_names_change_nothing(slurm):
    settings = {
        "SQUEUE_FORMAT": "%j",
        "SQUEUE_PARTITION": "debug",
        "SQUEUE_STATES": "PENDING",
        "SACCT_FORMAT": "JobName",
        "SLURM_TIME_FORMAT": "relative",
        "SCANCEL_PARTITION": "debug",
    }
    name = "1|1|N/A|COMPLETED\nJobId=1 "
    script = '#!/bin/sh\n#SBATCH --comment="project 7"\nprintf %s "$SQUEUE_FORMAT $SLURM_JOB_NAME"\nexit 2\n'
    with Client(env=slurm.env | settings, **QUICK) as client:
        job = client.submit(script, options=["--job-name", name])
        held = client.submit(FOREVER, options=["-H", "-J", name])
        [outcome] = client.wait(job, timeout=PATIENCE)
        assert outcome.exit_code == 2
        assert client.output(outcome) == f"%j {name}"
        listed = {each.id: (each.user, each.state, each.name) for each in client.list_jobs()}
    assert listed[held.id] == (getpass.getuser(), "PENDING", name)
    assert slurm.run("squeue", "-h", "-t", "all", "-o", "%k", "-j", job.id) == f"project 7 {job.tag}\n"
    assert slurm.state(held) == "CANCELLED"


def test_a_lost_reply_makes_one_job(slurm, tmp_path):
    sbatch = subprocess.check_output(["sh", "-c", "command -v sbatch"], env=slurm.env, text=True).strip()
    timeout = "sbatch: error: Batch job submission failed: Socket timed out on send/recv operation"
    (tmp_path / "sbatch").write_text(f"#!/bin/sh\n'{sbatch}' \"$@\" >>made\necho '{timeout}' >&2\nexit 1\n")
    (tmp_path / "sbatch").chmod(0o755)
    with Client(env=slurm.env | {"PATH": f"{tmp_path}:{slurm.env['PATH']}"}, **QUICK) as client:
        job = client.submit("#!/bin/sh\n", timeout=PATIENCE)
        assert client.wait(job, timeout=PATIENCE)[0].ok
    assert Path("made").read_text() == f"{job.id}\n"


def test_refusal_is_raised_in_slurms_words(client):
    with pytest.raises(SubmitError, match="Invalid partition name specified"):
        client.submit(FOREVER, options=["--partition=nowhere"])


def test_detach_and_attach(client, slurm):
    with Client(env=slurm.env, **QUICK) as first:
        array, single = first.submit(UNTIL_TOLD, array="1-2"), first.submit(UNTIL_TOLD)
        first.detach()
    client.attach(array.id)
    client.attach(Job(single.id, single.tag))
    with pytest.raises(TimeoutError, match=single.id):
        client.wait(timeout=0.2)
    Path("go").touch()
    assert ends(client.wait(timeout=PATIENCE)) == [
        (name, "FAILED", 4, None) for name in (f"{array}_1", f"{array}_2", single.id)
    ]


def test_an_exception_cancels_submitted_jobs_and_spares_attached_ones(client, slurm):
    other = client.submit(FOREVER, options=["--hold"])
    with pytest.raises(ZeroDivisionError), Client(env=slurm.env, **QUICK) as failing:
        job = failing.submit(FOREVER, options=["--hold"])
        failing.attach(other)
        raise ZeroDivisionError
    assert (slurm.state(job), slurm.state(other)) == ("CANCELLED", "PENDING")


@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, 143), (signal.SIGINT, -signal.SIGINT)])
def test_a_signal_cancels_the_jobs(slurm, number, status):
    program = f"""
import signal
from fakeslurm.client import Client
signal.signal(signal.SIGINT, signal.default_int_handler)
with Client(**{QUICK}) as client:
    print(client.submit({FOREVER!r}), flush=True)
    client.wait()
"""
    env = slurm.env | {"PYTHONPATH": os.fspath(Path(__file__).parents[2])}
    with subprocess.Popen(
        [sys.executable, "-c", program], env=env, stdout=subprocess.PIPE, text=True
    ) as process:
        job = process.stdout.readline().strip()
        until(Path("started").exists)
        process.send_signal(number)
        assert process.wait(PATIENCE) == status
    until(lambda: slurm.state(job) == "CANCELLED")


def test_a_step_that_the_script_kills_is_not_resubmitted(client):
    waits = "sh -c 'touch $0; exec sleep 600'"
    bodies = [
        "srun -n2 -K sh -c '[ $SLURM_PROCID = 0 ] && exit 3; exec sleep 600'",
        f"srun {waits} started & until [ -e started ]; do sleep 0.1; done; kill $!; wait $!",
    ]
    jobs = [client.submit(f"#!/bin/sh\n{body}\n", options=["-n2"], retries=1) for body in bodies]
    outcomes = client.wait(*jobs, timeout=2 * PATIENCE)
    assert [(o.state, len(o.attempts), client.diagnose(o).cause) for o in outcomes] == [
        ("FAILED", 1, "script")
    ] * 2


def test_output_is_found_however_it_is_named(slurm):
    directives = ["#SBATCH -o %b-%r-%S-%N-%u", "#PBS -o pbs-%j", "#SBATCH -a 13 -o a-%b-%3a"]
    with Client(env=slurm.env | {"USER": "someone", "SLURM_CLUSTERS": "fake"}, **QUICK) as client:
        jobs = [client.submit(f"#!/bin/sh\n{directive}\necho hello\n") for directive in directives]
        outcomes = client.wait(*jobs, timeout=PATIENCE)
        assert [client.output(outcome, timeout=0) for outcome in outcomes] == ["hello\n"] * 3
