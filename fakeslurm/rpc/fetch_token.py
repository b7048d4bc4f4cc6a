"""Asking the controller for a token."""

from typing import ClassVar

from fakeslurm.journal.records import Purpose
from fakeslurm.rpc.request import Context, Request
from fakeslurm.site import policy
from fakeslurm.vocabulary.refusals import Refusal


class FetchToken(Request[str], frozen=True):
    purpose: ClassVar[Purpose] = "read"
    message: ClassVar[str] = "REQUEST_AUTH_TOKEN"

    lifespan: int  # seconds
    user: str | None = None  # None is the caller

    def serve(self, context: Context) -> str:
        cluster, uid = context.cluster, context.caller.uid
        if not cluster.tokens:
            raise Refusal.NO_PLUGIN.error()
        own_name = cluster.users.user_name(uid) or str(uid)
        if self.user not in (None, own_name) and not policy.is_administrator(cluster.site, uid):
            raise Refusal.USER_ID.error()
        return cluster.tokens.issue(self.user or own_name, cluster.clock.now, self.lifespan)
