"""Many jobs that all wait, or all run, and so need not be listed in every round.

While there is a crowd, a round asks for the user's jobs in every other state, and a member leaves by showing
up there. One that vanishes, or takes a state that cannot be asked for, is found when the crowd is dispersed
for a roll call. Silence is never taken for an end, so a crowd can delay an outcome but not change it.
"""

from collections.abc import Iterable

from .configuration import ClusterConfig
from .evidence import TrackedJob

SMALLEST = 200
ROLL_CALL_INTERVAL = 300.0
JOBS_PER_SECOND = 3  # with more members than this allows, roll calls are spaced further
# Only those that every release since 21.08 has: one unknown state fails the whole call.
_STATES = ("PD", "R", "S", "CF", "CG", "CD", "F", "CA", "TO", "NF", "PR", "OOM", "DL", "BF")
_CODES = {"PENDING": "PD", "RUNNING": "R"}


class Crowd:
    def __init__(self) -> None:
        self.members: dict[str, TrackedJob] = {}  # by id
        self._state = ""
        self._gathered_at = self._last_answer = self._barred_until = 0.0

    @property
    def other_states(self) -> list[str]:
        return [code for code in _STATES if code != _CODES[self._state]]

    def holds(self, now: float, config: ClusterConfig) -> bool:
        """If not, it is time for a roll call. After a long gap, ends may have come and been purged."""
        is_watched = now - self._last_answer < config.min_job_age * 0.9
        return is_watched and now - self._gathered_at < self._interval()

    def gather(self, jobs: Iterable[TrackedJob], asked_at: float) -> list[TrackedJob]:
        """Take in those that fit, of the jobs that the controller has just answered for. Gives them."""
        self._last_answer = asked_at
        if asked_at < self._barred_until:
            return []
        by_state: dict[str | None, list[TrackedJob]] = {}
        for job in jobs:
            by_state.setdefault(job.steady_state, []).append(job)
        if not self.members:
            self._state = max(_CODES, key=lambda state: len(by_state.get(state, ())))
            self._gathered_at = asked_at
        joining = {job.id: job for job in by_state.get(self._state, ()) if job.id not in self.members}
        if not self.members and len(joining) < SMALLEST:
            return []
        self.members |= joining
        return [*joining.values()]

    def disperse(self) -> None:
        for job in self.members.values():
            job.tasks[None].alive_at = self._last_answer
        self.members.clear()

    def note_strangers(self, count: int, now: float) -> None:
        """The listing has the user's other jobs too. Where they outnumber the crowd, it saves nothing."""
        if count > max(len(self.members), SMALLEST):
            self._barred_until, self._gathered_at = now + ROLL_CALL_INTERVAL, 0.0

    def _interval(self) -> float:
        return max(ROLL_CALL_INTERVAL, len(self.members) / JOBS_PER_SECOND)
