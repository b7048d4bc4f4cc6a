"""A client that asks for JSON meets the same faults, and leaves the same journal, as one that reads text."""

import json

import pytest

from fakeslurm.journal.records import Called
from tests.audit.stage import Stage
from tests.faults.rig import Rig

QUERIES = [
    "squeue",
    "squeue -j 1",
    "squeue -t all -n fail",
    "squeue --only-job-state -t all",
    "scontrol show job 1",
    "scontrol show jobs",
    "sacct -j 1,2,3",
    "sinfo",
    "sacctmgr list users",
]


def last_call(rig):
    call = [record for record in rig.journal if isinstance(record, Called)][-1]
    told = {state: sorted(labels) for state, labels in call.said.items()}
    costs = call.controller_rpcs, call.database_rpcs, call.ended - call.time
    return call.purpose, call.asked, told, call.hidden, call.failure, costs


@pytest.mark.parametrize(
    "fault",
    [None, "controller-outage", "accounting-outage", "squeue-gap", "accounting-lag", "odd-state", "stale-id"],
)
def test_the_journal_does_not_depend_on_the_form_of_the_answer(fault):
    def journal(*form):
        rig = Rig(*[fault] * (fault in ("accounting-lag", "odd-state", "stale-id")))
        rig.submit("-J", "long")
        rig.submit("-J", "fail")
        rig.submit("--hold", "--array=1-3")
        rig.advance(11)
        for query in QUERIES:
            if fault in ("controller-outage", "accounting-outage", "squeue-gap"):
                rig.heal()
                rig.inject(fault)
            rig.finish(*query.split(), *form)
            yield query, last_call(rig)

    assert dict(journal("--json")) == dict(journal())


@pytest.mark.parametrize("version", ["24.11", "26.05"])
@pytest.mark.parametrize("entity", ["job", "step"])
def test_without_a_controller_scontrol_lists_nothing_and_succeeds(version, entity):
    rig = Rig(version=version)
    rig.submit("-J", "long")
    unknown = rig.output("scontrol", "--json", "show", entity, "9")
    rig.inject("controller-outage")
    result, seconds = rig.finish("scontrol", "--json", "show", entity, "1")
    assert (result.status, result.stderr) == (0, "")
    assert json.loads(result.stdout) | {"meta": None} == json.loads(unknown) | {"meta": None}
    assert 18 <= seconds <= 20


@pytest.mark.parametrize(
    ("fault", "command"),
    [
        ("controller-outage", "squeue"),
        ("controller-outage", "sinfo"),
        ("controller-outage", "scontrol show nodes"),
        ("controller-outage", "scontrol show licenses"),
        ("accounting-outage", "sacct"),
        ("accounting-outage", "sacctmgr list qos"),
    ],
)
def test_other_listings_fail_as_their_text_does(fault, command):
    text, document = (Rig(fault).finish(*command.split(), *form)[0] for form in ([], ["--json"]))
    assert (document.status, document.stdout, document.stderr) == (1, "", text.stderr)


@pytest.mark.parametrize(
    ("fault", "command", "status"),
    [
        ("controller-outage", "scontrol", "Unable to contact slurm controller (connect failure)"),
        ("accounting-outage", "sacctmgr", "Connection refused"),
    ],
)
def test_a_ping_succeeds_though_nothing_answers(fault, command, status):
    result, _ = Rig(fault, version="26.05").finish(command, "--json", "ping")
    (ping,) = json.loads(result.stdout)["pings"]
    assert (result.status, ping["responding"], ping["status"]) == (0, False, status)


@pytest.mark.parametrize("flag", ["CONFIGURING", "YET_TO_BE_INVENTED"])
def test_an_odd_state_is_a_flag_after_the_true_one(flag):
    rig = Rig(f"odd-state:state={flag}")
    rig.submit("-J", "long")
    assert json.loads(rig.output("squeue", "--json"))["jobs"][0]["job_state"] == ["RUNNING", flag]


def test_taking_the_empty_answer_for_the_end_of_the_job_is_found():
    stage = Stage()
    job = stage.submit("-J", "long")
    stage.inject("controller-outage")
    answer = stage.run("scontrol", "--json", "show", "job", job)
    stage.advance(20)
    assert (answer.status, json.loads(answer.stdout)["jobs"]) == (0, [])
    assert stage.exit().found == [("leaked-job", job)]


@pytest.mark.parametrize("command", ["squeue", "scontrol show jobs", "sacct -a"])
def test_each_job_costs_two_lookups(command):
    rig = Rig(background={"lookup_delay": "1s"})
    for _ in range(3):
        rig.finish("sbatch", "--wrap", "true", "-J", "long", uid=1000)
    assert rig.finish(*command.split(), "--json")[1] == 6


@pytest.mark.parametrize(
    "fault",
    [
        "node-failure:at=2s",
        "out-of-memory:at=2s",
        "preemption:at=2s",
        "prolog-failure",
        "slow-completing",
        "suspension:at=2s",
        "maintenance",
        "never-starts",
        "queue-wait",
    ],
)
def test_documents_give_the_states_that_the_tables_give(fault):
    """A table has one word for a state, which is the last of the document's."""
    rig = Rig(fault, background={"users": 2, "jobs": 3})
    rig.submit("-J", "minute", "-N", "2")
    for seconds in 0, 3, 60, 300:
        rig.advance(seconds)
        queue = json.loads(rig.output("squeue", "--json", "-t", "all"))["jobs"]
        rows = rig.output("squeue", "-h", "-t", "all", "-o", "%A %T").splitlines()
        assert sorted(f"{job['job_id']} {job['job_state'][-1]}" for job in queue) == sorted(rows)
        accounted = json.loads(rig.output("sacct", "--json", "-aD"))["jobs"]
        states = [row.split()[0] for row in rig.output("sacct", "-aDnPX", "-o", "state").splitlines()]
        assert [job["state"]["current"][-1] for job in accounted] == states
        assert len(json.loads(rig.output("scontrol", "--json", "show", "nodes"))["nodes"]) == 4
