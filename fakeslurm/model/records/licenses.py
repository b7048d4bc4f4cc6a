"""The cluster's licences, and how many of each its jobs hold."""

from collections import Counter
from collections.abc import Mapping

from fakeslurm.site.description import Site
from fakeslurm.syntax.licenses import LicenseCounts, parse_licenses
from fakeslurm.vocabulary.refusals import Refusal


class Licenses:
    def __init__(self, site: Site, now: float) -> None:
        self._release = site.release
        self.totals = dict(site.licenses)
        self.used: Counter[str] = Counter()
        self.last_update = now
        self._held: dict[int, LicenseCounts] = {}  # by job id

    def choices(self, text: str | None) -> tuple[LicenseCounts, ...]:
        """The sets that would satisfy a request. Raises Slurm's refusal if the cluster lacks one of them."""
        try:
            choices = parse_licenses(text or "", self._release)
        except ValueError:
            raise Refusal.LICENSE.error() from None
        if any(count > self.totals.get(name, -1) for choice in choices for name, count in choice):
            raise Refusal.LICENSE.error()
        return choices

    def first_free(self, text: str | None, withheld: Mapping[str, int]) -> LicenseCounts | None:
        """The first of the choices that can be had without touching what is used or `withheld`."""
        for choice in self.choices(text):
            if all(n <= self.totals[name] - self.used[name] - withheld.get(name, 0) for name, n in choice):
                return choice
        return None

    def held_by(self, job_id: int) -> LicenseCounts:
        return self._held.get(job_id, ())

    def take(self, job_id: int, counts: LicenseCounts, now: float) -> None:
        self._held[job_id] = counts
        self.used.update(dict(counts))
        self.last_update = now

    def give_back(self, job_id: int, now: float) -> None:
        if counts := self._held.pop(job_id, None):
            self.used.subtract(dict(counts))
            self.last_update = now
