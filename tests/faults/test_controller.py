import pytest

from fakeslurm.releases import RELEASES
from tests.faults.rig import Rig

DOWN = "Unable to contact slurm controller (connect failure)"
TIMEOUT = "Socket timed out on send/recv operation"
SBATCH = ("sbatch", "-H", "--wrap", "true")
KILL = "scancel: error: Kill job error on job id 1: "


def with_a_job(fault, **settings):
    rig = Rig(**settings)
    rig.submit("-J", "long")
    rig.inject(fault)
    return rig


@pytest.mark.parametrize(
    ("version", "mode", "reason", "each"),
    [
        ("22.05", "down", DOWN, 9),
        ("24.11", "down", DOWN, 9),
        ("26.05", "down", DOWN, 10),
        *((version, "timeout", TIMEOUT, 10) for version in RELEASES),
    ],
)
@pytest.mark.parametrize(
    ("argv", "prefix", "messages"),
    [
        (SBATCH, "sbatch: error: Batch job submission failed: ", 1),
        (("squeue",), "slurm_load_jobs error: ", 1),
        (("squeue", "-j", "1"), "slurm_load_jobs error: ", 2),
        (("scontrol", "show", "job", "1"), "slurm_load_jobs error: ", 2),
        (("scancel", "-n", "long"), "slurm_load_jobs error: ", 2),
        (("squeue", "--steps"), "slurm_get_job_steps error: ", 2),
        (("sinfo",), "slurm_load_partitions: ", 1),
        (("sbatch", "--test-only", "--wrap", "true"), "allocation failure: ", 2),
        (("srun", "true"), "srun: error: Unable to allocate resources: ", 1),
    ],
)
def test_each_command_has_its_prefix_and_its_wait(argv, prefix, messages, mode, reason, each, version):
    rig = with_a_job(f"controller-outage:mode={mode}", version=version)
    result, seconds = rig.finish(*argv)
    assert (result.stdout, result.stderr, result.status) == ("", f"{prefix}{reason}\n", 1)
    assert seconds == each * messages
    assert rig.accounted() == ["RUNNING"]


@pytest.mark.parametrize(
    ("mode", "reason", "status", "truth"),
    [
        ("down", DOWN, 8, "RUNNING"),
        ("timeout", TIMEOUT, 140, "CANCELLED"),
        ("auth", "Protocol authentication error", 239, "RUNNING"),
    ],
)
def test_scancel_exits_with_the_errno_and_acts_only_on_a_hung_controller(mode, reason, status, truth):
    rig = with_a_job(f"controller-outage:mode={mode}")
    result, _ = rig.finish("scancel", "1")
    assert (result.stderr.splitlines()[-1], result.status, rig.truth()) == (KILL + reason, status, truth)


@pytest.mark.parametrize(
    ("version", "function"),
    [
        ("22.05", "slurm_send_node_msg"),
        ("24.11", "slurm_buffers_pack_msg"),
        ("26.05", "slurm_buffers_pack_msg"),
    ],
)
def test_without_munge_each_message_prints_three_lines(version, function):
    result, seconds = with_a_job("controller-outage:mode=auth", version=version).finish("squeue", "-j", "1")
    lines = result.stderr.splitlines()
    assert lines[0] == lines[3] == "squeue: error: If munged is up, restart with --num-threads=10"
    assert lines[1].startswith('squeue: error: Munge encode failed: Failed to access "')
    assert [lines[2], lines[5]] == [
        f"squeue: error: {function}: auth_g_create: {rpc} has authentication error"
        for rpc in ("REQUEST_FED_INFO", "REQUEST_JOB_INFO_SINGLE")
    ]
    assert (lines[6:], seconds) == (["slurm_load_jobs error: Protocol authentication error"], 4)


@pytest.mark.parametrize("mode", ["down", "timeout", "auth"])
@pytest.mark.parametrize(("version", "blank"), [("22.05", " "), ("24.11", " "), ("26.05", "")])
def test_scontrol_hides_why_it_could_not_change_a_job(mode, version, blank):
    result, _ = with_a_job(f"controller-outage:mode={mode}", version=version).finish("scontrol", "hold", "1")
    assert result.stderr.splitlines()[-2:] == [
        "Unexpected message received for job 1",
        f"slurm_suspend error:{blank}Unexpected message received",
    ]


@pytest.mark.parametrize(("mode", "wait"), [("down", 0), ("timeout", 10)])
def test_a_ping_waits_only_for_a_hung_controller(mode, wait):
    result, seconds = Rig(f"controller-outage:mode={mode}").finish("scontrol", "ping")
    assert (result.stdout.splitlines()[0].split()[-1], result.status, seconds) == ("DOWN", 1, wait)


@pytest.mark.parametrize("version", ["24.11", "26.05"])
def test_newer_queries_fail_in_words_of_their_own(version):
    rig = with_a_job("controller-outage:mode=timeout", version=version)
    states, steps = rig.finish("squeue", "--only-job-state"), rig.finish("scontrol", "show", "step")
    assert [(result.stderr, result.status, seconds) for result, seconds in (states, steps)] == [
        ("squeue: error: slurm_load_job_state: Unable to query jobs state: Unspecified error\n", 1, 10),
        (f"scontrol: error: scontrol_print_step: slurm_get_job_steps((null)) failed: {TIMEOUT}\n", 1, 20),
    ]


def test_a_timed_out_sbatch_creates_its_job_as_it_fails_even_if_the_caller_has_gone():
    rig = Rig("controller-outage:mode=timeout")
    rig.run(*SBATCH).runner.abandon()
    rig.advance(9)
    assert not rig.cluster.controller.jobs
    rig.advance(1)
    assert rig.cluster.controller.jobs[1].submit_time == rig.clock.now


@pytest.mark.parametrize("mode", ["down", "timeout"])
def test_an_outage_shorter_than_the_timeout_is_only_a_delay(mode):
    rig = Rig(f"controller-outage:mode={mode},duration=4s")
    result, seconds = rig.finish(*SBATCH)
    assert (result.stdout, result.stderr, result.status, seconds) == ("Submitted batch job 1\n", "", 0, 4)
    assert rig.queue() == ["1 PENDING"]


def test_sbatch_wait_survives_an_outage():
    rig = Rig("controller-outage:after=5s,duration=30s")
    result, _ = rig.finish("sbatch", "--wait", "-J", "fail", "--wrap", "true")
    retrying = f"sbatch: error: Currently unable to load job state information, retrying: {DOWN}"
    assert (set(result.stderr.splitlines()), result.status) == ({retrying}, 3)


def test_a_waiting_sbatch_is_one_call():
    rig = Rig("lost-reply:skip=1", "submit-noise:stdout=hello")
    result, _ = rig.finish("sbatch", "--wait", "-J", "minute", "--wrap", "true")
    assert (result.stdout, result.stderr, result.status) == ("hello\nSubmitted batch job 1\n", "", 0)
    assert rig.run(*SBATCH).status == 1


def test_a_lost_reply_acts_before_its_delay_and_only_once():
    rig = Rig("lost-reply:delay=10s")
    call = rig.run(*SBATCH)
    assert (call.status, rig.queue()) == (None, ["1 PENDING"])
    rig.advance(10)
    assert (call.stdout, call.status, rig.submit("-H")) == ("", 1, "2")


def test_a_lost_reply_healed_in_time_names_the_one_job():
    rig = Rig("lost-reply:delay=forever")
    call = rig.run(*SBATCH)
    rig.heal()
    assert (call.stdout, rig.queue()) == ("Submitted batch job 1\n", ["1 PENDING"])


def test_a_lost_request_looks_the_same_and_does_nothing():
    lost, rig = Rig("lost-reply").run(*SBATCH), Rig("lost-reply:effect=false")
    assert (rig.run(*SBATCH).stderr, rig.queue()) == (lost.stderr, [])


def test_a_reply_is_lost_on_the_submission_and_not_on_the_cluster_lookup():
    rig = Rig("lost-reply")
    assert rig.run("sbatch", "-M", "fake", *SBATCH[1:]).status == 1
    assert rig.queue() == ["1 PENDING"]


def test_scancel_can_lose_its_reply():
    rig = with_a_job("lost-reply:commands=scancel")
    result = rig.run("scancel", "1")
    assert (result.stderr, result.status, rig.truth()) == (f"{KILL}{TIMEOUT}\n", 140, "CANCELLED")


def test_a_call_is_slow_once_and_delays_add_up():
    rig = with_a_job("slow-command:delay=2s")
    rig.inject("slow-command:delay=3s,commands=scancel")
    assert [rig.finish(*argv)[1] for argv in (["sacct"], ["scancel", "-n", "long"])] == [2, 5]


def test_a_gap_hides_live_jobs_from_squeue_alone():
    rig = with_a_job("squeue-gap")
    rig.submit()
    assert rig.output("squeue", "-h", "-t", "all", "-o", "%i") == "2\n"
    assert "JobState=RUNNING" in rig.output("scontrol", "show", "job", "1")


def test_noise_with_parsable():
    result = Rig("submit-noise:cluster_suffix=true").run("sbatch", "--parsable", "--wrap", "true")
    assert (result.stdout, result.stderr) == ("1;fake\n", "")


def test_bare_noise_is_a_notice_on_stderr():
    result = Rig("submit-noise").run(*SBATCH)
    assert (result.stdout, result.stderr[:8]) == ("Submitted batch job 1\n", "sbatch: ")


@pytest.mark.parametrize("failure", ["controller-outage:times=1", "lost-reply:effect=false"])
def test_a_request_that_outlasts_a_hang_can_still_be_lost(failure):
    rig = Rig("controller-outage:mode=timeout,duration=1s", failure)
    assert rig.finish(*SBATCH)[0].status == 1
    assert rig.queue() == []
