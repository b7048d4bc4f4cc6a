"""When a change came to Slurm, as far as that is known."""

from dataclasses import dataclass

Number = tuple[int, int]


@dataclass(frozen=True, slots=True, eq=False)
class Change:
    first: Number  # the first release that is taken to have it
    is_exact: bool  # if not, a release that nobody has looked at may have brought it


def brought_by(release: str) -> Change:
    return Change(_number(release), is_exact=True)


def first_seen_on(release: str) -> Change:
    return Change(_number(release), is_exact=False)


def _number(release: str) -> Number:
    year, month = release.split(".")
    return int(year), int(month)
