"""JobInfo, StepInfo, NodeInfo and PartitionInfo, read as a front end reads them."""

import pytest
from msgspec import Struct
from msgspec.structs import astuple

from fakeslurm.releases import RELEASES
from fakeslurm.rpc.info import Tres
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.rpc.load_jobs import JobId, LoadJob, LoadJobs, LoadJobStates
from fakeslurm.rpc.load_nodes import LoadNodes, LoadPartitions
from fakeslurm.rpc.load_steps import LoadSteps, LoadStepsOfJob
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.node_states import NodeFlag, NodeState
from tests.harness import START, Harness
from tests.rpc.test_load_jobs import answer


def job(slurm, job_id):
    [found] = answer(slurm, LoadJob(JobId(int(job_id)))).select()
    return found


def field_names(record):
    kind = type(record)
    return [name for name in dir(kind) if not name.startswith("_") and not callable(getattr(kind, name))]


def kinds_in(value):
    yield type(value)
    if isinstance(value, Struct) and not isinstance(value, JobInfo):
        value = astuple(value)
    if isinstance(value, tuple | list):
        for part in value:
            yield from kinds_in(part)


@pytest.mark.parametrize("release", RELEASES)
def test_every_field_is_read_only_and_holds_nothing_of_the_model(release):
    slurm = Harness(release)
    for options in ["-Jlong", "-N2"], ["-Jfail"], ["-H", "-a1-3"], ["-dafterok:1"]:
        slurm.submit(*options)
    slurm.advance(20)
    records = [
        *answer(slurm, LoadJobs()).select(),
        *answer(slurm, LoadSteps()),
        *answer(slurm, LoadNodes()).values(),
        *answer(slurm, LoadPartitions()),
    ]
    assert len(records) == 4 + 1 + 4 + 2
    for record in records:
        for name in field_names(record):
            value = getattr(record, name)
            assert not [kind for kind in kinds_in(value) if ".model" in kind.__module__], name
            with pytest.raises(AttributeError):
                setattr(record, name, value)


def test_a_job_accrues_from_its_begin_time_once_the_scheduler_has_seen_it():
    slurm = Harness()
    job_id = slurm.submit("--begin=now+1hour")
    assert job(slurm, job_id).accrue_time is None
    slurm.advance(5)
    assert job(slurm, job_id).accrue_time == START + 3600
    assert slurm.output("squeue", "-h", "-O", "AccrueTime:") == "2030-01-07T13:00:00\n"
    assert "AccrueTime=2030-01-07T13:00:00\n" in slurm.output("scontrol", "show", "job")


def test_a_later_hold_ends_eligibility_and_keeps_the_accrue_time():
    slurm = Harness()
    slurm.submit("-Jlong", "-N4", "--exclusive")
    job_id = slurm.submit()
    slurm.advance(60)
    slurm.output("scontrol", "hold", job_id)
    held = job(slurm, job_id)
    assert (held.eligible_time, held.accrue_time) == (None, START)


def test_a_changed_copy_leaves_the_controllers_record_alone():
    slurm = Harness()
    job_id = slurm.submit("-H", "-a1-3", "-pbatch,debug")
    copy = job(slurm, job_id).as_task(2).in_partition("debug")
    assert (copy.label, copy.partition, copy.waiting_tasks) == ("1_2", "debug", ())
    assert (job(slurm, job_id).partition, job(slurm, job_id).waiting_tasks) == ("batch,debug", (1, 2, 3))


def test_billing_follows_the_partitions_weights():
    slurm = Harness()
    slurm.output("scontrol", "update", "PartitionName=debug", "TRESBillingWeights=cpu=3,node=1")
    assert job(slurm, slurm.submit("-H", "-pdebug", "-n2")).requested_tres == Tres(2, 2000, 1, billing=7)


def test_jobs_of_one_instant_have_different_sluids():
    slurm = Harness("26.05")
    slurm.submit("-H")
    slurm.cluster.controller.upcoming_id += 1023
    slurm.submit("-H")
    first, second = answer(slurm, LoadJobs()).select()
    assert first.sluid != second.sluid
    assert [each.id for each in answer(slurm, LoadJob(JobId(0, sluid=second.sluid))).select()] == [1025]


def test_the_answer_for_states_alone_has_nothing_else():
    slurm = Harness()
    slurm.submit("-Jlong")
    [only] = answer(slurm, LoadJobStates()).select()
    assert (only.id, only.shown_state, only.nodes, only.start_time) == (1, "RUNNING", (), None)


def test_steps_are_refused_only_for_an_unknown_job():
    slurm = Harness()
    slurm.submit("-Jlong")
    slurm.submit("-H")
    assert [step.label for step in answer(slurm, LoadStepsOfJob(JobId(1)))] == ["1.batch"]
    assert answer(slurm, LoadStepsOfJob(JobId(2))) == []
    with pytest.raises(SlurmError, match="Invalid job id specified"):
        answer(slurm, LoadStepsOfJob(JobId(3)))


def test_a_node_tells_what_is_in_use():
    slurm = Harness()
    slurm.submit("-Jlong", "-n3", "-wnode2")
    slurm.output("scontrol", "update", "NodeName=node2", "State=DRAIN", "Reason=fan")
    [node] = answer(slurm, LoadNodes(("node2", "node9"))).values()
    assert node.status == (NodeState.MIXED, NodeFlag.DRAIN, 3, 3000)
    assert (node.allocated_tres, node.free_memory, node.partitions) == (
        Tres(3, 3000),
        5000,
        ("batch", "debug"),
    )
