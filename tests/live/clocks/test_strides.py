"""How late a timer may fire, and when a client is given up."""

import pytest

from fakeslurm.live.clocks import stalls
from fakeslurm.live.clocks.virtual.page import IN_JOB, PLAIN_SLEEP, SECOND, Slot
from fakeslurm.live.clocks.virtual.strides import Strides
from fakeslurm.live.clocks.virtual.threads import Thread
from fakeslurm.model.clock import Clock

TICK = SECOND // 100
HOUR = 3600


def tick(strides, now, *, tid=1, flags=0, is_alone=False):
    """Gives the moment at which a wait of one tick ends."""
    slot, thread = Slot(0, 2, 1, tid, flags, now + TICK, TICK, 0), Thread(1, tid, b"S", b"", b"Name:\tx\n")
    now = strides.latest(slot, thread, now, is_alone=is_alone)
    strides.note_waking(slot, thread, now)
    return now


def after_ticks(count, **how):
    strides, now = Strides(0), 0
    for _ in range(count):
        now = tick(strides, now, **how)
    return strides, now


@pytest.mark.parametrize(("how", "exact"), [({}, 5000), ({"flags": PLAIN_SLEEP}, 5000), ({"tid": 2}, 500)])
def test_a_timer_is_exact_at_first_and_then_strides(how, exact):
    strides, now = after_ticks(exact, **how)
    assert now == exact * TICK
    assert tick(strides, now, **how) == now + SECOND


@pytest.mark.parametrize("how", [{"flags": PLAIN_SLEEP | IN_JOB}, {"flags": PLAIN_SLEEP, "is_alone": True}])
def test_the_sleeps_of_a_job_or_of_a_lone_loop_always_add_up(how):
    assert after_ticks(6000, **how)[1] == 6000 * TICK


def test_after_news_a_timer_is_prompt_again():
    strides, now = after_ticks(1000, tid=2)
    strides.note_news(now)
    assert tick(strides, now, tid=2) == now + TICK


def seconds_until_given_up(clock, stall, pause, limit=100 * HOUR):
    while not stall.is_certain and clock.now < limit:
        stall.note_call()
        clock.advance(max(pause, stall.stride(jobs_will_wake=False)))
    return clock.now


def test_a_client_has_half_a_day_after_the_last_timer_that_was_not_cancelled():
    stall = stalls.Stall(clock := Clock(0), timeout=300)
    clock.after(3 * HOUR, lambda: None)
    clock.after(50 * HOUR, lambda: None).cancel()
    assert 15 * HOUR <= seconds_until_given_up(clock, stall, 0.1) < 100 * HOUR


def test_the_time_limit_of_a_job_that_has_ended_is_not_waited_for():
    stall = stalls.Stall(clock := Clock(0), timeout=300)
    limit = clock.after(50 * HOUR, lambda: None)
    seconds_until_given_up(clock, stall, 1, limit=10)
    limit.cancel()
    assert 12 * HOUR <= seconds_until_given_up(clock, stall, 1) < 13 * HOUR


def test_a_change_of_state_starts_the_count_again():
    stall = stalls.Stall(clock := Clock(0), timeout=300)
    seconds_until_given_up(clock, stall, 1, limit=11 * HOUR)
    assert stall.stride(jobs_will_wake=False) > 0
    clock.last_change = clock.now
    assert stall.stride(jobs_will_wake=False) == 0


@pytest.mark.parametrize("calls_in_a_poll", [1, 7])
def test_a_client_that_makes_up_for_overslept_polls_gets_the_time_first_and_then_its_polls(calls_in_a_poll):
    stall = stalls.Stall(clock := Clock(0), timeout=300)
    times = []
    while not stall.is_certain:
        for _ in range(calls_in_a_poll):
            stall.note_call()
        times.append(clock.now)
        if (pause := 10 * len(times) - clock.now) > 0:
            clock.advance(max(pause, stall.stride(jobs_will_wake=False)))
    late = [time for time in times if time >= stalls.LONGEST_IDLE]
    assert stalls.FEWEST_POLLS <= len(late) < len(times) < 2 * stalls.FEWEST_POLLS


def test_a_slow_poller_with_many_calls_in_a_round_is_not_taken_for_one():
    stall, rounds = stalls.Stall(clock := Clock(0), timeout=300), 0
    while not stall.is_certain:
        clock.advance(max(HOUR, stall.stride(jobs_will_wake=False)))
        for _ in range(50):
            stall.note_call()
        rounds += 1
    assert rounds >= stalls.FEWEST_POLLS


@pytest.mark.parametrize(("flags", "is_news"), [(PLAIN_SLEEP, True), (0, False)])
def test_the_main_threads_sleep_is_always_news_but_its_routine_timeout_is_not(flags, is_news):
    strides, now = after_ticks(1000, tid=2)
    for _ in range(10):
        now += 10 * SECOND
        strides.note_waking(Slot(0, 2, 1, 1, flags, now, 10 * SECOND, 0), Thread(1, 1, b"S", b"", b""), now)
    assert (tick(strides, now, tid=2) == now + TICK) == is_news
