"""What the controller counts of its own work, for sdiag."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from fakeslurm.model.clock import Clock
from fakeslurm.vocabulary.states import State

CENSUS_INTERVAL = 30  # seconds between the controller's counts of pending and running jobs
MESSAGE_MICROSECONDS = 100  # the model's work takes no time, so every message is given this much
_DAY = 86400
_ENDED_BY_ITSELF = (State.COMPLETED, State.FAILED, State.OUT_OF_MEMORY)


class Traffic(Struct):
    count: int = 0
    microseconds: int = 0


class Cycles(Struct):
    """The passes of one scheduler. A pass's depth is the number of jobs that it looked at."""

    count: int = 0
    depth_sum: int = 0
    queue_sum: int = 0
    last_depth: int = 0
    last_queue: int = 0
    last_time: float | None = None


class Period(Struct):
    """What starts again from 0 at midnight in UTC, and at a reset."""

    since: float
    main: Cycles
    backfill: Cycles
    submitted: int = 0
    started: int = 0
    completed: int = 0
    cancelled: int = 0
    failed: int = 0
    backfilled: int = 0
    backfilled_components: int = 0


class Statistics:
    """It sets no timers: whoever reads or counts first makes up for the time that has passed."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._in_state: Counter[State] = Counter()
        self._period = Period(clock.now, Cycles(), Cycles())
        self.census_time = clock.now
        self.census: Counter[State] = Counter()
        self.backfilled = 0  # since the controller started
        self.by_message: defaultdict[str, Traffic] = defaultdict(Traffic)
        self.by_user: defaultdict[int, Traffic] = defaultdict(Traffic)

    def period(self) -> Period:
        now = self._clock.now
        if (late := now - self.census_time) >= CENSUS_INTERVAL:
            self.census_time += late - late % CENSUS_INTERVAL
            self.census = self._in_state.copy()
        if now // _DAY > self._period.since // _DAY:
            self._period = Period(now - now % _DAY, Cycles(), Cycles())
        return self._period

    def reset(self) -> None:
        self._period = Period(self._clock.now, Cycles(), Cycles())
        self.by_message.clear()
        self.by_user.clear()

    def note_messages(self, messages: Iterable[str], uid: int, delay: float = 0) -> None:
        for message in messages:
            for traffic in self.by_message[message], self.by_user[uid]:
                traffic.count += 1
                traffic.microseconds += MESSAGE_MICROSECONDS + int(delay * 1e6)

    def note_submitted(self, jobs: int) -> None:
        self.period().submitted += jobs
        self._in_state[State.PENDING] += jobs

    def note_change(self, old: State, new: State, jobs: int, *, is_follower: bool = False) -> None:
        period = self.period()
        self._in_state[old] -= jobs
        self._in_state[new] += jobs
        if old is State.PENDING:
            period.started += new is State.RUNNING
        elif not is_follower:
            period.completed += new in _ENDED_BY_ITSELF
            period.failed += new is State.NODE_FAIL

    def note_backfilled(self, *, is_component: bool) -> None:
        period = self.period()
        self.backfilled += 1
        period.backfilled += 1
        period.backfilled_components += is_component

    def note_cycle(self, depth: int, *, is_backfill: bool = False) -> None:
        period = self.period()
        cycles = period.backfill if is_backfill else period.main
        cycles.count += 1
        cycles.last_time = self._clock.now
        cycles.last_depth, cycles.last_queue = depth, max(depth, self._in_state[State.PENDING])
        cycles.depth_sum += cycles.last_depth
        cycles.queue_sum += cycles.last_queue
