"""The mix of troubles for each seed, and the simpler mixes that it can shrink to."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from fakeslurm.audit.history import DEADLY_FAULTS
from fakeslurm.exploring.pace import Pace
from fakeslurm.exploring.pairing import groups
from fakeslurm.exploring.troubles import TROUBLES, Dice, is_fair
from fakeslurm.replay.random_scenarios import Definition
from fakeslurm.scenario import Scenario
from fakeslurm.scenario.errors import ScenarioError, unknown
from fakeslurm.site.description import DEFAULT_SITE
from fakeslurm.syntax.choices import choose

BLOCK = 500  # seeds whose mixes are chosen together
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
        if keys.get(dropped) or keys.get(dropped) is False:
            yield {key: value for key, value in keys.items() if key != dropped}
    for key, least in _LEAST.items():
        # A moment is either the start, or where it was aimed; in between, it would hang on a race.
        smaller = (
            () if keys.get(key, least) <= least else (least, least if key == "after" else keys[key] // 2)
        )
        for value in dict.fromkeys(smaller):
            calls = {"min_calls": value} if key == "times" and keys.get("min_calls") else {}
            yield keys | {key: value} | calls


def omissible(word: str) -> str:
    """The kind of fault, or the setting, that a user means. Raises ScenarioError."""
    known = sorted({trouble.kind or name for name, trouble in TROUBLES.items()})
    if not (name := choose(word, known)):
        raise ScenarioError(unknown("kind of fault or setting", word, known))
    return name


class Mixes:
    """The mixes that suit a cluster. `given` has what the user asked of every run."""

    def __init__(self, given: Scenario, *, rest: bool = False, without: Collection[str] = ()) -> None:
        """Raises ValueError if `without` leaves too little."""
        self._given_kinds = {fault.kind for fault in given.faults}
        self._salt = given.seed
        self._ends_work = not DEADLY_FAULTS.isdisjoint(self._given_kinds)
        self._settings: Definition = {}
        self._traits: Counter[str] = Counter({"no-rest": int(not rest)})
        if not given.cluster.accounting:  # a slow poller must still find its job in the controller
            self._settings = TROUBLES["no-accounting"].keys(Dice())
            self._traits["no-accounting"] = 1
        elif given.cluster.min_job_age < DEFAULT_SITE.min_job_age:
            self._traits["purge"] = 1
        self._traits["lost-reply"] = int("lost-reply" in self._given_kinds)
        wanted = (name for name, trouble in TROUBLES.items() if (trouble.kind or name) not in without)
        self._usable = [name for name in wanted if self.fit_together([name])]
        self._begin(0)

    @property
    def kinds(self) -> set[str]:
        """Of fault, in any mix."""
        return {kind for name in self._usable if (kind := TROUBLES[name].kind)} | self._given_kinds

    def draw(self, seed: int, pace: Pace) -> Mix:
        names = self.names(seed)
        dice = Dice(f"keys:{self._salt}:{seed}")
        dice.prepare(pace, self._traits_of(names))
        return Mix({name: trouble.keys(dice) for name, trouble in TROUBLES.items() if name in names})

    def names(self, seed: int) -> list[str]:
        block, place = divmod(seed, BLOCK)
        if block != self._block:
            self._begin(block)
        self._chosen += islice(self._coming, max(place + 1 - len(self._chosen), 0))
        return self._chosen[place]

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

    def _begin(self, block: int) -> None:
        self._block = block
        self._coming = groups(self._usable, self.fit_together, Random(f"mixes:{self._salt}:{block}"))
        self._chosen: list[list[str]] = []
