from collections import Counter
from itertools import combinations

import pytest

from fakeslurm.exploring.mixes import BLOCK, Mix, Mixes
from fakeslurm.exploring.pace import Pace, pace_of
from fakeslurm.exploring.pairing import LATE_FROM, LATE_PAIR
from fakeslurm.exploring.troubles import TROUBLES
from fakeslurm.faults import KINDS
from fakeslurm.faults.tokens import need_rest
from fakeslurm.scenario import Scenario, from_definition
from tests.audit.stage import Stage

MIXES = Mixes(Scenario())
PACES = Pace(), Pace(jobs=3, runtime=0, pause=120)


def scenario_of(mix, mixes=MIXES):
    return from_definition(mixes.definition(mix), "mix")


def drawn(seeds, mixes=MIXES):
    return [mixes.draw(seed, PACES[seed % 2]) for seed in range(seeds)]


def test_every_kind_of_fault_that_a_command_can_meet_is_a_trouble():
    assert {trouble.kind for trouble in TROUBLES.values()} - {None} == KINDS.keys()


def test_every_pair_of_troubles_meets_within_one_block_and_where_a_failure_would_show():
    mixes = [MIXES.names(seed) for seed in range(BLOCK)]
    enders = {name for name, trouble in TROUBLES.items() if "ends-work" in trouble.traits}
    met = Counter(
        pair
        for names in mixes
        for pair in combinations(sorted(names), 2)
        if enders.isdisjoint(names) or not enders.isdisjoint(pair)
    )
    assert met.keys() == {pair for pair in combinations(sorted(TROUBLES), 2) if MIXES.fit_together(pair)}
    assert met["lost-reply", "query-outage"] >= 10


def test_with_rest_tokens_expire_and_every_release_has_an_api():
    def scenarios(mixes):
        return [scenario_of(mix, mixes) for mix in drawn(150, mixes)]

    with_rest = scenarios(Mixes(Scenario(), rest=True))
    assert any(need_rest(each.faults) for each in with_rest)
    assert "22.05" not in {each.cluster.slurm_version for each in with_rest}
    without = scenarios(MIXES)
    assert not any(need_rest(each.faults) for each in without)
    assert "22.05" in {each.cluster.slurm_version for each in without}


def test_the_pair_that_would_hide_the_others_comes_late_and_then_often():
    seeds = [seed for seed in range(BLOCK) if LATE_PAIR.issubset(MIXES.names(seed))]
    assert min(seeds) >= LATE_FROM
    assert len(seeds) >= 10


def test_kinds_can_be_left_out_down_to_two():
    kept = {"accounting-lag", "squeue-gap"}
    mixes = Mixes(Scenario(), without={trouble.kind or name for name, trouble in TROUBLES.items()} - kept)
    assert (
        {fault.kind for mix in drawn(10, mixes) for fault in scenario_of(mix).faults} == mixes.kinds == kept
    )
    with pytest.raises(ValueError, match="too few"):
        Mixes(Scenario(), without={trouble.kind or name for name, trouble in TROUBLES.items()})


def test_a_seed_gives_one_mix_wherever_the_search_began():
    assert Mixes(Scenario()).draw(BLOCK + 7, Pace()) == [MIXES.draw(s, Pace()) for s in (3, BLOCK + 7)][1]
    assert drawn(5, Mixes(Scenario(seed=1))) != drawn(5)


def assert_within_bounds(scenario):
    def calls(*kinds, command=None):
        faults = (f for f in scenario.faults if f.kind in kinds and (not command or command in f.commands))
        return sum(getattr(f, "stale_reads", 0) or getattr(f, "min_calls", 0) or f.times for f in faults)

    assert not [*scenario.futile_faults()]
    assert calls("lost-reply", "controller-outage", "config-error", command="sbatch") <= 2
    assert calls("controller-outage", "config-error", "squeue-gap", command="squeue") <= 6
    assert calls("accounting-outage", "accounting-lag", "stale-id") <= 6
    assert max(calls("squeue-gap"), calls("accounting-lag", "stale-id")) <= 4
    if scenario.cluster.min_job_age < 300:
        assert scenario.cluster.accounting
        assert not any(fault.kind == "lost-reply" and fault.effect for fault in scenario.faults)


def test_mixes_stay_within_the_librarys_bounds_also_as_they_shrink():
    mixes = drawn(200)
    shrunk = [simpler for mix in mixes[:20] for simpler in mix.simpler()]
    for mix in mixes + shrunk:
        assert_within_bounds(scenario_of(mix))


def test_a_slow_poller_is_kept_from_sacct_for_fewer_calls():
    def longest(pause):
        mixes = (MIXES.draw(seed, Pace(pause=pause)).troubles for seed in range(100))
        return max(mix["sacct-outage"]["times"] for mix in mixes if "sacct-outage" in mix)

    assert (longest(30), longest(120)) == (6, 4)


def test_a_client_may_fail_only_while_the_mix_ends_its_work():
    mix = Mix({"job-exit": {}, "squeue-gap": {"times": 1}})
    assert [scenario_of(each).expect.client_exit for each in (mix, *mix.simpler())] == ["any", "zero", "any"]


@pytest.mark.parametrize("cluster", [{"accounting": False}, {"min_job_age": 10}])
def test_the_users_own_cluster_rules_out_what_would_be_unfair_on_it(cluster):
    mixes = Mixes(from_definition({"cluster": cluster}, "given"))
    for mix in drawn(60, mixes):
        definition = mixes.definition(mix)
        assert_within_bounds(
            from_definition(definition | {"cluster": cluster | definition["cluster"]}, "mix")
        )


def test_the_pace_is_read_from_a_healthy_run():
    stage = Stage()
    stage.submit()
    stage.submit()
    for _ in range(4):
        stage.run("squeue")
        stage.repeat(1, 5, "sacct")
    assert pace_of(stage.exit().result.history) == Pace(jobs=2, runtime=10, pause=5)
