"""Each test is a client with one known mistake, which the diagnosis must name."""

from dataclasses import replace

import pytest

from fakeslurm.audit import mistakes
from fakeslurm.audit.causes import find_causes
from fakeslurm.audit.kinds import KINDS
from tests.audit.stage import Stage
from tests.planted.bugs import BUGS
from tests.planted.running import check
from tests.planted.test_planted import needs_virtual_time


def named(stage):
    result = stage.result
    assert result.verdict == "fail"
    assert result.diagnosis.finding in result.findings
    return result.diagnosis.mistake


def waits_then_asks_once(stage, *options):
    """It takes any empty output of squeue for the end, and exits 0 if sacct then says COMPLETED."""

    def answer(*argv):
        call = stage.run(*argv)
        while call.status is None:
            stage.advance(1)
        return call.stdout

    job = answer("sbatch", "--parsable", *options, "--wrap", "true").strip()
    while job and answer("squeue", "-h", "-t", "PD,R", "-j", job):
        stage.advance(3)
    return stage.exit(int(not job or "COMPLETED" not in answer("sacct", "-nX", "-j", job)))


@pytest.mark.parametrize(
    ("fault", "mistake"),
    [
        ("controller-outage:commands=squeue,delay=1s,times=1", mistakes.FAILED_QUERY),
        ("controller-outage:commands=sbatch,times=1", mistakes.PASSING_SUBMIT_ERROR),
        ("lost-reply", mistakes.LOST_REPLY),
        ("squeue-gap", mistakes.GAP),
        ("accounting-outage", mistakes.FAILED_SACCT),
        ("accounting-lag:events=end", mistakes.STALE_ROW),
        ("accounting-lag:events=submit", mistakes.NO_ROW),
        ("submit-noise:stdout=hello", mistakes.SUBMIT_NOISE),
    ],
)
def test_one_exit_status_has_many_causes(fault, mistake):
    stage = waits_then_asks_once(Stage(fault))
    assert named(stage) == mistake
    assert stage.finding("client-failed").fix == mistake.fix


@pytest.mark.parametrize(
    ("setting", "mistake"),
    [("accounting = false", mistakes.NO_ACCOUNTING), ("max_submit_jobs = 1", mistakes.SUBMIT_LIMIT)],
)
def test_a_setting_can_be_the_cause(setting, mistake):
    stage = Stage(toml=f"[cluster]\n{setting}")
    stage.submit()
    assert named(waits_then_asks_once(stage)) == mistake


def test_trouble_that_the_client_got_over_is_not_blamed():
    stage = Stage("accounting-outage:times=1")
    stage.submit()
    stage.repeat(3, 8, "sacct")
    assert named(stage.exit(1)) == mistakes.OWN_TROUBLE


def test_trouble_is_blamed_if_the_client_asks_once_more_as_it_gives_up():
    stage = Stage("controller-outage:commands=squeue,delay=0s,times=1")
    stage.submit()
    assert [stage.run("squeue").status for _ in range(2)] == [1, 0]
    assert named(stage.exit(1)) == mistakes.FAILED_QUERY


def test_a_slow_call_is_blamed_even_if_it_outlives_the_shell_that_the_client_killed():
    stage = Stage("slow-command:commands=squeue,delay=25s")
    stage.submit()
    call = stage.run("squeue")
    stage.advance(25)
    assert (call.status, named(stage.exit(1))) == (0, mistakes.IMPATIENCE)


def test_cleaning_up_does_not_hide_the_cause():
    stage = Stage("accounting-outage:times=1")
    stage.submit()
    for command in ["sacct"], ["scancel", "1"], ["sacct"]:
        stage.run(*command)
    assert named(stage.exit(1)) == mistakes.FAILED_SACCT


@pytest.mark.parametrize(
    ("command", "mistake"), [("squeue", mistakes.NEVER_ASKS), ("sacct", mistakes.FAILURE_AS_SUCCESS)]
)
def test_a_missed_failure_was_either_never_seen_or_ignored(command, mistake):
    stage = Stage()
    stage.submit("-J", "fail")
    stage.repeat(3, 8, command)
    assert named(stage.exit(0)) == mistake


@pytest.mark.parametrize(
    ("command", "mistake"), [("squeue", mistakes.WAITS_FOR_RESULT), ("sacct", mistakes.UNKNOWN_END)]
)
def test_so_was_one_that_the_client_hangs_on(command, mistake):
    stage = Stage()
    stage.submit("-J", "fail")
    stage.repeat(10, 30, command)
    assert named(stage.exit(-9, timed_out=True)) == mistake


@pytest.mark.parametrize(
    ("options", "mistake"), [(["-J", "long"], mistakes.TOO_SLOW), (["--hold"], mistakes.STUCK_JOB)]
)
def test_a_timeout_with_a_live_job(options, mistake):
    stage = Stage()
    stage.submit(*options)
    stage.repeat(10, 30, "squeue")
    assert named(stage.exit(-9, timed_out=True)) == mistake


@pytest.mark.parametrize(("looks", "mistake"), [(0, mistakes.BLIND_RETRY), (1, mistakes.WEAK_SEARCH)])
def test_a_duplicate_came_with_or_without_a_look(looks, mistake):
    stage = Stage("lost-reply", "accounting-lag")
    stage.try_to_submit()
    stage.repeat(looks, 1, "sacct")
    stage.submit()
    stage.repeat(3, 20, "squeue")
    assert named(stage.exit()) == mistake


def test_a_purged_job_is_told_from_an_outage_and_from_a_bad_field():
    for argv, mistake in [
        (["squeue", "-j", "1"], mistakes.PURGED),
        (["sacct", "-j", "1", "-o", "Reserved"], mistakes.REFUSED_COMMAND),
    ]:
        stage = Stage()
        stage.submit()
        stage.advance(900)
        stage.run(*argv)
        assert named(stage.exit(1)) == mistake


def test_scenarios_are_grouped_by_cause_and_not_by_finding():
    faults = (
        "accounting-outage",
        "controller-outage:commands=squeue,delay=1s",
        "accounting-outage:mode=database",
    )
    results = [replace(waits_then_asks_once(Stage(fault)).result, scenario=fault) for fault in faults]
    groups = [[result.scenario for result, _ in cause.cases] for cause in find_causes(results)]
    assert groups == [[faults[0], faults[2]], [faults[1]]]


def test_what_fails_when_healthy_is_not_put_down_to_a_fault():
    broken = Stage()
    broken.run("sinfo")
    results = [
        waits_then_asks_once(Stage("lost-reply")).result,
        replace(broken.exit(1).result, scenario="healthy"),
    ]
    (cause,) = find_causes(results)
    assert (cause.mistake, [result for result, _ in cause.cases]) == (mistakes.OWN_TROUBLE, results[::-1])


def test_every_kind_of_finding_can_head_a_cause():
    assert mistakes.HABITS.keys() == KINDS.keys()


def test_a_hang_on_a_row_that_stays_stale_is_not_put_down_to_haste():
    stage = Stage("accounting-lag:events=end,delay=forever")
    stage.submit()
    stage.repeat(10, 300, "sacct")
    assert named(stage.exit(-9, timed_out=True)) == mistakes.WAITS_FOR_SACCT


def test_a_wait_that_is_over_is_not_blamed():
    stage = Stage("queue-wait:delay=5s")
    stage.submit()
    stage.repeat(3, 10, "sacct")
    assert named(stage.exit(1)) == mistakes.OWN_TROUBLE


PLANTED = {
    "assumes-success-of-a-lost-job": mistakes.STALE_ROW,
    "cancels-on-maintenance": mistakes.LONG_WAIT,
    "COMPLETING-is-success": mistakes.COMPLETING,
    "does-not-check-scancel": mistakes.UNCHECKED_CANCEL,
    "empty-sacctmgr-is-invalid": mistakes.HIDDEN_ACCOUNTS,
    "error-line-is-failure": mistakes.SUBMIT_NOISE,
    "held-after-a-requeue-is-failure": mistakes.REQUEUE,
    "impatient-call-is-fatal": mistakes.IMPATIENCE,
    "interrupt-is-success": mistakes.INTERRUPT_AS_SUCCESS,
    "leaves-the-other-job": mistakes.NO_CLEAN_UP,
    "result-is-read-at-once": mistakes.LATE_FILES,
    "skips-the-compact-row": mistakes.PART_OF_ARRAY,
    "submit-limit-is-fatal": mistakes.SUBMIT_LIMIT,
}


@needs_virtual_time
@pytest.mark.usefixtures("work")
@pytest.mark.parametrize("name", PLANTED)
def test_a_bug_planted_in_a_real_script_is_named(name):
    (bug,) = (bug for bug in BUGS if bug.name == name)
    result, _ = check(bug.client, 120, bug.scenario, bug.edits)
    assert result.diagnosis.mistake == PLANTED[name]
