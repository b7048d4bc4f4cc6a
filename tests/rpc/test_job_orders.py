"""Requests that change jobs, sent as a front end other than the commands would send them."""

import pytest

from fakeslurm.rpc.accounting_query import AccountingQuery, Selector
from fakeslurm.rpc.gateway import Gateway
from fakeslurm.rpc.get_accounted_jobs import GetAccountedJobs
from fakeslurm.rpc.job_actions import RequeueJob, UpdateJob
from fakeslurm.rpc.request import Caller
from fakeslurm.rpc.signal_jobs import JobFilter, Signal, SignalJob, SignalJobs
from fakeslurm.site.accounts import User
from fakeslurm.vocabulary.errors import SlurmError
from tests.harness import START, Harness


@pytest.fixture
def slurm():
    slurm = Harness("26.05")
    slurm.submit("-J", "long")
    slurm.submit("-J", "held", "--hold", "--array", "1-3")
    return slurm


def send(slurm, request):
    """The reply, and the call's line in the journal."""
    gateway = Gateway(slurm.cluster, Caller({}), "other")
    with pytest.raises(StopIteration) as end:
        next(gateway.send(request))
    slurm.advance(0)
    return end.value.value, gateway.record


def queue(slurm):
    return slurm.output("squeue", "-h", "-S", "i", "-o", "%i").split()


def test_a_cancel_journals_what_it_named_and_what_it_did(slurm):
    _, record = send(slurm, SignalJob("2_[1-2]", Signal()))
    assert (record.purpose, record.asked, record.cancelled) == ("signal", ["2_1", "2_2"], ["2_1", "2_2"])
    assert queue(slurm) == ["1", "2_[3]"]


@pytest.mark.parametrize(
    ("jobs", "wanted", "left"),
    [
        ((), JobFilter(state="PENDING"), ["1"]),
        ((), JobFilter(name="long"), ["2_[1-3]"]),
        (("2_2", "1"), JobFilter(name="held"), ["1", "2_[1,3]"]),
        (("2_99999",), JobFilter(uid=0), ["1", "2_[1-3]"]),
    ],
)
def test_the_controller_cancels_only_what_is_named_and_passes_the_filter(slurm, jobs, wanted, left):
    send(slurm, SignalJobs(jobs, wanted, Signal()))
    assert queue(slurm) == left


def test_an_array_s_refusals_are_replied_and_a_plain_job_s_are_raised(slurm):
    assert send(slurm, RequeueJob("2"))[0] == {"Job is pending execution": [1, 2, 3]}
    with pytest.raises(SlurmError, match="Invalid license specification"):
        send(slurm, UpdateJob("1", {"licenses": "matlab"}))


def test_accounting_replies_with_values_and_not_with_text(slurm):
    query = AccountingQuery({1: [Selector(1)]}, end=int(START) + 1)
    (job,), record = send(slurm, GetAccountedJobs(query))
    assert (job.state, job.start_time, job.nodes, job.allocated.memory) == ("RUNNING", START, ["node1"], 1000)
    assert [step.id for step in job.steps] == ["batch"]
    assert (record.purpose, record.asked, record.database_rpcs) == ("accounting", ["1"], 1)


@pytest.mark.parametrize("option", [["--admin-comment=hush"], ["--ad", "hush"]])
def test_the_comment_of_a_cancel_reaches_the_job_and_not_the_journal(slurm, option):
    slurm.output("scancel", *option, "1")
    assert slurm.output("squeue", "-h", "-t", "all", "-j", "1", "-O", "admin_comment").strip() == "hush"
    assert "hush" not in repr(slurm.journal)


def test_a_user_s_update_is_a_user_s_for_every_component():
    slurm = Harness(users=[User(None, "me", "lab")], caller="me")
    slurm.submit("-b", "now+100", ":", "-n1")
    slurm.output("scontrol", "hold", "1")
    assert slurm.output("squeue", "-h", "-o", "%r").split() == ["JobHeldUser"] * 2


def test_a_component_that_changes_its_qos_no_longer_counts_toward_the_old_one():
    slurm = Harness()
    slurm.output("sacctmgr", "-i", "add", "qos", "two")
    slurm.submit("-H", "-q", "two", ":", "-q", "two")
    slurm.output("scontrol", "update", "job=1", "qos=normal")
    counts = slurm.cluster.controller.unfinished_by_membership
    assert {qos: count for (_, qos, _), count in counts.items()} == {"two": 0, "normal": 2}


def test_an_array_cannot_be_moved_to_the_top_once_the_task_with_its_id_has_ended():
    slurm = Harness(min_job_age=1)
    slurm.submit("-J", "long", "-a", "1-2")
    slurm.submit("-N4", "--exclusive")
    slurm.output("scancel", "1_2")
    slurm.advance(5)
    assert slurm.run("scontrol", "top", "1").stderr == "Job is no longer pending execution for job 1\n"
