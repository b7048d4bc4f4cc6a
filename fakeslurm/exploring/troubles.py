"""What a mix is made of, and the bounds within which a correct client can pass it.

A trouble is one fault or one setting, as narrow as a client's code path: a failing squeue and a failing
sbatch are two. Together, the troubles of a mix ask no more patience of a client than the library does.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from fakeslurm.exploring.pace import Pace
from fakeslurm.releases import RELEASES, changes
from fakeslurm.replay.random_scenarios import Definition, ScenarioRandom

# The most that one mix may have of each trait.
LIMITS = Counter(
    {
        "failed-submit": 2,  # calls
        "bad-queue": 6,  # calls of squeue or scontrol that fail or mislead
        "gap": 4,  # of those, the ones that mislead
        "bad-sacct": 6,
        "stale-row": 4,
        "requeue": 2,
        "ends-work": 1,  # the client may then exit non-zero
        "wait": 2,
        "release": 1,
        "odd-state": 1,
    }
)
# A slow poller's job is purged during such trouble, and the library then silences sacct for only four calls.
_SLOW_POLLERS_RELIEF = Counter({"bad-sacct": 2})
# With all of these traits at once, Slurm's answers could be the same whichever is true.
UNFAIR = (
    {"no-accounting", "accounting"},
    {"no-accounting", "purge"},
    {"lost-reply", "purge"},
    {"lost-reply", "gap", "no-row"},
    {"lost-reply", "gap", "no-accounting"},
    {"lost-reply", "loses-jobs"},
    {"stale-id", "loses-jobs"},
    {"token", "no-rest"},  # not unfair, but there is no token to expire
)
_QUERIES = ("squeue", "scontrol")
_REQUEUE_DELAY = 121  # Slurm's own, in seconds
_LEAD = 0.25  # clients pause for whole seconds, so a fault that began on one would race with a poll


class Dice(ScenarioRandom):
    """Draws the keys of one mix. It follows the first job's course, as the troubles drawn so far shape it."""

    def prepare(self, pace: Pace, traits: Counter[str]) -> None:
        self.pace, self.traits = pace, traits
        self.early: float = min(2, pace.runtime / 2)
        self._spare = LIMITS - traits - (_SLOW_POLLERS_RELIEF if pace.pause > 60 else Counter())
        self._start: float = 0
        self._runtime: float = pace.runtime
        self._turns: list[float] = []
        self._moment: float | None = None

    def release(self) -> str:
        with_rest = [name for name, each in RELEASES.items() if each.has(changes.JSON_ON_MORE_COMMANDS)]
        return self.choice([*RELEASES] if self.traits["no-rest"] else with_rest)

    def calls(self, most: int, *traits: str) -> int:
        """How many calls a trouble takes: the one that its traits stand for, and any that are to spare."""
        more = min(self.pick(1, 2, self.randint(1, most), most) - 1, *(self._spare[each] for each in traits))
        self._spare.subtract(dict.fromkeys(traits, more))
        return 1 + more

    def polls(self, most: int, *traits: str) -> Definition:
        """The first polls, those at a turn in the job's course, or those at its end."""
        times, skip = self.calls(most, *traits), self.pick(0, 0, 0, 0, 1, 2)
        if "bad-sacct" in traits and not self.pace.polls_sacct:  # it may never make a second call
            skip = 0
        # Most go for one moment, so that a client which turns from one command to another meets both.
        if self._moment is None:
            self._moment = self._draw_moment()
        if moment := self._moment if self.random() < 0.75 else self._draw_moment():
            return {"after": max(moment - _LEAD, 0), "times": times, "skip": skip}
        is_slow = self.pace.pause * (times + skip + 1) >= self._runtime
        return {"after": 0, "times": times, "skip": skip, "min_calls": times if is_slow else 0}

    def _draw_moment(self) -> float:
        looks_for_its_job = self.traits["lost-reply"] and self.random() < 0.5
        end = self._start + self._runtime
        return 0 if looks_for_its_job else self.pick(0, 0, end, *self._turns, *self._turns)

    def which_job(self) -> Definition:
        return {"times": 1, "skip": self.pick(0, self.randrange(self.pace.jobs))}

    def lasting(self, longest: int) -> Definition:
        return {"delay": self.seconds(longest, 2), "min_calls": self.randint(2, 4)}

    def waiting(self, longest: int, at: float = 0) -> Definition:
        keys = self.lasting(longest)
        self._turns.append(self._start + at + self.pace.pause + 2 * _LEAD)  # once the client has seen it wait
        self._start += max(keys["delay"], keys["min_calls"] * self.pace.pause)
        return keys

    def requeuing(self, at: float | None = None) -> Definition:
        """A late one gives the client a chance to see the job run first."""
        at = self.pick(self.early, self.pace.runtime * 3 / 4) if at is None else at
        self._turns.append(self._start + at + self.pick(0, 2 * self.pace.pause, _REQUEUE_DELAY))
        self._start += at + _REQUEUE_DELAY
        return {"at": at, "requeue": True, "times": 1, "delay": self.seconds(30)}

    def ending(self) -> Definition:
        """It comes late enough for a requeue to have had its turn."""
        late = max(self.early, self.pace.runtime * 7 / 8)
        self._runtime = late if self.traits["requeue"] else self.pick(self.early, late)
        return {"at": self._runtime}

    def lagging(self, event: str) -> Definition:
        reads = self.calls(4, "bad-sacct", "stale-row")
        # Seconds would be many more reads for a fast poller, so they go only where there is no other lag.
        is_timed = self.traits["stale-row"] == 1 and self.random() < 0.3
        how = {"delay": self.seconds(20, 2), "min_calls": reads} if is_timed else {"stale_reads": reads}
        # The row of an attempt that was requeued must not outlast the job.
        only_first = self.traits["requeue"] and event != "end"
        return {"events": [event], **how} | ({"times": 1} if only_first else {})


class Trouble(NamedTuple):
    kind: str | None  # of its fault; None for a setting
    keys: Callable[[Dice], Definition]
    traits: tuple[str, ...] = ()
    weight: float = 1  # more for what clients have code of their own for, and what must meet at one moment


def _loss(dice: Dice) -> Definition:
    error = dice.pick("timeout", "timeout", "unexpected", "reset", "zero-bytes")
    return {"error": error, **dice.which_job(), "delay": dice.pick(0, 0, 2, 15)}


def _failing(dice: Dice, *commands: str) -> Definition:
    # A submission that times out may still make its job, which is the trouble lost-reply.
    modes = ("down", "auth") if "sbatch" in commands else ("down", "timeout", "auth")
    return {"commands": [*commands], "mode": dice.choice(modes), "delay": dice.pick(1, 1, 3)}


def _failing_sacct(dice: Dice) -> Definition:
    mode = dice.pick("refused", "refused", "no-ports", "hung", "database")
    keys = {"commands": ["sacct"], "mode": mode, **dice.polls(6, "bad-sacct"), "min_calls": 0}
    return keys | ({"delay": dice.pick(2, 10)} if mode == "hung" else {})


def _ended(**keys: Any) -> Callable[[Dice], Definition]:
    return lambda dice: dice.ending() | dice.which_job() | keys


def _always(**keys: Any) -> Callable[[Dice], Definition]:
    return lambda _dice: keys


_ENDS, _REQUEUES, _WAITS, _SUBMIT = ("ends-work",), ("requeue",), ("wait",), ("failed-submit",)
_STALE = ("accounting", "bad-sacct", "stale-row")
_AWAY = ("failed-submit", "bad-queue", "bad-queue", "bad-queue")
_ODD_STATES = ("CONFIGURING", "SIGNALING", "RESIZING", "STAGE_OUT", "RESV_DEL_HOLD")
_BANNERS = (
    {"stdout": "Project 4711 has used 83 percent of its budget"},
    {"stderr": "sbatch: mind the limit"},
)

# Those that shape the job's course come first, and in its order, as the others are aimed by them.
TROUBLES: dict[str, Trouble] = {
    "queue-wait": Trouble("queue-wait", lambda d: d.waiting(600) | d.which_job(), _WAITS, 2),
    "nodes-unavailable": Trouble(
        "queue-wait", lambda d: d.waiting(60) | {"reason": "ReqNodeNotAvail"}, _WAITS
    ),
    "maintenance": Trouble("maintenance", lambda d: d.waiting(300), _WAITS),
    "odd-state": Trouble(
        "odd-state", lambda d: {"state": d.choice(_ODD_STATES), **d.lasting(10)}, ("odd-state",), 2
    ),
    "prolog-requeue": Trouble("prolog-failure", lambda d: d.requeuing(0) | {"min_calls": 2}, _REQUEUES, 1.5),
    "preemption-requeue": Trouble("preemption", lambda d: d.requeuing(), _REQUEUES, 2),
    "node-requeue": Trouble("node-failure", lambda d: d.requeuing(), _REQUEUES, 1.5),
    "suspension": Trouble(
        "suspension", lambda d: {"at": d.early, "times": 1, **d.waiting(20, d.early)}, _WAITS
    ),
    "job-exit": Trouble(
        "job-exit", lambda d: d.ending() | {"exit_code": d.pick(1, 9)} | d.pick({}, d.which_job()), _ENDS, 2
    ),
    "job-crash": Trouble("job-crash", _ended(), _ENDS, 0.7),
    "out-of-memory": Trouble("out-of-memory", lambda d: _ended(kill=d.pick(True, False))(d), _ENDS),
    "time-limit": Trouble("time-limit", _ended(delay=3), _ENDS),
    "admin-cancel": Trouble("admin-cancel", _ended(), _ENDS),
    "node-failure": Trouble("node-failure", _ended(requeue=False, delay=10), _ENDS, 0.7),
    "preemption": Trouble("preemption", _ended(requeue=False), _ENDS, 0.7),
    "never-starts": Trouble(
        "never-starts", lambda d: {"state": d.pick("CANCELLED", "DEADLINE"), **d.which_job()}, _ENDS, 0.7
    ),
    "interrupt": Trouble("client-interrupt", lambda d: d.ending(), _ENDS, 0.3),
    "script-unsaved": Trouble("submit-refusal", _always(reason="unsaved"), _ENDS + _SUBMIT, 0.5),
    "controller-loses-jobs": Trouble(
        "controller-restart", _always(duration=3, state=False), (*_ENDS, *_AWAY, "loses-jobs"), 0.5
    ),
    "slow-completing": Trouble("slow-completing", lambda d: d.lasting(30), (), 2),
    # Submitting.
    "lost-reply": Trouble("lost-reply", _loss, (*_SUBMIT, "lost-reply"), 3),
    "lost-request": Trouble("lost-reply", lambda d: _loss(d) | {"effect": False}, _SUBMIT, 1.5),
    "submit-outage": Trouble(
        "controller-outage", lambda d: _failing(d, "sbatch") | {"times": d.calls(2, *_SUBMIT)}, _SUBMIT, 1.5
    ),
    "submit-limit": Trouble("submit-refusal", lambda d: {"times": d.calls(2, *_SUBMIT)}, _SUBMIT),
    "table-full": Trouble("submit-refusal", _always(reason="table-full", delay=5)),
    "submit-config": Trouble("config-error", _always(commands=["sbatch"], times=1), _SUBMIT),
    "submit-banner": Trouble("submit-noise", lambda d: d.pick(*_BANNERS, _BANNERS[0] | _BANNERS[1]), (), 1.5),
    "cluster-suffix": Trouble("submit-noise", _always(cluster_suffix=True), (), 1.5),
    # Asking the controller.
    "query-outage": Trouble(
        "controller-outage", lambda d: _failing(d, *_QUERIES) | d.polls(6, "bad-queue"), ("bad-queue",), 3
    ),
    "query-config": Trouble(
        "config-error", lambda d: {"commands": [*_QUERIES], **d.polls(2, "bad-queue")}, ("bad-queue",)
    ),
    "squeue-gap": Trouble("squeue-gap", lambda d: d.polls(4, "bad-queue", "gap"), ("bad-queue", "gap"), 3),
    "controller-restart": Trouble(
        "controller-restart", lambda d: {"after": d.pick(0, d.early), "duration": 20, "min_calls": 2}, _AWAY
    ),
    "cancel-fails": Trouble("controller-outage", lambda d: _failing(d, "scancel") | {"times": 1}),
    "slow-command": Trouble("slow-command", lambda d: {"delay": d.seconds(25, 2), "times": d.randint(1, 4)}),
    "rate-limit": Trouble("rate-limit", _always(bucket=2, refill=1), (), 0.7),
    "controller-load": Trouble("controller-load", _always(), (), 0.7),
    # Asking accounting.
    "sacct-outage": Trouble("accounting-outage", _failing_sacct, ("accounting", "bad-sacct"), 3),
    "sacct-empty": Trouble(
        "accounting-outage",
        lambda d: {"mode": "empty", **d.polls(3, "bad-sacct", "stale-row"), "min_calls": 0},
        (*_STALE, "no-row"),
        2,
    ),
    "no-row": Trouble("accounting-lag", lambda d: d.lagging("submit"), (*_STALE, "no-row"), 2),
    "late-start": Trouble("accounting-lag", lambda d: d.lagging("start"), _STALE),
    "late-end": Trouble("accounting-lag", lambda d: d.lagging("end"), _STALE, 3),
    "stale-id": Trouble(
        "stale-id",
        lambda d: {"stale_reads": d.calls(2, "bad-sacct", "stale-row")},
        (*_STALE, "no-row", "stale-id"),
        1.5,
    ),
    "port-exhaustion": Trouble("port-exhaustion", _always(ports=50, time_wait=10), ("accounting",), 0.7),
    "hidden-accounts": Trouble("hidden-accounts", _always(), ("accounting",), 0.5),
    "token-expiry": Trouble("token-expiry", lambda d: {"skip": d.pick(0, 0, 1, 2, 5)}, ("token",), 1.5),
    # Files.
    "late-output": Trouble("late-output", lambda d: {"delay": d.seconds(10, 3), "min_calls": 1}, (), 1.5),
    "late-files": Trouble("late-files", lambda d: {"delay": d.seconds(10, 3), "min_calls": 1}),
    "stepd-noise": Trouble("stepd-noise", _always()),
    # Settings.
    "early-purge": Trouble(None, _always(min_job_age=0.001), ("purge",), 2),
    "no-accounting": Trouble(None, _always(accounting=False, min_job_age=3600), ("no-accounting",), 1.5),
    "extern-step": Trouble(None, _always(extern_step=True), (), 0.7),
    "release": Trouble(None, lambda d: {"slurm_version": d.release()}, ("release",), 0.7),
}


def is_fair(traits: Counter[str]) -> bool:
    within_limits = all(traits[trait] <= most for trait, most in LIMITS.items())
    return within_limits and not any(all(traits[trait] for trait in together) for together in UNFAIR)
