"""Faults of the tokens with which a client of slurmrestd proves who it is."""

from collections.abc import Iterable
from typing import ClassVar

from fakeslurm.faults.base import Fault
from fakeslurm.faults.calls import CallFault
from fakeslurm.faults.keys import Count
from fakeslurm.model.seams import Exchange


class TokenExpiry(CallFault, kw_only=True):
    """A token that has worked is refused from now on. A new one works."""

    stage: ClassVar[int] = -1

    times: Count | None = 1

    def concerns(self, exchange: Exchange) -> bool:
        """A client that fetches a token for each request never holds one for long enough."""
        return exchange.reused_token is not None and super().concerns(exchange)

    def strike(self, exchange: Exchange) -> None:
        assert self.cluster.tokens and exchange.reused_token
        self.cluster.tokens.expire(exchange.reused_token)
        exchange.refuse_token(self.cluster.site.database_port)


def need_rest(faults: Iterable[Fault]) -> bool:
    """Whether one of them can strike only where slurmrestd is served."""
    return any(isinstance(fault, TokenExpiry) for fault in faults)
