import pytest
from msgspec.structs import replace

from fakeslurm.rpc import submit_job
from fakeslurm.rpc.allocations import AllocateResources, CompleteAllocation, ConfirmAllocation
from fakeslurm.rpc.create_step import CreateStep
from fakeslurm.rpc.gateway import Gateway
from fakeslurm.rpc.request import Caller
from fakeslurm.rpc.submit_job import PollJob, SubmitJob
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.states import State
from fakeslurm.vocabulary.step_request import NodesBusy, StepRequest
from tests.harness import START, Harness

ONE_TASK = StepRequest(name="step", ntasks=1, min_nodes=1, max_nodes=1)


@pytest.fixture
def slurm():
    return Harness()


def job(name="quick", script="#!/bin/sh\n", **fields):
    return JobRequest(name=name, uid=0, gid=0, script=script, **fields)


def connect(slurm):
    return Gateway(slurm.cluster, Caller({}), "test")


def answer(slurm, request, gateway=None):
    with pytest.raises(StopIteration) as end:
        next((gateway or connect(slurm)).send(request))
    slurm.advance(0)
    return end.value.value


def allocate(slurm, **fields):
    return answer(slurm, AllocateResources(job(script=None, **fields), ("true",), {}))


def test_a_submission_journals_its_job_and_its_work_without_a_command_line(slurm):
    def record_of(request):
        gateway = connect(slurm)
        answer(slurm, SubmitJob(request), gateway)
        return gateway.record

    first, again, other = (record_of(job(script=f"#!/bin/sh\n{line}\n")) for line in ("ls", "ls", "pwd"))
    assert [record.submitted for record in (first, again, other)] == ["1", "2", "3"]
    assert first.fingerprint == again.fingerprint != other.fingerprint
    assert first.work == again.work != other.work


def test_a_refused_submission_still_has_a_fingerprint(slurm):
    gateway = connect(slurm)
    with pytest.raises(SlurmError, match="Invalid partition"):
        next(gateway.send(SubmitJob(job(partitions=("nowhere",)))))
    assert gateway.record.fingerprint
    assert gateway.record.submitted is None


def test_trying_a_job_out_uses_up_an_id_and_queues_nothing(slurm):
    assert answer(slurm, submit_job.TestJob(job(min_nodes=2))) == (1, START, 2, "node[1-2]", "batch")
    assert answer(slurm, SubmitJob(job("long"))).id == 2
    assert slurm.output("squeue", "-h", "-o", "%i") == "2\n"


def test_an_array_has_ended_once_all_its_tasks_have(slurm):
    submitted = answer(slurm, SubmitJob(job("fail", array="1-2%1")))
    slurm.advance(15)
    assert not answer(slurm, PollJob(submitted.id, "fail"))
    slurm.advance(15)
    assert answer(slurm, PollJob(submitted.id, "fail"))
    assert submitted.unfinished_id() is None
    assert sorted(submitted.ends()) == [([f"1_{n}"], State.FAILED, wait_status.exited(3)) for n in (1, 2)]


def test_only_a_job_that_has_had_nodes_is_confirmed(slurm):
    running, held = allocate(slurm, ntasks=2), allocate(slurm, hold=True)
    assert answer(slurm, ConfirmAllocation(running.id)).shares == [("node1", 2, 2, (), 2)]
    for job_id, reason in (held.id, "Job is pending execution"), (9, "Invalid job id"):
        with pytest.raises(SlurmError, match=reason):
            answer(slurm, ConfirmAllocation(job_id))


@pytest.mark.parametrize(
    ("status", "state"),
    [(0, State.COMPLETED), (wait_status.exited(2), State.FAILED), (None, State.CANCELLED)],
)
def test_an_allocation_ends_as_its_tasks_did(slurm, status, state):
    allocation = allocate(slurm)
    answer(slurm, CompleteAllocation(allocation.id, status))
    assert allocation.state is state
    with pytest.raises(SlurmError, match="already completing or completed"):
        answer(slurm, CreateStep(allocation.id, ONE_TASK))


def test_a_step_holds_its_share_until_it_is_abandoned(slurm):
    request = CreateStep(allocate(slurm).id, ONE_TASK)
    first = answer(slurm, request)
    with pytest.raises(NodesBusy):
        answer(slurm, request)
    first.abandon(None, at_once=False)
    assert (first.id, answer(slurm, request).id) == (0, 1)


def test_a_step_has_no_more_tasks_on_a_node_than_the_site_allows():
    slurm = Harness(max_tasks_per_node=3)
    job_id = allocate(slurm).id
    crowded = replace(ONE_TASK, ntasks=3, overcommit=True)
    assert answer(slurm, CreateStep(job_id, crowded)).ranks == ((0, 1, 2),)
    with pytest.raises(SlurmError, match="Task count"):
        answer(slurm, CreateStep(job_id, replace(crowded, ntasks=4)))


@pytest.mark.parametrize(("version", "tasks"), [("24.11", [4, 2]), ("26.05", [3, 3])])
def test_a_spread_job_has_its_tasks_dealt_evenly_on_newer_releases(version, tasks):
    allocation = allocate(Harness(version), ntasks=6, min_nodes=2, max_nodes=2, spread=True)
    assert [share.tasks for share in allocation.shares] == tasks
