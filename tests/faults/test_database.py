import pytest

from tests.faults.rig import Rig

OPEN = "failed to open persistent connection to host:localhost:6819"
NO_DATABASE = (
    "slurm_persist_conn_open: Something happened with the receiving/processing of the persistent "
    "connection init message to localhost:6819: Unable to connect to database"
)


@pytest.mark.parametrize(
    ("mode", "version", "first", "reason", "wait"),
    [
        ("refused", "24.11", f"_open_persist_conn: {OPEN}: %s", "Connection refused", 0),
        ("refused", "22.05", f"slurm_persist_conn_open_without_init: {OPEN}: %s", "Connection refused", 0),
        ("refused", "26.05", f"_open_persist_conn: {OPEN}: %s", "Connection refused", 0),
        ("no-ports", "24.11", f"_open_persist_conn: {OPEN}: %s", "Cannot assign requested address", 0),
        (
            "hung",
            "24.11",
            "slurm_persist_conn_open: No response to persist_init",
            "Resource temporarily unavailable",
            45,
        ),
        ("database", "22.05", NO_DATABASE, "Unable to connect to database", 0),
        ("database", "26.05", NO_DATABASE, "Unable to connect to database", 0),
        ("database,delay=30s", "24.11", NO_DATABASE, "Unable to connect to database", 30),
    ],
)
def test_wording_and_wait(mode, version, first, reason, wait):
    rig = Rig(f"accounting-outage:mode={mode}", version=version)
    result, seconds = rig.finish("sacct")
    assert result.stderr.splitlines() == [
        f"sacct: error: {first.replace('%s', reason)}",
        f"sacct: error: Sending PersistInit msg: {reason}",
        f"sacct: error: Problem talking to the database: {reason}",
    ]
    assert (result.stdout, result.status, seconds) == ("", 1, wait)
    assert (rig.submit("-H"), rig.run("squeue", "-M", "fake").status) == ("1", 0)


def test_a_failed_query_gives_the_header_and_exit_0():
    rig = Rig("accounting-outage:mode=empty,times=1")
    rig.submit()
    assert [rig.output("sacct", "-XP", "-o", "state") for _ in range(2)] == ["State\n", "State\nCOMPLETED\n"]


def test_updates_queue_up_and_drain_just_after_the_window_with_their_true_times():
    rig = Rig("accounting-outage:after=5s,duration=2m")
    rig.submit("-J", "minute")
    rig.advance(125)
    assert rig.accounted() == ["RUNNING"]
    rig.advance(2)
    assert rig.accounted(fields="state,elapsed") == ["COMPLETED|00:01:00"]


def test_a_hang_that_ends_in_time_gives_a_late_and_stale_answer():
    rig = Rig("accounting-outage:mode=hung,after=5s,duration=20s")
    rig.submit("-J", "fail")
    rig.advance(15)
    result, seconds = rig.finish("sacct", "-nXP", "-o", "state")
    assert (result.stdout, result.status, seconds) == ("RUNNING\n", 0, 10)


@pytest.mark.parametrize("keys", ["times=1", "mode=no-ports,duration=1s"])
def test_nothing_queues_up_while_only_the_caller_is_unlucky(keys):
    rig = Rig(f"accounting-outage:{keys}")
    rig.submit()
    assert rig.run("sacct").status == 1
    rig.advance(1)
    assert rig.accounted() == ["COMPLETED"]


def test_healing_drains_at_once():
    rig = Rig("accounting-outage")
    rig.submit()
    rig.heal()
    assert rig.accounted() == ["COMPLETED"]


def test_each_port_returns_by_itself_and_failed_calls_spend_nothing():
    rig, seen = Rig("port-exhaustion:ports=2,time_wait=10s", speed=100), ""
    for step in 0, 5, 0, 4, 1, 0, 5:
        rig.advance(step)
        seen += str(rig.run("sacct").status)
    assert seen == "0011010"


def test_a_budget_that_is_drawn_on_is_journalled_once():
    rig = Rig("port-exhaustion")
    rig.run("sacct", "--helpformat")
    assert not rig.firings()
    assert [rig.run("sacct").status for _ in range(5)] == [0] * 5
    assert [firing.call for firing in rig.firings()] == [None]


def test_times_counts_refusals():
    rig = Rig("port-exhaustion:ports=2,times=1")
    assert [rig.run("sacct").status for _ in range(4)] == [0, 0, 1, 0]
