"""Settings for property tests: the same examples on every run, and no deadline for a busy machine to miss."""

from hypothesis import HealthCheck, settings

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
