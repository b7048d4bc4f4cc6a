"""Which Slurm's rules apply, where they differ."""

Release = tuple[int, int]

NEWEST: Release = (24, 11)


def is_old(release: Release) -> bool:
    """True for 22.05. Nothing between it and 24.11 was recorded, so the release of each change is unknown."""
    return release <= (22, 5)
