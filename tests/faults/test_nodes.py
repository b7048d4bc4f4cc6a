import pytest

from tests.faults.rig import Rig

ENDINGS = {"node-failure": "NODE_FAIL", "preemption": "PREEMPTED", "prolog-failure": "REQUEUED"}


def node1(rig):
    return rig.output("sinfo", "-h", "-p", "batch", "-n", "node1", "-o", "%T %E").strip()


@pytest.mark.parametrize("kind", ENDINGS)
@pytest.mark.parametrize(
    ("key", "option", "returns"),
    [
        ("", "--requeue", True),
        ("", "--no-requeue", False),
        (",requeue=true", "--no-requeue", True),
        (",requeue=false", "--requeue", False),
    ],
)
def test_the_fault_or_else_the_job_decides_whether_it_comes_back(kind, key, option, returns):
    rig = Rig(f"{kind}:times=1{key}")
    rig.submit("-J", "minute", option)
    rig.advance(200)
    for_good = "CANCELLED by 0" if kind == "prolog-failure" else ENDINGS[kind]
    assert rig.accounted("1", "-DX") == ([ENDINGS[kind], "COMPLETED"] if returns else [for_good])


@pytest.mark.parametrize(
    ("version", "prefix", "lost_node"),
    [
        ("22.05", "slurmstepd: ", "0:0"),
        ("24.11", "slurmstepd: ", "1:0"),
        ("26.05", "[2030-01-07T12:00:05.250] ", "1:0"),
    ],
)
def test_the_kill_line_and_the_rows_on_each_release(version, prefix, lost_node):
    for kind, cause, rows in [
        ("preemption", "PREEMPTION", ["PREEMPTED|0:0", "CANCELLED|0:15"]),
        (
            "node-failure",
            "NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS",
            [f"NODE_FAIL|{lost_node}", "CANCELLED|"],
        ),
    ]:
        rig = Rig(f"{kind}:at=5.25s,requeue=false", version=version)
        rig.submit("-J", "long")
        rig.advance(6)
        line = f"error: *** JOB 1 ON node1 CANCELLED AT 2030-01-07T12:00:05 DUE TO {cause} ***\n"
        assert (rig.log(), rig.accounted("1", "-D", fields="state,exitcode")) == (prefix + line, rows)


def test_a_node_takes_its_other_jobs_with_it_and_returns_on_healing():
    rig = Rig("node-failure:job_name=long-b,requeue=false,delay=forever", version="22.05")
    for name, node in ("long-a", "node1"), ("long-c", "node2"), ("long-b", "node1"):
        rig.submit("-J", name, "-w", node)
    assert rig.accounted("1,2,3", fields="state,exitcode") == [
        "NODE_FAIL|0:0",
        "RUNNING|0:0",
        "NODE_FAIL|0:0",
    ]
    rig.heal()
    assert node1(rig) == "idle none"


def test_a_node_that_an_administrator_has_since_drained_stays_out():
    rig = Rig("node-failure:times=1,requeue=false")
    rig.submit("-J", "long")
    rig.output("scontrol", "update", "nodename=node1", "state=drain", "reason=repair")
    rig.advance(60)
    assert node1(rig).endswith(" repair")


@pytest.mark.parametrize(("delay", "wait"), [("30s", 121), ("10m", 600)])
def test_a_preempted_job_waits_for_the_longer_of_delay_and_slurms_own(delay, wait):
    rig = Rig(f"preemption:times=1,delay={delay}")
    rig.submit("-J", "long")
    rig.advance(wait - 1)
    assert rig.queue("%T %r") == ["PENDING BeginTime"]
    rig.advance(1)
    assert rig.queue() == ["1 RUNNING"]


def test_healing_ends_a_preemption():
    rig = Rig("preemption:delay=forever")
    rig.submit("-J", "long")
    rig.advance(1000)
    rig.heal()
    assert rig.queue() == ["1 RUNNING"]


@pytest.mark.parametrize(
    ("version", "log"), [("22.05", "Error running slurm prolog: 1\n"), ("24.11", None), ("26.05", None)]
)
def test_a_failed_prolog_drains_the_node_and_holds_the_job(version, log):
    rig = Rig("prolog-failure:times=1,delay=10m", version=version)
    rig.submit("-J", "long")
    rig.advance(599)
    assert (node1(rig), rig.log()) == ("drained Prolog error", log)
    assert "Reason=launch_failed_requeued_held" in rig.output("scontrol", "show", "job", "1")
    rig.advance(1)
    assert (node1(rig), rig.queue()) == ("mixed none", ["1 RUNNING"])


def test_a_slow_prolog_never_starts_the_script():
    rig = Rig("prolog-failure:at=20s,requeue=false")
    rig.submit("-J", "fail")
    rig.advance(19)
    assert (rig.queue(), rig.log()) == (["1 RUNNING"], None)
    rig.advance(1)
    assert rig.accounted(fields="state,elapsed") == ["CANCELLED by 0|00:00:20"]


def test_a_slow_prolog_that_is_healed_lets_the_script_run():
    rig = Rig("prolog-failure:at=20s")
    rig.submit()
    rig.heal()
    assert rig.truth() == "COMPLETED"


def test_a_hold_is_released_though_the_job_was_still_completing():
    rig = Rig("prolog-failure:times=1,delay=5s", "slow-completing:times=1,delay=20s")
    rig.submit()
    rig.advance(200)
    assert rig.truth() == "COMPLETED"
