"""Which Slurm's rules apply, where they differ."""

Release = tuple[int, int]

NEWEST: Release = (24, 11)
# Nothing between 22.05 and 24.11 was recorded, so each change is put down to the first release after 22.05.
NEW: Release = (23, 2)


def is_old(release: Release) -> bool:
    return release < NEW
