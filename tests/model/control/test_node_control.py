import pytest

from fakeslurm.model.control import node_control
from fakeslurm.vocabulary.states import State
from tests.harness import Harness


@pytest.mark.parametrize(
    ("option", "requeue", "state"),
    [
        ("--requeue", None, State.PENDING),
        ("--no-requeue", None, State.NODE_FAIL),
        ("--requeue", False, State.NODE_FAIL),
        ("--no-requeue", True, State.PENDING),
    ],
)
def test_a_job_on_a_lost_node_comes_back_as_told_or_else_as_it_asked(option, requeue, state):
    harness = Harness()
    harness.submit("-J", "long", "-N", "2", option)
    cluster = harness.cluster
    node_control.set_down(cluster, cluster.inventory.nodes["node2"], "lost", requeue=requeue)
    harness.advance(1)
    assert cluster.controller.jobs[1].state is state
    assert cluster.inventory.nodes["node1"].used_cpus == 0


def test_a_drained_node_keeps_its_job_and_takes_no_other_until_it_is_resumed():
    harness = Harness()
    cluster, node = harness.cluster, harness.cluster.inventory.nodes["node1"]
    harness.submit("-J", "long", "-w", "node1")
    node_control.drain(cluster, node, "repair")
    harness.submit("-J", "long", "-w", "node1")
    assert node.job_ids == {1}
    node_control.resume(cluster, node)
    harness.advance(0)
    assert (node.job_ids, node.reason) == ({1, 2}, None)
