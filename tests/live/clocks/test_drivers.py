"""What the server relies on in each kind of clock."""

import math
import time

import pytest

from fakeslurm.live.clocks import CLOCKS
from fakeslurm.model.clock import Clock

HOUR = 3600


def driver_with_events(name, *delays):
    clock, played = Clock(time.time()), []
    for delay in delays:
        clock.after(delay, lambda delay=delay: played.append(delay))
    return CLOCKS[name](clock), played


@pytest.mark.parametrize("name", CLOCKS)
def test_every_kind_plays_what_is_due_and_no_more(name):
    driver, played = driver_with_events(name, 0, HOUR)
    driver.catch_up()
    assert played == [0]
    assert driver.seconds_until_due() > 0


@pytest.mark.parametrize("name", CLOCKS)
def test_every_kind_goes_on_after_an_event_that_raises(name):
    driver, played = driver_with_events(name)
    driver.clock.after(0, lambda: 1 / 0)
    driver.clock.after(0, lambda: played.append("next"))
    with pytest.raises(ZeroDivisionError):
        driver.catch_up()
    driver.catch_up()
    assert played == ["next"]


def test_the_wall_clock_wakes_the_server_for_its_next_event_and_cannot_be_moved(monkeypatch):
    driver, played = driver_with_events("real", HOUR, 2 * HOUR)
    later = driver.clock.now + 1.5 * HOUR
    monkeypatch.setattr(time, "time", lambda: later)
    driver.catch_up()
    with pytest.raises(ValueError, match="manual clock"):
        driver.advance(HOUR)
    assert (played, driver.clock.now) == ([HOUR], later)
    assert driver.seconds_until_due() == pytest.approx(HOUR / 2)


@pytest.mark.parametrize("name", ["real", "manual"])
def test_the_model_sees_the_time_pass_for_which_jobs_are_watched(name, monkeypatch):
    wall = time.time()
    monkeypatch.setattr(time, "time", lambda: wall)
    driver, played = driver_with_events(name, 4, 6)
    is_over = driver.linger(5)
    wall += 4.5
    assert not is_over()
    wall += 1
    assert is_over()
    driver.catch_up()
    assert played == [4]


def test_a_manual_clock_moves_by_orders_and_debts():
    driver, played = driver_with_events("manual", 10, 20, 30, 40)
    assert driver.seconds_until_due() == math.inf
    driver.advance(21)
    driver.clock.owed_until = driver.clock.now + 10
    driver.catch_up()
    assert played == [10, 20, 30]
