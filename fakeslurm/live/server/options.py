"""How a cluster is served, as against what it is made of, which its scenario says."""

from dataclasses import dataclass

from fakeslurm.live.clocks import DEFAULT_CLOCK

SITE_VARIABLE = "FAKESLURM_SITE"


@dataclass(frozen=True, kw_only=True)
class ServerOptions:
    """Each field is set by the command line's option of the same name."""

    clock: str = DEFAULT_CLOCK


DEFAULT_OPTIONS = ServerOptions()
