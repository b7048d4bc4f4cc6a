"""The mix of troubles for each seed, and the simpler mixes that it can shrink to.

Most bugs that the library misses take two troubles together. Chance alone would leave many pairs untried,
so each mix is made of the troubles that have met least in the seeds before it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, cycle, permutations, product
from random import Random

from fakeslurm.audit.history import DEADLY_FAULTS
from fakeslurm.audit.terms import USUAL_MIN_JOB_AGE
from fakeslurm.exploring.pace import Pace
from fakeslurm.exploring.troubles import TROUBLES, Dice, is_fair
from fakeslurm.replay.random_scenarios import Definition
from fakeslurm.scenario import Scenario

BLOCK = 500  # seeds whose mixes are chosen together
_SIZES = (3, 4, 5, 5, 6, 6, 7, 8)
# Taking something for failure shows only if the work succeeds, and taking it for success only if it fails.
_ENDS_WORK = (False, True, False, False, True)
# Without one of these a fault is as mild as before, or milder. Others would widen it beyond the bounds.
_TRIMMINGS = ("skip", "error", "exit_code", "kill")
_LEAST = {"times": 1, "stale_reads": 1, "after": 0, "delay": 1}


@dataclass(frozen=True)
class Mix:
    troubles: dict[str, Definition]  # the keys of each, by its name

    def simpler(self) -> Iterator["Mix"]:
        """Whole troubles go first, as each that goes makes the later tries fewer."""
        for dropped in self.troubles:
            yield Mix({name: keys for name, keys in self.troubles.items() if name != dropped})
        for name, keys in self.troubles.items():
            for simpler in _simpler_keys(keys):
                yield replace(self, troubles=self.troubles | {name: simpler})


def _simpler_keys(keys: Definition) -> Iterator[Definition]:
    for dropped in _TRIMMINGS:
        if keys.get(dropped) not in (None, 0) or keys.get(dropped) is False:
            yield {key: value for key, value in keys.items() if key != dropped}
    for key, least in _LEAST.items():
        # A moment is either the start, or where it was aimed; in between, it would hang on a race.
        smaller = (
            () if keys.get(key, least) <= least else (least, least if key == "after" else keys[key] // 2)
        )
        for value in dict.fromkeys(smaller):
            calls = {"min_calls": value} if key == "times" and keys.get("min_calls") else {}
            yield keys | {key: value} | calls


class Mixes:
    """The mixes that suit a cluster. `given` has what the user asked of every run."""

    def __init__(self, given: Scenario, *, rest: bool = False) -> None:
        self._salt = given.seed
        self._ends_work = any(fault.kind in DEADLY_FAULTS for fault in given.faults)
        self._settings: Definition = {}
        self._traits: Counter[str] = Counter({"no-rest": int(not rest)})
        if not given.cluster.accounting:  # a slow poller must still find its job in the controller
            self._settings = TROUBLES["no-accounting"].keys(Dice())
            self._traits["no-accounting"] = 1
        elif given.cluster.min_job_age < USUAL_MIN_JOB_AGE:
            self._traits["purge"] = 1
        self._traits["lost-reply"] = sum(fault.kind == "lost-reply" for fault in given.faults)
        self._blocks: dict[int, tuple[Iterator[list[str]], list[list[str]]]] = {}

    def draw(self, seed: int, pace: Pace) -> Mix:
        names = self.names(seed)
        dice = Dice(f"keys:{self._salt}:{seed}")
        dice.prepare(pace, self._traits_of(names))
        return Mix({name: trouble.keys(dice) for name, trouble in TROUBLES.items() if name in names})

    def names(self, seed: int) -> list[str]:
        block, place = divmod(seed, BLOCK)
        if block not in self._blocks:
            self._blocks = {block: (self._block(Random(f"mixes:{self._salt}:{block}")), [])}
        coming, chosen = self._blocks[block]
        while len(chosen) <= place:
            chosen.append(next(coming))
        return chosen[place]

    def definition(self, mix: Mix) -> Definition:
        """As a scenario file would have it."""
        faults, cluster = [], dict(self._settings)
        for name, keys in mix.troubles.items():
            if kind := TROUBLES[name].kind:
                faults.append({"kind": kind, **keys})
            else:
                cluster |= keys
        may_fail = self._ends_work or self._traits_of([*mix.troubles])["ends-work"]
        return {
            "cluster": cluster,
            "faults": faults,
            "expect": {"client_exit": "any" if may_fail else "zero"},
        }

    def fit_together(self, names: Sequence[str]) -> bool:
        return is_fair(self._traits_of(names))

    def _traits_of(self, names: Sequence[str]) -> Counter[str]:
        return self._traits + Counter(trait for name in names for trait in TROUBLES[name].traits)

    def _block(self, random: Random) -> Iterator[list[str]]:
        coverings = {ends_work: self._covering(random, ends_work=ends_work) for ends_work in (False, True)}
        return (next(coverings[ends_work]) for ends_work in cycle(_ENDS_WORK))

    def _covering(self, random: Random, *, ends_work: bool) -> Iterator[list[str]]:
        enders = {name for name, trouble in TROUBLES.items() if "ends-work" in trouble.traits}
        usable = [name for name in TROUBLES if name not in enders and self.fit_together([name])]
        pairs = product(sorted(enders), usable) if ends_work else combinations(usable, 2)
        openings = [pair for pair in pairs if self.fit_together(pair)]
        random.shuffle(openings)
        met: dict[tuple[str, str], int] = defaultdict(int)

        def need(one: str, other: str) -> float:
            """A pair is wanted again and again, ever less, as its faults can miss each other in time."""
            times = met[one, other]
            return TROUBLES[one].weight * TROUBLES[other].weight / (1 + times) + (0 if times else 0.5)

        while True:
            # Each mix begins with a pair that has not met, if there is one, or else with the most wanted.
            names = [*max(openings, key=lambda pair: (not met[pair], need(*pair)))]
            size = random.choice(_SIZES)
            for _ in range(size - len(names)):
                others = [name for name in usable if name not in names]
                wanted = {name: sum(need(name, each) for each in names) for name in others}
                others.sort(key=lambda name: -wanted[name] * random.uniform(1, 1.2))
                names.append(next(name for name in others if self.fit_together([*names, name])))
            for pair in permutations(names, 2):
                met[pair] += 1
            yield names
