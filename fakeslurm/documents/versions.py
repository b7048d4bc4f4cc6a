"""The versions of Slurm's API, and which of them a release has."""

from dataclasses import dataclass
from functools import cache

from fakeslurm.releases import Release, changes
from fakeslurm.releases.dating import Change

_KEPT = 4  # a release has its own version and the three before it
_OLDEST = 40


@dataclass(frozen=True, slots=True, eq=False)
class ApiChange:
    first: int  # the version that brought it: 42 for v0.0.42


@dataclass(frozen=True, slots=True)
class Api:
    """A version, as one release serves it."""

    number: int
    release: Release

    @property
    def name(self) -> str:
        return f"v0.0.{self.number}"

    @property
    def plugin(self) -> str:
        return f"data_parser/{self.name}"

    def has(self, change: ApiChange | Change) -> bool:
        """A release's change shows in every version that the release serves."""
        return change.first <= self.number if isinstance(change, ApiChange) else self.release.has(change)

    def is_within(self, since: ApiChange | Change | None, until: ApiChange | Change | None = None) -> bool:
        return (not since or self.has(since)) and not (until and self.has(until))


@cache
def apis_of(release: Release) -> dict[str, Api]:
    """By name, the oldest first. There are none where the release's JSON is not modelled."""
    if not release.has(changes.JSON_ON_MORE_COMMANDS):
        return {}
    numbers = range(max(release.api - _KEPT + 1, _OLDEST), release.api + 1)
    return {api.name: api for api in (Api(number, release) for number in numbers)}


def newest_api(release: Release) -> Api:
    return Api(release.api, release)
