"""Which troubles go into each mix.

Most bugs that the library misses take two troubles together. Chance alone would leave many pairs untried,
so each mix is made of the troubles that have met least in the mixes before it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, cycle, permutations, product
from random import Random

from fakeslurm.exploring.troubles import TROUBLES

Fits = Callable[[Sequence[str]], bool]

_SIZES = (3, 4, 5, 5, 6, 6, 7, 8)
# Taking something for failure shows only if the work succeeds, and taking it for success only if it fails.
_ENDS_WORK = (False, True, False, False, True)
# Few clients survive this rare coincidence. A search stops at its first failure, so it would hide the rest.
LATE_PAIR = frozenset({"lost-reply", "squeue-gap"})
LATE_FROM = 300


def groups(names: Sequence[str], fits: Fits, random: Random) -> Iterator[list[str]]:
    """Without end. Raises ValueError if no two of these troubles fit together."""
    enders = [name for name in names if "ends-work" in TROUBLES[name].traits]
    others = [name for name in names if name not in enders]
    harmless = _Meetings(filter(fits, combinations(others, 2)), others, random)
    deadly = _Meetings(filter(fits, product(enders, others)), others, random)

    def fits_early(group: Sequence[str]) -> bool:
        return not LATE_PAIR.issubset(group) and fits(group)

    if not any(map(fits_early, harmless.openings)):
        raise ValueError("too few kinds of fault are left to mix")
    return (
        (deadly if ends_work and deadly.openings else harmless).next(
            fits if place >= LATE_FROM else fits_early
        )
        for place, ends_work in enumerate(cycle(_ENDS_WORK))
    )


class _Meetings:
    def __init__(self, openings: Iterable[tuple[str, str]], others: Sequence[str], random: Random) -> None:
        """A group begins with one of `openings`, and is filled up from `others`."""
        self.openings = [*openings]
        self._others, self._random = others, random
        self._met: Counter[tuple[str, ...]] = Counter()
        random.shuffle(self.openings)

    def next(self, fits: Fits) -> list[str]:
        openings = sorted(self.openings, key=lambda pair: (self._met[pair] > 0, -self._need(*pair)))
        group = [*next(filter(fits, openings))]
        for _ in range(self._random.choice(_SIZES) - len(group)):
            wanted = {
                name: sum(self._need(name, each) for each in group) * self._random.uniform(1, 1.2)
                for name in self._others
                if name not in group
            }
            ranked = sorted(wanted, key=wanted.__getitem__, reverse=True)
            group = next(filter(fits, ([*group, name] for name in ranked)), group)
        self._met.update(permutations(group, 2))
        return group

    def _need(self, one: str, other: str) -> float:
        """A pair is wanted again and again, ever less, as its faults can miss each other in time."""
        times = self._met.get((one, other), 0)
        return TROUBLES[one].weight * TROUBLES[other].weight / (1 + times) + (0 if times else 0.5)
