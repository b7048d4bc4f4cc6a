"""Heterogeneous jobs: what needs a clock, a fault or a look at the journal."""

import pytest

from fakeslurm.journal.records import Called, Changed, Submitted
from tests.faults.rig import Rig


def rig(*faults, **tables):
    slurm = Rig(*faults, **tables)
    slurm.submit("-J", "minute", "-n1", ":", "-N2")
    return slurm


def test_components_start_together_with_backfill_on_nodes_of_their_own():
    slurm = rig()
    assert slurm.queue("%i %T %r") == ["1+0 PENDING None", "1+1 PENDING None"]
    slurm.advance(2)
    assert slurm.queue("%i %T %N") == ["1+0 RUNNING node1", "1+1 RUNNING node[2-3]"]
    slurm.advance(60)
    assert slurm.accounted(fields="jobid,state") == ["1+0|COMPLETED", "1+1|COMPLETED"]


def test_no_component_starts_while_another_has_no_room():
    slurm = Rig()
    slurm.submit("-J", "minute", "-N2", "--exclusive")
    slurm.submit("-J", "long", "-n1", ":", "-N2")
    slurm.advance(59)
    assert slurm.queue("%i %r") == ["1 None", "2+0 Resources", "2+1 Resources"]
    slurm.advance(3)
    assert slurm.queue() == ["2+0 RUNNING", "2+1 RUNNING"]


def test_one_that_can_never_start_does_not_keep_later_jobs_waiting():
    slurm = Rig()
    slurm.submit("-N3", ":", "-N2")
    slurm.submit("-J", "long")
    slurm.advance(2)
    assert slurm.queue() == ["1+0 PENDING", "1+1 PENDING", "3 RUNNING"]


def test_the_journal_has_one_job_under_the_id_that_sbatch_printed():
    slurm = rig()
    slurm.advance(62)
    slurm.accounted()
    assert [each.job for each in slurm.journal if isinstance(each, Submitted)] == ["1"]
    changes = [(each.job, each.state) for each in slurm.journal if isinstance(each, Changed)]
    assert changes == [("1", "RUNNING"), ("1", "COMPLETED")]
    assert [each.said for each in slurm.journal if isinstance(each, Called)][-1] == {"COMPLETED": ["1"]}


def test_a_refused_component_leaves_nothing_in_the_queue_or_the_journal():
    slurm = Rig()
    assert slurm.run("sbatch", "-n1", ":", "-p", "nowhere", "--wrap", "true").status == 1
    assert slurm.queue() == []
    assert not [each for each in slurm.journal if isinstance(each, Submitted | Changed)]


def test_a_requeue_brings_back_even_a_component_that_was_cancelled():
    slurm = rig()
    slurm.advance(2)
    slurm.output("scancel", "1+1")
    assert slurm.queue() == ["1+0 RUNNING"]
    slurm.output("scontrol", "requeue", "1")
    slurm.advance(slurm.cluster.site.requeue_delay + 2)
    assert slurm.queue() == ["1+0 RUNNING", "1+1 RUNNING"]


@pytest.mark.parametrize("fault", ["node-failure", "preemption", "admin-cancel", "time-limit", "job-exit"])
def test_a_fault_that_ends_the_leader_leaves_no_component_behind(fault):
    slurm = rig(fault)
    slurm.advance(300)
    slurm.heal()
    slurm.advance(600)
    assert slurm.queue() == []
    assert slurm.output("sinfo", "-h", "-p", "batch", "-o", "%C").startswith("0/")


def test_each_component_counts_toward_the_limit_on_submitted_jobs():
    slurm = Rig(cluster={"max_submit_jobs": 2})
    assert slurm.run("sbatch", "-H", ":", ":", "--wrap", "true").status == 1
    assert slurm.run("sbatch", "-H", ":", "--wrap", "true").status == 0
