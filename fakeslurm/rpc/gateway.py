"""One call's way to the daemons: it sends requests past the faults, counts their cost, and journals them."""

from collections.abc import Callable
from functools import partial

from fakeslurm.journal.records import PURPOSES, Called, Purpose, printable
from fakeslurm.journal.work import describe_work
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.seams import Exchange
from fakeslurm.rpc.request import TOKEN_VARIABLE, Caller, Context, Reply, Request
from fakeslurm.rpc.waiting import Block, Run, Sleeper
from fakeslurm.vocabulary.errors import SlurmError

_RANKS: dict[str, int] = {purpose: rank for rank, purpose in enumerate(PURPOSES)}


class Gateway:
    """Without a request, a caller has what any process on a login node has: slurm.conf, the user database,
    the time and the machine.
    """

    def __init__(self, cluster: SimulatedCluster, caller: Caller, command: str) -> None:
        """`command` is what a fault's `commands` is compared with."""
        self._cluster = cluster
        self._command = command
        self.caller = caller
        self.site = cluster.site
        self.users = cluster.users
        self.machine = cluster.machine
        self.digest = cluster.digest
        self.is_stranger = False  # then the call is left out of the journal
        self.record = Called(cluster.clock.now, next(cluster.call_ids), client=caller.client)
        self.record.busy = round(cluster.clock.client_busy, 4)
        self.exchange: Exchange | None = None  # the latest
        self._verdicts: dict[int, bool] = {}

    @property
    def now(self) -> float:
        return self._cluster.clock.now

    @property
    def is_journalled(self) -> bool:
        return self._cluster.journal is not None and not self.is_stranger

    def scaled(self, seconds: float) -> float:
        """One of Slurm's own waiting times, under the cluster's `speed`."""
        return self._cluster.clock.scaled(seconds)

    def sleeper(self, resume: Callable[[], None]) -> Sleeper:
        return Sleeper(self._cluster, resume)

    def note_purpose(self, purpose: Purpose) -> None:
        """Each request does this. A front end adds what it set out to do, if it may not get that far."""
        known = self.record.purpose
        if known is None or _RANKS[purpose] > _RANKS[known]:
            self.record.purpose = purpose

    def begin_round(self) -> None:
        """From here on, faults count this as a new call. Until then its requests share one fate."""
        self._verdicts = {}

    def send(self, request: Request[Reply]) -> Run[Reply]:
        """Raises the daemon's SlurmError, or Unreachable if a fault gets in the way."""
        cluster, record, messages = self._cluster, self.record, request.messages
        job_names = partial(request.job_names, cluster)
        exchange = self.exchange = Exchange(
            record.id,
            self._command,
            request.daemon,
            request.purpose,
            messages,
            request.is_repeat,
            request.outlives_timeout,
            job_names,
            self._verdicts,
            cluster.controller.label_of(self.caller.env.get("SLURM_JOB_ID")) is not None,
            partial(request.asked, cluster),
            is_from_rest=record.endpoint is not None,
        )
        self.note_purpose(request.purpose)
        if request.daemon == "controller":
            record.controller_rpcs += len(messages)
        else:
            record.database_rpcs += len(messages)
        if cluster.journal:
            record.asked += request.asked(cluster)
            if job := request.fingerprinted():
                # A REST request has no command line to tell it from another.
                line = job.submit_line or repr(job)
                record.fingerprint = self.digest(job.script or "", self.caller.cwd, line)
                record.work = describe_work(job, job.arguments, job.environment, self.digest)
        self._authenticate(exchange)
        for seams in tuple(cluster.seams):
            seams.exchange_begins(exchange)
        try:
            serve = partial(_serve, request, Context(cluster, self.caller, record, exchange))
            return (yield from self._deliver(exchange, serve))
        finally:
            for seams in tuple(cluster.seams):
                seams.exchange_ends(exchange)

    def _deliver(self, exchange: Exchange, serve: Callable[[], Reply]) -> Run[Reply]:
        early = _attempt(serve) if exchange.failure and exchange.acts == "before_delay" else None
        if exchange.delay:
            yield Block(exchange.delay, exchange)
        if exchange.failure:
            if exchange.acts == "after_delay" and not early and exchange.delay <= self.site.credential_life:
                _attempt(serve)
            self.record.failure = exchange.failure.reason
            raise exchange.failure
        if exchange.refusal:
            raise exchange.refusal
        return early() if early else serve()

    def _authenticate(self, exchange: Exchange) -> None:
        """A caller whose token is refused gets no further, and meets no fault."""
        tokens, token = self._cluster.tokens, self.caller.env.get(TOKEN_VARIABLE)
        if not tokens or token is None:
            return
        if tokens.holder(token, self.now) is None:
            failure = exchange.refuse_token(self.site.database_port)
            self.record.failure = failure.reason
            raise failure
        if tokens.note_use(token):
            exchange.reused_token = token

    def close(self, argv: list[str], status: int | None) -> None:
        """Journal the call. `argv` must hold no secrets, and no status means that the caller was killed."""
        if journal := self._cluster.journal:
            record = self.record
            record.ended, record.status = self.now, status
            record.argv = [*map(printable, argv)]
            record.asked = [*map(printable, dict.fromkeys(record.asked))]
            record.inside = self._cluster.controller.label_of(self.caller.env.get("SLURM_JOB_ID"))
            journal(record)


def _serve(request: Request[Reply], context: Context) -> Reply:
    try:
        return request.serve(context)
    finally:
        exchange = context.exchange
        if exchange.daemon == "controller":
            # A lost reply is late only after the controller has done its work, and may be so for ever.
            delay = 0 if exchange.acts == "before_delay" else exchange.delay
            context.cluster.statistics.note_messages(exchange.rpcs, context.caller.uid, delay)


def _attempt(serve: Callable[[], Reply]) -> Callable[[], Reply]:
    """Act now, and give a function that delivers the reply or the refusal."""
    try:
        reply = serve()
    except SlurmError as error:
        refusal = error

        def refuse() -> Reply:
            raise refusal

        return refuse
    return lambda: reply
