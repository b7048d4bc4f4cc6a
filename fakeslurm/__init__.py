"""A Slurm simulator and test double. Only the names here and in `fakeslurm.client` are public."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fakeslurm.audit.findings import Finding
    from fakeslurm.live.cluster import Cluster, Injection
    from fakeslurm.live.jobs_and_calls import Call, Job

__all__ = ["Call", "Cluster", "Finding", "Injection", "Job"]

# Loaded on first use, so that `import fakeslurm.client` needs only the standard library.
_MODULES = {
    "Call": "live.jobs_and_calls",
    "Cluster": "live.cluster",
    "Finding": "audit.findings",
    "Injection": "live.cluster",
    "Job": "live.jobs_and_calls",
}

if not TYPE_CHECKING:  # so that a type checker still catches a misspelt name

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
