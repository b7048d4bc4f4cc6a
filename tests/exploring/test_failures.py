"""Repeating and shrinking, with a function in place of a client."""

import itertools
from types import SimpleNamespace

from fakeslurm.exploring.failures import Attempt, Failure
from fakeslurm.exploring.mixes import Mix

MIX = Mix({"a": {"times": 6, "skip": 2, "min_calls": 6}, "b": {"delay": 9}, "c": {"after": 8, "times": 4}})


def has_the_bug(troubles):
    return troubles.get("a", {}).get("times", 0) >= 2 and troubles.get("c", {}).get("after") == 8


def looked_into(fails):
    def run(mix):
        return Attempt(mix, None, SimpleNamespace(verdict="fail" if fails(mix.troubles) else "pass"))

    failure = Failure(run(MIX), run)
    failure.look_into()
    return failure


def test_only_what_the_failure_needs_is_left():
    failure = looked_into(has_the_bug)
    assert failure.is_steady
    assert failure.attempt.mix == Mix({"a": {"times": 3, "min_calls": 3}, "c": {"after": 8, "times": 1}})


def test_a_failure_that_comes_every_other_time_shrinks_as_far():
    turns = itertools.cycle([True, False])
    failure = looked_into(lambda troubles: has_the_bug(troubles) and next(turns))
    assert (failure.has_repeated, failure.is_steady, [*failure.attempt.mix.troubles]) == (
        True,
        False,
        ["a", "c"],
    )


def test_a_race_that_shrinks_away_is_no_longer_spoken_of():
    turns = itertools.cycle([True, False])
    assert looked_into(
        lambda troubles: has_the_bug(troubles) and ("b" not in troubles or next(turns))
    ).is_steady


def test_a_steady_failure_is_not_traded_for_a_smaller_one_that_is_a_race():
    turns = itertools.cycle([True, False])
    failure = looked_into(lambda troubles: has_the_bug(troubles) and ("b" in troubles or next(turns)))
    assert [*failure.attempt.mix.troubles] == ["a", "b", "c"]
