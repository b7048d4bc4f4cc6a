"""Dependencies over model time, and in chains too long for a recording."""

from tests.harness import Harness


def waiting(harness):
    return harness.output("squeue", "-h", "-t", "PD", "-S", "i", "-o", "%i %r %E").splitlines()


def test_after_waits_its_minutes_from_the_start():
    harness = Harness()
    harness.submit("-J", "long")
    harness.submit("-d", "after:1+2")
    harness.advance(119)
    assert waiting(harness) == ["2 Dependency after:1+2(unfulfilled)"]
    harness.advance(1)
    assert waiting(harness) == []


def test_a_failed_condition_stays_failed_when_the_job_runs_again():
    harness = Harness()
    harness.submit("-J", "minute")
    harness.submit("-d", "afterok:1")
    harness.output("scancel", "1")
    harness.output("scontrol", "requeue", "1")
    harness.advance(200)
    assert harness.output("sacct", "-nXP", "-j", "1", "-o", "State") == "COMPLETED\n"
    assert waiting(harness) == ["2 DependencyNeverSatisfied afterok:1(failed)"]


def test_afterok_on_an_array_remembers_a_failed_task_that_was_purged():
    harness = Harness(min_job_age=10)
    harness.submit("-J", "minute", "-a", "1-2")
    dependent = harness.submit("-d", "afterok:1")
    harness.output("scancel", "1_1")
    harness.advance(60)
    assert waiting(harness) == [f"{dependent} DependencyNeverSatisfied afterok:1_*(failed)"]


def test_aftercorr_lets_each_task_go_with_its_partner():
    harness = Harness()
    harness.submit("-J", "minute", "-a", "1-2%1")
    second = harness.submit("-a", "1-2", "-d", "aftercorr:1")
    harness.advance(60)
    assert waiting(harness) == [f"{second}_2 Dependency aftercorr:1_*(unfulfilled)"]
    harness.advance(60)
    assert waiting(harness) == []


def test_aftercorr_on_an_array_that_has_ended_is_still_decided_task_by_task():
    harness = Harness()
    harness.submit("-J", "minute", "-a", "1-2")
    harness.output("scancel", "1_2")
    harness.advance(60)
    second = harness.submit("-a", "1-2", "-d", "aftercorr:1", "--kill-on-invalid-dep=yes")
    rows = harness.output("sacct", "-nXP", "-j", second, "-o", "JobID,State").split()
    assert sorted(rows) == [f"{second}_1|COMPLETED", f"{second}_2|CANCELLED"]


def test_singletons_run_one_after_another_past_a_cancelled_one():
    harness = Harness()
    for _ in range(4):
        harness.submit("-J", "minute", "-d", "singleton")
    harness.output("scancel", "2")
    seen = []
    for _ in range(3):
        seen += running(harness)
        harness.advance(60)
    assert seen == ["1", "3", "4"]


def test_a_failure_cancels_a_chain_deeper_than_the_call_stack():
    harness = Harness()
    last = harness.submit("-J", "fail")
    for _ in range(500):
        last = harness.submit("-d", f"afterok:{last}", "--kill-on-invalid-dep=yes")
    harness.advance(10)
    assert harness.output("sacct", "-nXP", "-j", last, "-o", "State") == "CANCELLED\n"


def running(harness):
    return harness.output("squeue", "-h", "-t", "R", "-S", "i", "-o", "%i").split()


def test_a_singleton_starts_when_the_job_ahead_is_renamed():
    harness = Harness()
    harness.submit("-J", "long")
    harness.submit("-J", "long", "-d", "singleton")
    harness.output("scontrol", "update", "job=1", "name=other")
    assert running(harness) == ["1", "2"]


def test_singletons_start_by_id_whichever_began_to_wait_first():
    harness = Harness()
    harness.submit("-J", "minute", "-H")
    harness.submit("-J", "minute", "-b", "now+100")
    harness.submit("-J", "minute", "-d", "singleton")
    harness.output("scontrol", "update", "job=2", "dependency=singleton", "starttime=now")
    harness.output("scancel", "1")
    assert running(harness) == ["2"]
    harness.advance(60)
    assert running(harness) == ["3"]


def test_a_renamed_singleton_holds_up_none_of_its_former_name():
    harness = Harness()
    harness.submit("-J", "long")
    for _ in range(3):
        harness.submit("-J", "minute", "-d", "singleton")
    harness.output("scontrol", "update", "job=3", "name=long")
    harness.advance(60)
    assert running(harness) == ["1", "4"]


def test_a_singleton_starts_when_a_later_namesake_returns_to_the_queue():
    harness = Harness()
    harness.submit("-J", "long", "-d", "singleton", "-H")
    harness.submit("-J", "long")
    harness.output("scontrol", "release", "1")
    assert running(harness) == ["2"]
    harness.output("scontrol", "requeuehold", "2")
    assert running(harness) == ["1"]
