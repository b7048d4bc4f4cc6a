import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fakeslurm.model.records.nodes import Inventory, Share
from fakeslurm.model.running.step_placement import place_step
from fakeslurm.site.description import Gres, Site
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.step_request import NodesBusy, StepRequest

NODES = list(Inventory(Site(), 0).nodes.values())
ONE_GPU = (Gres("gpu", None, 1),)


def job(*cpus, gpus=0):
    gres = (Gres("gpu", "a100", gpus, tuple(range(gpus))),) if gpus else ()
    return tuple(Share(node, n, n * 1000, n, gres) for node, n in zip(NODES, cpus, strict=False))


def step(ntasks, nodes=1, **more):
    return StepRequest(name="x", ntasks=ntasks, min_nodes=nodes, max_nodes=nodes, **more)


@pytest.mark.parametrize(
    ("ntasks", "how", "ranks"),
    [
        (6, {}, ((0, 1, 2, 3), (4,), (5,))),
        (4, {}, ((0, 1), (2,), (3,))),
        (6, {"distribution": "cyclic"}, ((0, 3, 4, 5), (1,), (2,))),
        (6, {"distribution": "plane", "plane_size": 2}, ((0, 1, 4, 5), (2,), (3,))),
        (10, {"overcommit": True}, ((0, 1, 2, 3, 4, 5), (6, 7), (8, 9))),
        (3, {"distribution": "arbitrary", "required_nodes": ("node3", "node1", "node2")}, ((1,), (2,), (0,))),
    ],
)
def test_tasks_are_laid_out_as_slurm_does(ntasks, how, ranks):
    assert place_step(job(4, 1, 1), step(ntasks, 3, **how), []).ranks == ranks


def test_a_step_passes_over_a_node_that_is_too_small_or_in_use():
    assert place_step(job(1, 4), step(3), []).shares[0].node.name == "node2"
    first = place_step(job(4, 4), step(1, exact=True), []).shares
    assert place_step(job(4, 4), step(1, exact=True), first).shares[0].node.name == "node2"


def test_a_step_that_is_not_exact_needs_its_nodes_to_itself():
    first = place_step(job(4), step(1, exact=True), []).shares
    with pytest.raises(NodesBusy):
        place_step(job(4), step(1), first)
    assert place_step(job(4), step(1, overlap=True), first).shares[0].cpus == 4


def test_parallel_steps_get_different_gpus_until_there_are_none():
    held = []
    for index in range(2):
        held += place_step(job(4, gpus=2), step(1, exact=True, gres_per_task=ONE_GPU), held).shares
        assert held[-1].gres[0].indices == (index,)
    with pytest.raises(NodesBusy):
        place_step(job(4, gpus=2), step(1, exact=True, gres_per_job=ONE_GPU), held)


@pytest.mark.parametrize(
    ("request_", "reason"),
    [
        (step(5), "More processors"),
        (step(1, cpus_per_task=5), "More processors"),
        (step(1, memory_per_node=4001), "Memory required"),
        (step(1, memory_per_cpu=4001), "Memory required"),
        (step(3, memory_per_cpu=1500), "More processors"),
        (step(1, gres_per_node=(Gres("gpu", None, 3),)), "Invalid generic resource"),
        (step(3, gres_per_task=ONE_GPU), "Invalid generic resource"),
        (step(1, required_nodes=("node2",)), "Requested node configuration"),
    ],
)
def test_what_can_never_fit_is_refused_and_does_not_wait(request_, reason):
    with pytest.raises(SlurmError, match=reason):
        place_step(job(4, gpus=2), request_, [])


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.integers(1, 4), min_size=1, max_size=4),
    st.lists(
        st.tuples(
            st.integers(1, 6),
            st.integers(1, 4),
            st.integers(1, 2),
            st.booleans(),
            st.sampled_from(["block", "cyclic", "plane"]),
        )
    ),
)
def test_steps_never_hold_more_than_their_job_and_every_task_has_a_place(cpus, wishes):
    allocation, held = job(*cpus), []
    for ntasks, nodes, per_task, exact, distribution in wishes:
        request = step(
            ntasks, min(nodes, ntasks), cpus_per_task=per_task, exact=exact, distribution=distribution
        )
        try:
            shares, ranks, _ = place_step(allocation, request, held)
        except SlurmError:
            continue
        held += shares
        assert sorted(rank for each in ranks for rank in each) == list(range(ntasks))
        assert all(share.cpus >= share.tasks * per_task > 0 for share in shares)
    for share in allocation:
        assert sum(each.cpus for each in held if each.node is share.node) <= share.cpus
