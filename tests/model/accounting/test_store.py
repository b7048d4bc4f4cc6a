import pytest

from tests.harness import Harness


def rows(harness, fields="jobid,state"):
    return sorted(harness.output("sacct", "-nPX", "-j", "1", "-o", fields).split("\n")[:-1])


@pytest.mark.parametrize(
    ("version", "seconds", "is_read", "start"),
    [
        ("22.05", 4, False, "2030-01-07T12:00:04"),
        ("22.05", 5, False, "None"),
        ("22.05", 0, True, "None"),
        ("24.11", 0, False, "None"),
    ],
)
def test_a_job_that_ends_before_its_record_is_sent_starts_at_its_end(version, seconds, is_read, start):
    harness = Harness(version)
    harness.submit("-H")
    if is_read:
        rows(harness)
    harness.advance(seconds)
    harness.output("scancel", "1")
    assert rows(harness, "start") == [start]


@pytest.mark.parametrize("version", ["22.05", "24.11", "26.05"])
def test_an_arrays_row_drops_the_tasks_that_leave_it(version):
    harness = Harness(version)
    harness.submit("-H", "-a", "0-4")
    harness.output("scontrol", "release", "1_[1,3]")
    assert rows(harness) == ["1_1|COMPLETED", "1_3|COMPLETED", "1_[0,2,4]|PENDING"]


@pytest.mark.parametrize(("version", "at_first"), [("22.05", ["1_1"]), ("24.11", []), ("26.05", [])])
def test_a_task_that_is_split_off_is_recorded_by_the_time_that_it_runs(version, at_first):
    harness = Harness(version)
    harness.submit("-H", "-a", "0-2")
    harness.output("scontrol", "update", "job=1_1", "comment=mine")
    assert rows(harness, "jobid") == [*at_first, "1_[0,2]"]
    harness.output("scontrol", "release", "1")
    assert rows(harness) == [f"1_{task}|COMPLETED" for task in range(3)]
