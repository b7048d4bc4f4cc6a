"""What a search that found nothing has tried."""

from itertools import combinations

from fakeslurm.audit.findings import Result
from fakeslurm.audit.wording import count


class Coverage:
    def __init__(self, kinds: int) -> None:
        self._possible = kinds
        self.seeds = self._jobs = self._calls = self._untested = 0
        self._kinds: set[str] = set()
        self._pairs: set[tuple[str, str]] = set()

    def add(self, result: Result) -> None:
        fired = sorted({fault.kind for fault in result.history.faults.values() if fault.firings})
        self.seeds += 1
        self._jobs += result.load.jobs
        self._calls += result.load.calls
        self._untested += result.verdict == "inconclusive"
        self._kinds.update(fired)
        self._pairs.update(combinations(fired, 2))

    def __str__(self) -> str:
        untested = f" {count(self._untested, 'seed')} tested nothing." if self._untested else ""
        return (
            f"{count(self._jobs, 'job')}, {count(self._calls, 'call')}, and {len(self._kinds)} of "
            f"{self._possible} kinds of fault fired, in {count(len(self._pairs), 'pair')}.{untested}"
        )
