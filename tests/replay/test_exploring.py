import sys

from fakeslurm.faults import KINDS_WITHOUT_REST
from fakeslurm.releases import RELEASES
from fakeslurm.replay.exploring import try_seed
from fakeslurm.replay.random_scenarios import FAULTS, MUST_END, draw
from fakeslurm.replay.shrinking import shrink
from fakeslurm.scenario import from_definition
from tests.shell import output


def test_every_kind_of_fault_is_drawn():
    assert FAULTS.keys() == KINDS_WITHOUT_REST.keys()
    assert {
        fault["kind"] for seed in range(100) for fault in draw(seed)["faults"]
    } == KINDS_WITHOUT_REST.keys()


def test_drawn_scenarios_are_valid_and_their_outages_end():
    for seed in range(300):
        faults = from_definition(draw(seed), "drawn").faults
        assert all(fault.times or fault.duration for fault in faults if fault.kind in MUST_END)


def test_the_reference_client_passes_mixes_that_are_not_in_the_library():
    assert [try_seed("reference", seed).errors for seed in range(30)] == [()] * 30


def test_workers_give_what_this_process_does():
    program = """
from functools import partial
from fakeslurm.cli.progress import worker_pool
from fakeslurm.replay.exploring import try_seed

attempt = partial(try_seed, "reference")
with worker_pool(2) as pool:
    print(pool.map(attempt, range(6)) == [*map(attempt, range(6))])
"""
    assert output(sys.executable, "-c", program) == "True\n"  # it forks; pytest has threads


def test_shrinking_keeps_only_what_the_failure_needs():
    definition = {
        "cluster": {"accounting": False, "extern_step": True},
        "faults": [{"kind": "a", "times": 6, "skip": 3}, {"kind": "b", "duration": 80}, {"kind": "c"}],
        "workload": [{"count": 3, "runtime": 9, "array": "0-2"}, {"count": 2, "runtime": 9}],
    }

    def fails(candidate):
        faults = {fault["kind"]: fault for fault in candidate["faults"]}
        return (
            "accounting" in candidate["cluster"]
            and "a" in faults
            and faults.get("b", {}).get("duration", 0) > 15
        )

    assert shrink(definition, fails) == {
        "cluster": {"accounting": False},
        "faults": [{"kind": "a", "times": 1}, {"kind": "b", "duration": 20}],
        "workload": [{"count": 1, "runtime": 1}],
    }


def test_every_release_is_drawn():
    assert {draw(seed)["cluster"]["slurm_version"] for seed in range(100)} == RELEASES.keys()
