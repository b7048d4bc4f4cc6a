from fakeslurm.faults import KINDS
from fakeslurm.replay.drawing import FAULTS, MUST_END, draw
from fakeslurm.replay.exploring import explore
from fakeslurm.replay.shrinking import shrink
from fakeslurm.scenario import from_definition


def test_every_kind_of_fault_is_drawn():
    assert FAULTS.keys() == KINDS.keys()
    assert {fault["kind"] for seed in range(100) for fault in draw(seed)["faults"]} == KINDS.keys()


def test_drawn_scenarios_are_valid_and_their_outages_end():
    for seed in range(300):
        faults = from_definition(draw(seed), "drawn").faults
        assert all(fault.times or fault.duration for fault in faults if fault.kind in MUST_END)


def test_the_reference_client_passes_mixes_that_are_not_in_the_library():
    seeds = range(60)
    with explore(seeds, "reference") as trials:
        assert [(trial.seed, trial.errors) for trial in trials] == [(seed, ()) for seed in seeds]


def test_several_processes_give_what_one_does():
    with explore(range(6), "reference") as alone, explore(range(6), "reference", 2) as together:
        assert list(alone) == list(together)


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
