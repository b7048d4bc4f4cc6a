"""Listed values are what Slurm 22.05.8 and 24.11.5 answered."""

import pytest

from fakeslurm.releases import RELEASES
from fakeslurm.syntax.dependencies import ALL_TASKS, Condition, parse_dependency


@pytest.mark.parametrize(
    ("text", "conditions"),
    {
        "0": [],
        "AFTEROK:1:2": [("afterok", 1), ("afterok", 2)],
        "afterok:1,2": [("afterok", 1), ("afterany", 2)],
        "afterok:1:1": [("afterok", 1)],
        "afterok: 1(unfulfilled),Singleton": [("afterok", 1), ("singleton", 0)],
        "7_*": [("afterany", 7, ALL_TASKS)],
        "afterok:7_[1,3],8_2": [("afterok", 7, 1), ("afterok", 7, 3), ("afterany", 8, 2)],
        "after:1+5:2:3+1": [("after", 1, None, 5), ("after", 2, None, 5), ("after", 3, None, 1)],
        "afterok:4294967297": [("afterok", 1)],
    }.items(),
)
def test_conditions(text, conditions):
    assert parse_dependency(text) == (False, tuple(Condition(*each) for each in conditions))


def test_one_question_mark_makes_any_condition_enough():
    assert parse_dependency("afterok:1,afterany:2?after:3").any_of


@pytest.mark.parametrize(
    "text",
    [
        "afterok", "afterok:", "afterok:1:", "afterok:1,", "afterok:1?", ",afterok:1", "afterok:0", "1:2",
        "1?2", "1+5", "after:1+0", "after:1+", "singleton:1", "afterokx:1", "afterok:1 ", "afterok:1x",
        "afterok:-1", "afterok:7_", "none",
    ],
)  # fmt: skip
def test_refused(text):
    with pytest.raises(ValueError, match="dependency"):
        parse_dependency(text)


def test_the_old_release_reads_a_missing_task_as_0():
    assert parse_dependency("afterok:7_", release=RELEASES["22.05"]).conditions == (
        Condition("afterok", 7, 0),
    )


def test_endless_conditions_are_refused():
    with pytest.raises(ValueError, match="more than"):
        parse_dependency("afterok" + ":7_[0-60000]" * 10_000)
