"""A random scenario for each seed: a cluster, a workload and a mix of faults.

Every outage and lag ends, and every requeue is followed by an attempt that is left alone, so a
correct client always finishes. Within that, the draws aim to hurt: outages outlast the controller's
memory, delays outlast the client's time limit on a call, and faults overlap.
"""

from collections.abc import Callable
from random import Random
from typing import Any, TypeVar

Table = dict[str, Any]
T = TypeVar("T")

JOB_NAMES = ("solve", "a|b c")
CONTROLLER_COMMANDS = ("sbatch", "squeue", "scancel", "scontrol")
LONGEST_OUTAGE = 1200
LONGEST_CALL = 280  # Slurm drops a request whose credential is older than 300 s


class Dice(Random):
    def seconds(self, longest: int, shortest: int = 1) -> int:
        """Short and long times are equally likely."""
        return round(float(shortest * (longest / shortest) ** self.random()))

    def pick(self, *values: T) -> T:
        return self.choice(values)

    def maybe(self, chance: float, **keys: Any) -> Table:
        return keys if self.random() < chance else {}

    def some(self, values: tuple[str, ...]) -> list[str]:
        return self.sample(values, self.randint(1, len(values)))

    def triggers(self, must_end: bool) -> Table:
        end = self.pick({"times": self.randint(1, 6)}, {"duration": self.seconds(LONGEST_OUTAGE, 2)})
        return (
            self.maybe(1 if must_end else 0.5, **end)
            | self.maybe(0.3, after=self.seconds(90))
            | self.maybe(0.25, skip=self.randint(1, 4))
            | self.maybe(0.25, probability=self.pick(0.3, 0.5, 0.8))
        )


def _lag(dice: Dice) -> Table:
    how = dice.pick({"delay": dice.seconds(LONGEST_OUTAGE)}, {"stale_reads": dice.randint(1, 6)})
    return how | dice.maybe(0.6, events=dice.some(("submit", "start", "end")))


def _accounting_outage(dice: Dice) -> Table:
    mode = dice.pick("refused", "no-ports", "hung", "database", "empty")
    return {"mode": mode} | dice.maybe(0.3, delay=dice.seconds(LONGEST_CALL))


def _controller_outage(dice: Dice) -> Table:
    return (
        {"mode": dice.pick("down", "timeout", "auth")}
        | dice.maybe(0.4, commands=dice.some(CONTROLLER_COMMANDS))
        | dice.maybe(0.3, delay=dice.seconds(LONGEST_CALL))
    )


def _lost_reply(dice: Dice) -> Table:
    return (
        dice.maybe(0.3, effect=False)
        | dice.maybe(0.3, commands=dice.some(CONTROLLER_COMMANDS))
        | dice.maybe(0.4, delay=dice.seconds(LONGEST_CALL))
    )


def _slow_command(dice: Dice) -> Table:
    commands = dice.some((*CONTROLLER_COMMANDS, "sacct"))
    return {"delay": dice.seconds(LONGEST_CALL)} | dice.maybe(0.5, commands=commands)


def _submit_noise(dice: Dice) -> Table:
    banners = ("Your project has 4711 hours left", "2", "sbatch: error: Socket timed out last night")
    always = dice.pick({"stdout": dice.choice(banners)}, {"stderr": dice.choice(banners)})
    return always | dice.maybe(0.4, cluster_suffix=True)


def _strike(dice: Dice) -> Table:
    return dice.maybe(0.7, at=dice.seconds(30))


def _eviction(dice: Dice) -> Table:
    return dice.maybe(0.6, requeue=dice.pick(True, False)) | dice.maybe(0.4, delay=dice.seconds(600))


def _delay(dice: Dice) -> Table:
    return {"delay": dice.seconds(LONGEST_OUTAGE)}


# Each kind's own keys.
FAULTS: dict[str, Callable[[Dice], Table]] = {
    "accounting-lag": _lag,
    "accounting-outage": _accounting_outage,
    "port-exhaustion": lambda dice: {"ports": dice.randint(1, 20), "time_wait": dice.seconds(120, 5)},
    "controller-outage": _controller_outage,
    "lost-reply": _lost_reply,
    "slow-command": _slow_command,
    "squeue-gap": lambda dice: {},
    "submit-noise": _submit_noise,
    "stepd-noise": lambda dice: {"when": dice.pick("always", "failure"), "lines": dice.randint(1, 3)},
    "job-crash": _strike,
    "node-failure": lambda dice: _strike(dice) | _eviction(dice),
    "preemption": lambda dice: _strike(dice) | _eviction(dice),
    "prolog-failure": _eviction,
    "out-of-memory": lambda dice: _strike(dice) | dice.maybe(0.4, kill=False),
    "slow-completing": _delay,
    "odd-state": lambda dice: {"state": dice.pick("CONFIGURING", "SIGNALING", "DOZING")} | _delay(dice),
    "stale-id": _delay,
    "late-output": _delay,
}
# These can stop a client for as long as they go on. The others pass, even if they strike every time.
MUST_END = frozenset(
    {"accounting-outage", "controller-outage", "lost-reply", "node-failure", "preemption", "prolog-failure"}
)


def draw(seed: int) -> Table:
    """The definition of a scenario, as a file would have it."""
    dice = Dice(f"explore:{seed}")
    workloads = [_workload(dice) for _ in range(dice.pick(1, 1, 2))]
    kinds = dice.choices(list(FAULTS), k=dice.randint(1, 8))
    return {
        "format": 1,
        "seed": seed,
        "cluster": _cluster(dice),
        "faults": [{"kind": kind} | FAULTS[kind](dice) | dice.triggers(kind in MUST_END) for kind in kinds],
        "workload": workloads,
    }


def _cluster(dice: Dice) -> Table:
    return (
        dice.maybe(0.5, slurm_version="22.05")
        | dice.maybe(0.15, accounting=False)
        | dice.maybe(0.1, speed=dice.pick(3, 50))
        | dice.maybe(0.2, extern_step=True)
        | dice.maybe(0.5, min_job_age=dice.seconds(300, 2))
        | dice.maybe(0.15, max_submit_jobs=dice.randint(4, 6))  # no array is larger
        | dice.maybe(0.3, nodes=[{"names": "node[1-2]", "cpus": 1}])
    )


def _workload(dice: Dice) -> Table:
    return (
        {"count": dice.randint(1, 3), "runtime": dice.pick(0, dice.seconds(20), dice.seconds(150))}
        | dice.maybe(0.2, clients=2)
        | dice.maybe(0.5, job_name=dice.choice(JOB_NAMES))
        | dice.maybe(0.4, exit_code=dice.pick(1, 9, 137))
        | dice.maybe(0.3, array=dice.pick("0-2", "1-4%2", "3,7", "5"))
        | dice.maybe(0.15, nodes=2)
        | dice.maybe(0.2, time_limit="1m")
        | dice.maybe(0.25, retries=dice.randint(1, 2))
        | dice.maybe(0.2, cancel_after=dice.pick(0, dice.seconds(200)))
    )
