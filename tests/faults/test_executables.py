"""Each kind as a client meets it: real processes, through the commands on PATH.

Every check also runs without its fault, where it must fail.
"""

import re
import subprocess

import pytest

import fakeslurm
from fakeslurm.faults import KINDS_WITHOUT_REST
from tests.shell import run, until

SCENARIO = """
[[outcomes]]
job_name = "minute"
runtime = "1m"

[[outcomes]]
job_name = "bad"
runtime = "1m"
exit_code = 9
"""
TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d"
TIMED_OUT = "Socket timed out on send/recv operation"
SUBMITTED = ("Submitted batch job 1\n", "", 0)
CHECKS = []


class Shell:
    def __init__(self, cluster, folder):
        self.cluster = cluster
        self.folder = folder
        self.log = folder / "slurm-1.out"

    def __call__(self, line):
        done = run("sh", "-c", line, env=self.cluster.env, cwd=self.folder)
        return done.stdout, done.stderr, done.returncode

    def prints(self, line, stdout):
        assert self(line) == (stdout, "", 0)

    def submit(self, name="minute"):
        assert self(f"sbatch -J {name} --wrap true") == SUBMITTED

    def truth(self):
        return [(job.state, job.exit_code, job.signal) for job in self.cluster.jobs()]

    def blocked_for(self):
        return round(self.cluster.calls()[-1].duration)


def check(fault, version="24.11"):
    def register(function):
        CHECKS.append(pytest.param(function, fault, version, id=fault))
        return function

    return register


def run_check(function, faults, version, folder):
    (folder / "scenario.toml").write_text(SCENARIO)
    with fakeslurm.Cluster(
        folder / "scenario.toml", faults, clock="manual", slurm_version=version
    ) as cluster:
        function(Shell(cluster, folder))


def database_errors(first, reason):
    lines = first, f"Sending PersistInit msg: {reason}", f"Problem talking to the database: {reason}"
    return "".join(f"sacct: error: {line}\n" for line in lines)


def kill_line(cause=""):
    return rf"slurmstepd: error: \*\*\* JOB 1 ON node1 CANCELLED AT {TIME}{cause} \*\*\*\n"


@check("accounting-lag:events=end,stale_reads=2")
def lag(sh):
    assert sh("sbatch --wait --wrap 'exit 9'") == ("Submitted batch job 1\n", "", 9)
    sh.prints("squeue -h", "")
    assert sh.truth() == [("FAILED", 9, 0)]
    query = "sacct -nXP -j 1 -o state,end,exitcode"
    sh.prints(f"{query}; {query}", "RUNNING|Unknown|0:0\n" * 2)
    assert re.fullmatch(rf"FAILED\|{TIME}\|9:0\n", sh(query)[0])


@check("accounting-outage:duration=2m")
def outage(sh):
    sh.submit()
    first = "_open_persist_conn: failed to open persistent connection to host:localhost:6819"
    assert sh("sacct") == ("", database_errors(f"{first}: Connection refused", "Connection refused"), 1)
    assert sh.truth() == [("RUNNING", 0, 0)]
    sh.cluster.advance("3m")
    sh.prints("sacct -nXP -j 1 -o state", "COMPLETED\n")


@check("port-exhaustion:ports=3,time_wait=3s", "22.05")
def ports(sh):
    sh.submit()
    sh.prints("for i in 1 2 3; do sacct -nXP -j 1 -o state; done", "RUNNING\n" * 3)
    reason = "Cannot assign requested address"
    first = (
        "slurm_persist_conn_open_without_init: failed to open persistent connection to host:localhost:6819"
    )
    assert sh("sacct") == ("", database_errors(f"{first}: {reason}", reason), 1)
    sh.prints("squeue -ho %T", "RUNNING\n")
    assert sh.truth() == [("RUNNING", 0, 0)]
    sh.cluster.advance("3s")
    sh.prints("sacct -nXP -j 1 -o state", "RUNNING\n")


@check("controller-outage:skip=1")
def controller(sh):
    sh.submit()
    reason = "Unable to contact slurm controller (connect failure)"
    assert sh("scancel 1") == ("", f"scancel: error: Kill job error on job id 1: {reason}\n", 8)
    assert sh.blocked_for() == 9
    assert sh.truth() == [("RUNNING", 0, 0)]


@check("lost-reply")
def lost_reply(sh):
    error = f"sbatch: error: Batch job submission failed: {TIMED_OUT}\n"
    assert sh("sbatch -J minute --wrap true") == ("", error, 1)
    sh.prints("squeue -ho '%i %T'", "1 RUNNING\n")
    assert sh.truth() == [("RUNNING", 0, 0)]


@check("slow-command:delay=70s,commands=squeue")
def slow(sh):
    sh.submit()
    sh.prints("squeue -h", "")
    assert sh.blocked_for() == 70
    assert sh.truth() == [("COMPLETED", 0, 0)]


@check("squeue-gap:times=1")
def gap(sh):
    sh.submit()
    sh.prints("squeue -j 1 -o %T", "STATE\n")
    assert sh.truth() == [("RUNNING", 0, 0)]
    sh.prints("squeue -j 1 -o %T", "STATE\nRUNNING\n")


@check('submit-noise:stdout="Hello, you",stderr=mind the gap,cluster_suffix=true')
def noise(sh):
    expected = ("Hello, you\nSubmitted batch job 1 on cluster fake\n", "mind the gap\n", 0)
    assert sh("sbatch -J minute --wrap true") == expected
    assert sh.truth() == [("RUNNING", 0, 0)]


@check("stepd-noise")
def stepd_noise(sh):
    assert sh("sbatch --wait -e err --wrap 'echo hello'") == SUBMITTED
    line = r"slurmstepd: error: _is_a_lwp: open\(\) /proc/\d+/status failed: No such file or directory\n"
    assert re.fullmatch(line, (sh.folder / "err").read_text())
    assert sh.log.read_text() == "hello\n"
    sh.prints("sacct -nXP -j 1 -o state,exitcode", "COMPLETED|0:0\n")
    assert sh.truth() == [("COMPLETED", 0, 0)]


@check("job-crash:at=10s")
def crash(sh):
    sh.submit()
    sh.cluster.advance("10s")
    sh.prints("sacct -nP -j 1 -o state,exitcode", "FAILED|0:9\nCANCELLED|0:9\n")
    assert re.fullmatch(kill_line(), sh.log.read_text())
    assert sh.truth() == [("FAILED", 0, 9)]


@check("node-failure:requeue=false")
def node_failure(sh):
    sh.submit()
    sh.prints("sacct -nP -j 1 -o state,exitcode", "NODE_FAIL|1:0\nCANCELLED|\n")
    sh.prints("sinfo -hn node1 -p batch -o '%T %E'", "down* Not responding\n")
    assert re.fullmatch(kill_line(" DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS"), sh.log.read_text())
    assert sh.truth() == [("NODE_FAIL", 1, 0)]
    sh.cluster.advance("30s")
    sh.prints("sinfo -hn node1 -p batch -o %T", "idle\n")


@check("preemption:requeue=false")
def preemption(sh):
    sh.submit()
    sh.prints("sacct -nP -j 1 -o state,exitcode", "PREEMPTED|0:0\nCANCELLED|0:15\n")
    assert re.fullmatch(kill_line(" DUE TO PREEMPTION"), sh.log.read_text())
    assert sh.truth() == [("PREEMPTED", 0, 0)]


@check("prolog-failure:times=1")
def prolog(sh):
    sh.submit()
    sh.prints("squeue -ho '%T %R'", "PENDING (launch failed requeued held)\n")
    sh.prints("sacct -DnP -j 1 -o state,exitcode", "REQUEUED|0:0\nCANCELLED|\nPENDING|0:0\n")
    assert not sh.log.exists()
    assert sh.truth() == [("PENDING", 0, 0)]
    sh.cluster.advance("4m")
    assert sh.truth() == [("COMPLETED", 0, 0)]


@check("out-of-memory:kill=false")
def memory(sh):
    stdout, stderr, status = sh("sbatch --wait -e err --wrap 'echo finished'")
    assert (stdout, stderr, status) == ("Submitted batch job 1\n", "", 1)
    sh.prints("sacct -nP -j 1 -o state,exitcode", "OUT_OF_MEMORY|0:125\n" * 2)
    assert sh.log.read_text() == "finished\n"
    assert (sh.folder / "err").read_text() == (
        "slurmstepd: error: Detected 1 oom_kill event in StepId=1.batch. "
        "Some of the step tasks have been OOM Killed.\n"
    )
    assert sh.truth() == [("OUT_OF_MEMORY", 0, 125)]


@check("slow-completing:delay=2m")
def completing(sh):
    sh.submit("bad")
    sh.cluster.advance("179s")
    sh.prints("squeue -ho %T; sacct -nXP -j 1 -o state", "COMPLETING\nFAILED\n")
    assert sh.truth() == [("FAILED", 9, 0)]
    sh.cluster.advance("2s")
    sh.prints("squeue -h", "")


@check("odd-state:state=RESV_DEL_HOLD,delay=30s")
def odd(sh):
    sh.submit()
    sh.prints("squeue -ho '%T %t'", "RESV_DEL_HOLD RD\n")
    assert sh.truth() == [("RUNNING", 0, 0)]
    sh.cluster.advance("31s")
    sh.prints("squeue -ho %T", "RUNNING\n")


@check("stale-id:delay=5s")
def stale_id(sh):
    sh.submit()
    sh.prints("sacct -nXP -j 1 -o jobid,jobname,state", "1|old-job|COMPLETED\n")
    assert sh.truth() == [("RUNNING", 0, 0)]
    sh.cluster.advance("6s")
    sh.prints("sacct -nXP -j 1 -o jobid,jobname,state", "1|minute|RUNNING\n")


@check("late-output:delay=30s")
def late_output(sh):
    assert sh("sbatch --wait --wrap 'echo hello'") == SUBMITTED
    assert sh.truth() == [("COMPLETED", 0, 0)]
    assert not sh.log.exists()
    sh.cluster.advance("31s")
    assert sh.log.read_text() == "hello\n"


@check("late-output:delay=30s")
def late_output_behind_a_link(sh):
    sh.log.symlink_to("target")
    assert sh("sbatch --wait --wrap 'echo hello'") == SUBMITTED
    assert not (sh.folder / "target").exists()
    sh.cluster.advance("31s")
    assert (sh.log.is_symlink(), (sh.folder / "target").read_text()) == (True, "hello\n")


@check("late-output:delay=30s")
def late_output_under_two_names(sh):
    sh.log.symlink_to("target")
    sh.log.write_text("mine\n")
    sh("sbatch --wait --open-mode=append --wrap 'echo first'")
    sh("sbatch --wait --open-mode=append -o target --wrap 'echo second'")
    assert sh.log.read_text() == "mine\n"
    sh.cluster.advance("31s")
    assert sh.log.read_text() == "mine\nfirst\nsecond\n"


@check("late-files:delay=30s")
def late_files(sh):
    assert sh("sbatch --wait --wrap 'echo hello >result'") == SUBMITTED
    assert not (sh.folder / "result").exists()
    sh.cluster.advance("31s")
    sh.prints("cat result", "hello\n")


def after_ten_seconds(fault, line, stdout):
    @check(fault)
    def shown(sh):
        sh.submit()
        sh.cluster.advance("10s")
        sh.prints(line, stdout)


QUEUE, OUTCOME = "squeue -ho '%T %r'", "sacct -nXP -j 1 -o state,exitcode"
after_ten_seconds("queue-wait", QUEUE, "PENDING Priority\n")
after_ten_seconds("maintenance", QUEUE, "PENDING ReqNodeNotAvail, Reserved for maintenance\n")
after_ten_seconds("suspension", QUEUE, "SUSPENDED None\n")
after_ten_seconds("never-starts:state=DEADLINE", OUTCOME, "DEADLINE|1:0\n")
after_ten_seconds("job-exit:exit_code=3", OUTCOME, "FAILED|3:0\n")
after_ten_seconds("time-limit", OUTCOME, "TIMEOUT|0:0\n")
after_ten_seconds("admin-cancel", OUTCOME, "CANCELLED by 0|0:0\n")
after_ten_seconds("controller-restart:duration=5s,state=false", OUTCOME, "CANCELLED|0:0\n")
after_ten_seconds("hidden-accounts", "sacctmgr -nP show account", "")


@check("submit-refusal:reason=table-full")
def table_full(sh):
    notice = "sbatch: error: Slurm temporarily unable to accept job, sleeping and retrying\n"
    assert sh("sbatch -J minute --wrap true") == (SUBMITTED[0], notice, 0)
    assert sh.blocked_for() == 15


@check("config-error")
def configuration(sh):
    sh.prints("squeue 2>&1 | tail -n 1", "squeue: fatal: Unable to process configuration file\n")


@check("rate-limit:bucket=1,refill=1")
@check("controller-load:rpcs=1")
def second_call_waits(sh):
    sh.prints("squeue -h; squeue -h 2>/dev/null; true", "")
    assert sh.blocked_for() >= 1


@pytest.mark.parametrize(("function", "fault", "version"), CHECKS)
def test_with_the_fault(function, fault, version, tmp_path):
    run_check(function, [fault], version, tmp_path)


@pytest.mark.parametrize(("function", "fault", "version"), CHECKS)
def test_without_it_the_check_fails(function, fault, version, tmp_path):
    with pytest.raises(AssertionError):
        run_check(function, [], version, tmp_path)


def test_every_kind_has_a_check():
    """Only `check` has a client to interrupt, and tests/planted tries that."""
    assert {each.id.partition(":")[0] for each in CHECKS} == set(KINDS_WITHOUT_REST) - {"client-interrupt"}


def test_sbatch_wait_outlasts_a_requeue(tmp_path):
    with fakeslurm.Cluster(faults=["preemption:times=1,requeue=true"], speed=200) as cluster:
        sh = Shell(cluster, tmp_path)
        # The first attempt cannot end by itself.
        assert sh("sbatch --wait --wrap '[ $SLURM_RESTART_COUNT ] || sleep 600'") == SUBMITTED
        sh.prints("sacct -DnXP -j 1 -o state", "PREEMPTED\nCOMPLETED\n")


@pytest.mark.parametrize(
    ("fault", "row"),
    [
        ("job-crash", "FAILED|0:9"),
        ("out-of-memory", "OUT_OF_MEMORY|0:125"),
        ("node-failure:requeue=no", "NODE_FAIL|1:0"),
    ],
)
def test_a_real_script_is_really_killed(fault, row, tmp_path):
    with fakeslurm.Cluster(faults=[fault]) as cluster:
        sh = Shell(cluster, tmp_path)
        sh("sbatch --wait --wrap 'sleep 600'")
        sh.prints("sacct -nXP -j 1 -o state,exitcode", f"{row}\n")


def test_a_crash_takes_the_current_step_and_noise_has_its_rank(tmp_path):
    with fakeslurm.Cluster(faults=["stepd-noise:when=failure"]) as cluster:
        sh = Shell(cluster, tmp_path)
        sh("""mkfifo started; sbatch --wrap 'srun -l sh -c "echo > started; sleep 600"'; cat started""")
        cluster.inject("job-crash")
        sh("sbatch --wait -d afterany:1 -J after -o /dev/null --wrap true")
        sh.prints("sacct -nP -j 1 -o jobid,state", "1|FAILED\n1.batch|FAILED\n1.0|CANCELLED\n")
        assert re.search(r"^0: slurmstepd: error: \*\*\* STEP 1\.0 ON node1", sh.log.read_text(), re.M)
        assert re.search(r"^0: slurmstepd: error: _is_a_lwp", sh.log.read_text(), re.M)


def test_without_kill_a_script_under_set_e_gets_past_its_srun(tmp_path):
    with fakeslurm.Cluster() as cluster:
        sh = Shell(cluster, tmp_path)
        script = 'set -e; srun sh -c "echo > started; cat go"; echo finished'
        sh(f"mkfifo started go; sbatch -e err --wrap '{script}'; cat started")
        cluster.inject("out-of-memory:kill=false")
        sh("true > go; sbatch --wait -d afterany:1 -o /dev/null --wrap true")
        assert (sh.log.read_text(), sh.truth()[0]) == ("finished\n", ("OUT_OF_MEMORY", 0, 125))


def test_a_blocked_call_holds_up_no_one_and_may_be_killed(tmp_path):
    with fakeslurm.Cluster(faults=["controller-outage:commands=squeue,delay=forever"]) as cluster:
        sh = Shell(cluster, tmp_path)
        victim, survivor = (
            subprocess.Popen([cluster.bin / "squeue", "-ho", "%i"], stdout=subprocess.PIPE, text=True)
            for _ in range(2)
        )
        until(lambda: cluster._server.injector.active()[0].fired == 2)
        victim.kill()
        victim.communicate()
        assert sh("sbatch -H --wrap true") == SUBMITTED
        assert survivor.poll() is None
        cluster.heal()
        assert (survivor.communicate()[0], survivor.returncode) == ("1\n", 0)
