"""The site's settings that bear on the client, from `scontrol show config`."""

import math
import re
from dataclasses import dataclass

from .rows import StatusRow, array_indexes

DEFAULT_MIN_JOB_AGE = 300
_SETTING = re.compile(r"^(\w+) *= (.*)$", re.MULTILINE)


@dataclass(frozen=True)
class ClusterConfig:
    name: str | None = None
    has_accounting: bool = True
    min_job_age: float = DEFAULT_MIN_JOB_AGE  # how long the controller is sure to keep an ended job
    max_job_count: int | None = None
    requeue_codes: frozenset[int] = frozenset()
    requeues_every_failure: bool = False  # for a job that was submitted with --requeue=expedite
    hides_jobs: bool = False  # other users'
    boot_time: int | None = None  # the controller's

    def requeues(self, row: StatusRow) -> bool:
        """Whether the way that the script ended may bring a requeue, as by RequeueExit."""
        if self.requeues_every_failure and row.state != "CANCELLED" and (row.exit_code or row.signal):
            return True
        if row.signal or row.state == "CANCELLED":
            return False
        # Before 25.11, sacct takes 128 off an exit code that has it.
        return not self.requeue_codes.isdisjoint((row.exit_code, row.exit_code + 128 * row.from_sacct))


def read_config(text: str) -> ClusterConfig:
    settings = dict(_SETTING.findall(text))

    def number(name: str) -> int | None:
        match = re.match(r"\d+(?= |$)", settings.get(name, ""))
        return int(match[0]) if match else None

    age = number("MinJobAge")
    lists = (array_indexes(settings.get(name, "").strip()) for name in ("RequeueExit", "RequeueExitHold"))
    return ClusterConfig(
        name=settings.get("ClusterName"),
        has_accounting=settings.get("AccountingStorageType") not in ("accounting_storage/none", "(null)"),
        min_job_age=DEFAULT_MIN_JOB_AGE if age is None else age or math.inf,
        max_job_count=number("MaxJobCount"),
        requeue_codes=frozenset(code for codes in lists for code in codes or ()),
        hides_jobs="jobs" in settings.get("PrivateData", ""),
        boot_time=number("BOOT_TIME"),
    )
