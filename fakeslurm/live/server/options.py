"""How a cluster is served, as against what it is made of, which its scenario says."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from fakeslurm.live.clocks import DEFAULT_CLOCK
from fakeslurm.releases import RELEASES, changes

if TYPE_CHECKING:
    from fakeslurm.scenario import Scenario

SITE_VARIABLE = "FAKESLURM_SITE"


@dataclass(frozen=True, kw_only=True)
class ServerOptions:
    """Each field is set by the command line's option of the same name."""

    clock: str = DEFAULT_CLOCK
    rest: bool = False

    def why_unsuited(self, scenario: Scenario, rest_option: str = "--rest") -> str | None:
        from fakeslurm.faults.tokens import need_rest

        release = RELEASES[scenario.cluster.slurm_version]
        if self.rest and not release.has(changes.JSON_ON_MORE_COMMANDS):
            return f"{rest_option} needs a later release, as the API of Slurm {release.name} is not modelled"
        return (
            f"the fault token-expiry needs {rest_option}"
            if need_rest(scenario.faults) and not self.rest
            else None
        )


DEFAULT_OPTIONS = ServerOptions()
