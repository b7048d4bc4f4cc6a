"""Tells a submit limit that will clear, as jobs end, from one that the job exceeds by itself."""

import re
from collections.abc import Sequence

from .calls import SlurmCommands
from .effects import Login, Routine, now
from .evidence import is_final
from .job_spec import JobSpec
from .rows import integer

REREAD_AFTER = 300.0
# The name in sbatch's refusal, and sacctmgr's for the same limit.
_QOS_LIMITS = {
    "QOSMaxSubmitJobPerUserLimit": "MaxSubmitPU",
    "QOSGrpSubmitJobsLimit": "GrpSubmit",
    "MaxSubmitJobsPerAccount": "MaxSubmitPA",
}
_USERS_ASSOCIATION = "AssocMaxSubmitJobLimit"
_WHOLE_ACCOUNT = "AssocGrpSubmitJobsLimit"
_COUNTING_ONE_USER = (_USERS_ASSOCIATION, "QOSMaxSubmitJobPerUserLimit")
_ASSOCIATION = (
    "Cluster",
    "Account",
    "User",
    "Partition",
    "ParentName",
    "GrpSubmit",
    "MaxSubmit",
    "DefaultQOS",
)
_DEFAULT_QOS = "normal"

Record = dict[str, str]


class SubmitLimits:
    def __init__(self, slurm: SlurmCommands, login: Login) -> None:
        self._slurm = slurm
        self._login = login
        self._values: dict[tuple[str | None, ...], tuple[float, int | None]] = {}

    def value(self, limit: str, spec: JobSpec) -> Routine[int | None]:
        """How many jobs the limit allows in the job's account, QOS and partition, if Slurm says."""
        key = (limit, *(spec.known.get(name) for name in ("account", "qos", "partition")))
        moment = yield from now()
        if key not in self._values or moment - self._values[key][0] >= REREAD_AFTER:
            self._values[key] = moment, (yield from self._read(limit, spec))
        return self._values[key][1]

    def counts_no_job(self, limit: str) -> Routine[bool]:
        """No job is left whose end could make room. This needs no sight of the limit's value."""
        only_mine = limit in _COUNTING_ONE_USER
        if not only_mine and self._slurm.config.hides_jobs:
            return False
        rows = yield from self._slurm.squeue(None, only_mine)
        if rows is None or not all(is_final(row.state) for row in rows):
            return False
        rows = yield from self._slurm.show_jobs(None)
        return rows is not None and all(
            is_final(row.state) for row in rows if row.uid == self._login.uid or not only_mine
        )

    def _read(self, limit: str, spec: JobSpec) -> Routine[int | None]:
        partition = yield from self._partition(spec)
        association = yield from self._association(spec, partition.get("PartitionName"))
        if not partition or association is None:
            return None
        if limit == _USERS_ASSOCIATION:
            return integer(association["MaxSubmit"])
        if limit == _WHOLE_ACCOUNT:
            return (yield from self._tightest_group(association))
        if limit not in _QOS_LIMITS:
            return None
        field = _QOS_LIMITS[limit]
        rows = yield from self._slurm.sacctmgr("qos", (), ("Name", field, "Flags"))
        by_name = {row["Name"]: row for row in rows}
        of_job = by_name.get((spec.known.get("qos") or association["DefaultQOS"] or _DEFAULT_QOS).lower())
        if of_job is None:
            return None
        # Where both set a limit, the partition's QOS wins unless the job's is flagged to.
        both = [by_name.get(partition.get("QoS", ""), of_job), of_job]
        in_order = reversed(both) if "OverPartQOS" in of_job["Flags"] else both
        return next((integer(qos[field]) for qos in in_order if qos[field]), None)

    def _partition(self, spec: JobSpec) -> Routine[Record]:
        asked = spec.known.get("partition")
        for line in (yield from self._slurm.show("partition")).splitlines():
            partition = dict(re.findall(r"(\w+)=(\S*)", line))
            if partition.get("PartitionName") == asked if asked else partition.get("Default") == "YES":
                return partition
        return {}

    def _association(self, spec: JobSpec, partition: str | None) -> Routine[Record | None]:
        user = self._login.user
        if not (account := spec.known.get("account", "").lower()):
            defaults = yield from self._slurm.sacctmgr("user", (f"Names={user}",), ("DefaultAccount",))
            account = defaults[0]["DefaultAccount"] if defaults else ""
        rows = yield from self._associations(f"Users={user}")
        by_partition = {row["Partition"]: row for row in rows if row["Account"] == account}
        return by_partition.get(partition or "", by_partition.get(""))

    def _tightest_group(self, association: Record) -> Routine[int | None]:
        """The association counts towards its own limit, its account's, and those of all above that."""
        values = [association["GrpSubmit"]]
        account, visited = association["Account"], set()
        while account and account not in visited:
            visited.add(account)
            rows = yield from self._associations(f"Accounts={account}")
            own = [row for row in rows if row["Account"] == account and not row["User"]]
            values += [row["GrpSubmit"] for row in own]
            account = own[0]["ParentName"] if own else ""
        return min((int(value) for value in values if value.isdigit()), default=None)

    def _associations(self, condition: str) -> Routine[Sequence[Record]]:
        rows = yield from self._slurm.sacctmgr("associations", (condition,), _ASSOCIATION)
        return [row for row in rows if self._slurm.config.name in (None, row["Cluster"])]
