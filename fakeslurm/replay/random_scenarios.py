"""A random scenario for each seed: a cluster, a workload and a mix of faults.

Every outage and lag ends, and every requeue is followed by an attempt that is left alone, so a
correct client always finishes. Within that, the draws aim to hurt: outages outlast the controller's
memory, delays outlast the client's time limit on a call, and faults overlap.
"""

from collections.abc import Callable
from random import Random
from typing import Any, TypeVar

from fakeslurm.releases import RELEASES

Definition = dict[str, Any]
T = TypeVar("T")

JOB_NAMES = ("solve", "a|b c")
CONTROLLER_COMMANDS = ("sbatch", "squeue", "scancel", "scontrol")
LONGEST_OUTAGE = 1200
LONGEST_CALL = 280  # Slurm drops a request whose credential is older than 300 s


class ScenarioRandom(Random):
    def seconds(self, longest: int, shortest: int = 1) -> int:
        """Short and long times are equally likely."""
        return round(float(shortest * (longest / shortest) ** self.random()))

    def pick(self, *values: T) -> T:
        return self.choice(values)

    def maybe(self, chance: float, **keys: Any) -> Definition:
        return keys if self.random() < chance else {}

    def some(self, values: tuple[str, ...]) -> list[str]:
        return self.sample(values, self.randint(1, len(values)))

    def triggers(self, must_end: bool) -> Definition:
        end = self.pick({"times": self.randint(1, 6)}, {"duration": self.seconds(LONGEST_OUTAGE, 2)})
        return (
            self.maybe(1 if must_end else 0.5, **end)
            | self.maybe(0.3, after=self.seconds(90))
            | self.maybe(0.25, skip=self.randint(1, 4))
            | self.maybe(0.25, probability=self.pick(0.3, 0.5, 0.8))
        )


def _lag(random: ScenarioRandom) -> Definition:
    how = random.pick({"delay": random.seconds(LONGEST_OUTAGE)}, {"stale_reads": random.randint(1, 6)})
    return how | random.maybe(0.6, events=random.some(("submit", "start", "end")))


def _accounting_outage(random: ScenarioRandom) -> Definition:
    mode = random.pick("refused", "no-ports", "hung", "database", "empty")
    return {"mode": mode} | random.maybe(0.3, delay=random.seconds(LONGEST_CALL))


def _controller_outage(random: ScenarioRandom) -> Definition:
    return (
        {"mode": random.pick("down", "timeout", "auth")}
        | random.maybe(0.4, commands=random.some(CONTROLLER_COMMANDS))
        | random.maybe(0.3, delay=random.seconds(LONGEST_CALL))
    )


def _lost_reply(random: ScenarioRandom) -> Definition:
    return (
        random.maybe(0.3, effect=False)
        | random.maybe(0.4, error=random.pick("unexpected", "reset", "zero-bytes"))
        | random.maybe(0.3, commands=random.some(CONTROLLER_COMMANDS))
        | random.maybe(0.4, delay=random.seconds(LONGEST_CALL))
    )


def _slow_command(random: ScenarioRandom) -> Definition:
    commands = random.some((*CONTROLLER_COMMANDS, "sacct"))
    return {"delay": random.seconds(LONGEST_CALL)} | random.maybe(0.5, commands=commands)


def _submit_noise(random: ScenarioRandom) -> Definition:
    banners = ("Your project has 4711 hours left", "2", "sbatch: error: Socket timed out last night")
    always = random.pick({"stdout": random.choice(banners)}, {"stderr": random.choice(banners)})
    return always | random.maybe(0.4, cluster_suffix=True)


def _strike(random: ScenarioRandom) -> Definition:
    return random.maybe(0.7, at=random.seconds(30))


def _eviction(random: ScenarioRandom) -> Definition:
    return random.maybe(0.6, requeue=random.pick(True, False)) | random.maybe(0.4, delay=random.seconds(600))


def _delay(random: ScenarioRandom) -> Definition:
    return {"delay": random.seconds(LONGEST_OUTAGE)}


def _lasting(random: ScenarioRandom) -> Definition:
    return _delay(random) | random.maybe(0.3, min_calls=random.randint(1, 4))


def _ports(random: ScenarioRandom) -> Definition:
    """Enough for five calls a second, since using them up is the client's own error."""
    time_wait = random.seconds(60, 5)
    return {"ports": 5 * time_wait, "time_wait": time_wait}


def _restart(random: ScenarioRandom) -> Definition:
    window = {"after": random.seconds(90), "duration": random.seconds(LONGEST_OUTAGE)}
    return window | random.maybe(0.4, state=False) | random.maybe(0.3, min_calls=random.randint(1, 4))


def _refusal(random: ScenarioRandom) -> Definition:
    """It is over before a client may conclude that the refusal is for good."""
    reason = random.pick("limit", "table-full", "unsaved")
    return {"reason": reason, "delay": random.seconds(LONGEST_CALL), "times": random.randint(1, 2)}


def _config_error(random: ScenarioRandom) -> Definition:
    """A client cannot tell one that goes on from a machine where Slurm is not set up."""
    commands = random.maybe(0.5, commands=random.some((*CONTROLLER_COMMANDS, "sacct")))
    return {"skip": random.randint(0, 4), "times": random.randint(1, 2)} | commands


# Each kind's own keys.
FAULTS: dict[str, Callable[[ScenarioRandom], Definition]] = {
    "accounting-lag": _lag,
    "accounting-outage": _accounting_outage,
    "port-exhaustion": _ports,
    "controller-outage": _controller_outage,
    "lost-reply": _lost_reply,
    "slow-command": _slow_command,
    "squeue-gap": lambda random: {},
    "submit-noise": _submit_noise,
    "stepd-noise": lambda random: {"when": random.pick("always", "failure"), "lines": random.randint(1, 3)},
    "job-crash": _strike,
    "node-failure": lambda random: _strike(random) | _eviction(random),
    "preemption": lambda random: _strike(random) | _eviction(random),
    "prolog-failure": _eviction,
    "out-of-memory": lambda random: _strike(random) | random.maybe(0.4, kill=False),
    "slow-completing": _lasting,
    "odd-state": lambda random: (
        {"state": random.pick("CONFIGURING", "SIGNALING", "DOZING")} | _lasting(random)
    ),
    "stale-id": _delay,
    "late-output": _lasting,
    "late-files": _lasting,
    "queue-wait": lambda random: _lasting(random) | random.maybe(0.3, reason="ReqNodeNotAvail"),
    "maintenance": _lasting,
    "never-starts": lambda random: _lasting(random) | random.maybe(0.4, state="DEADLINE"),
    "suspension": lambda random: _strike(random) | _lasting(random),
    "job-exit": lambda random: _strike(random) | {"exit_code": random.pick(1, 9, 137)},
    "time-limit": _strike,
    "admin-cancel": _strike,
    "client-interrupt": _strike,
    "controller-restart": _restart,
    "controller-load": lambda random: {},
    "rate-limit": lambda random: {"bucket": random.randint(1, 30), "refill": random.randint(1, 2)},
    "submit-refusal": _refusal,
    "config-error": _config_error,
    "hidden-accounts": lambda random: {},
}
# These can stop a client for as long as they go on. The others pass, even if they strike every time.
MUST_END = frozenset(
    {"accounting-outage", "controller-outage", "lost-reply", "node-failure", "preemption", "prolog-failure"}
)
_OWN_TRIGGERS = frozenset({"client-interrupt", "config-error", "controller-restart", "submit-refusal"})


def draw(seed: int) -> Definition:
    """The definition of a scenario, as a file would have it."""
    random = ScenarioRandom(f"explore:{seed}")
    workloads = [_workload(random) for _ in range(random.pick(1, 1, 2))]
    kinds = random.choices(list(FAULTS), k=random.randint(1, 8))
    return {
        "format": 1,
        "seed": seed,
        "cluster": _cluster(random),
        "faults": [_fault(random, kind) for kind in kinds],
        "workload": workloads,
    }


def _fault(random: ScenarioRandom, kind: str) -> Definition:
    keys = {"kind": kind} | FAULTS[kind](random)
    return keys if kind in _OWN_TRIGGERS else keys | random.triggers(kind in MUST_END)


def _cluster(random: ScenarioRandom) -> Definition:
    return (
        {"slurm_version": random.choice(list(RELEASES))}
        | random.maybe(0.15, accounting=False)
        | random.maybe(0.1, speed=random.pick(3, 50))
        | random.maybe(0.2, extern_step=True)
        | random.maybe(0.5, min_job_age=random.seconds(300, 2))
        | random.maybe(0.15, max_submit_jobs=random.randint(4, 6))  # no array is larger
        | random.maybe(0.3, nodes=[{"names": "node[1-2]", "cpus": 1}])
    )


def _workload(random: ScenarioRandom) -> Definition:
    return (
        {"count": random.randint(1, 3), "runtime": random.pick(0, random.seconds(20), random.seconds(150))}
        | random.maybe(0.2, clients=2)
        | random.maybe(0.5, job_name=random.choice(JOB_NAMES))
        | random.maybe(0.4, exit_code=random.pick(1, 9, 137))
        | random.maybe(0.3, array=random.pick("0-2", "1-4%2", "3,7", "5"))
        | random.maybe(0.15, nodes=2)
        | random.maybe(0.3, writes_file=True)
        | random.maybe(0.2, time_limit="1m")
        | random.maybe(0.25, retries=random.randint(1, 2))
        | random.maybe(0.2, cancel_after=random.pick(0, random.seconds(200)))
    )
