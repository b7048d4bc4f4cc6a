"""The Slurm releases that can be imitated. Nothing outside this package compares their numbers.

Code asks `release.has(changes.SOMETHING)`, and a table's row says `since=` or `until=` a change.
"""

from dataclasses import dataclass

from fakeslurm.releases.dating import Change, Number


@dataclass(frozen=True, slots=True, eq=False)  # there is one of each, and it is a key of many caches
class Release:
    number: Number
    patch: int  # the one that was recorded
    api: int  # the major version of libslurm, from which the protocol's follows

    @property
    def name(self) -> str:
        year, month = self.number
        return f"{year}.{month:02}"

    @property
    def full_name(self) -> str:
        return f"{self.name}.{self.patch}"

    def has(self, change: Change) -> bool:
        return change.first <= self.number


RELEASES = {
    release.name: release
    for release in (
        Release((22, 5), patch=8, api=38),
        Release((24, 11), patch=5, api=42),
        Release((26, 5), patch=5, api=45),
    )
}
DEFAULT_RELEASE = RELEASES["24.11"]
