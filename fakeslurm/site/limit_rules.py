"""Which limits hold for a job, in the order in which Slurm looks at them, and what it calls each.

Of one kind of limit on one resource, only the first that is set counts: the partition's QOS comes before the
job's, unless that has OverPartQOS, and both come before the association.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fakeslurm.releases import changes
from fakeslurm.site.accounts import Association, Qos
from fakeslurm.site.database import Database
from fakeslurm.site.description import Site
from fakeslurm.site.limits import AMOUNT_LIMITS, Limits

Holder = (
    int | tuple[str, ...]
)  # whose jobs a limit counts: an association's id, or a QOS and whose part of it


class Rule(NamedTuple):
    key: str  # of `Limits`
    resource: str  # empty unless it is a limit on amounts
    limit: int
    holder: Holder
    reason: str


class Rules(NamedTuple):
    at_submission: tuple[Rule, ...] = ()
    before_placing: tuple[Rule, ...] = ()
    on_nodes: tuple[Rule, ...] = ()  # the tightest, if there is one
    after_placing: tuple[Rule, ...] = ()
    denies: bool = False  # DenyOnLimit: a job that could never start is refused
    usage_factor: float = 1


_PER_ACCOUNT = "max_tres_per_account"
_PER_USER = "max_tres_per_user"
_RUN_MINUTES = ("grp_tres_run_mins", "max_tres_run_mins_per_account", "max_tres_run_mins_per_user")
# Each phase has the keys of a QOS, and those of an association.
_AT_SUBMISSION = (
    (
        *(_PER_ACCOUNT, _PER_USER, "grp_tres", "grp_submit_jobs", "max_tres_mins", "grp_tres_mins"),
        *(*_RUN_MINUTES, "max_wall", "grp_wall", "max_tres", "max_tres_per_node"),
        *("max_submit_jobs_per_account", "max_submit_jobs", "min_tres"),
    ),
    (
        *("grp_tres", "grp_submit_jobs", "grp_tres_mins", "grp_tres_run_mins", "grp_wall"),
        *("max_tres", "max_tres_per_node", "max_submit_jobs", "max_tres_mins", "max_wall"),
    ),
)
_BEFORE_PLACING = (
    ("grp_jobs", "grp_wall", "max_jobs_per_account", "max_jobs", "max_wall"),
    ("grp_jobs", "grp_wall", "max_jobs", "max_wall"),
)
_ON_NODES = ((_PER_ACCOUNT, "max_tres", _PER_USER, "grp_tres"), ("grp_tres", "max_tres"))
_AFTER_PLACING = (
    (
        *("grp_tres_mins", "grp_tres", *_RUN_MINUTES, "max_tres_mins", "max_tres", "max_tres_per_node"),
        *("min_tres", _PER_ACCOUNT, _PER_USER),
    ),
    ("grp_tres_mins", "grp_tres", "grp_tres_run_mins", "max_tres_mins", "max_tres", "max_tres_per_node"),
)
_ALSO_OVERRIDES = {"max_jobs_per_account": "max_jobs", "max_submit_jobs_per_account": "max_submit_jobs"}
_FOR_EACH_USER = ("max_jobs", "max_submit_jobs", _PER_USER, "max_tres_run_mins_per_user")

# {who} is QOS or Assoc, and {what} the resource. The names for the oldest resources break the pattern.
_REASONS = {
    "grp_jobs": "{who}GrpJobsLimit",
    "grp_submit_jobs": "{who}GrpSubmitJobsLimit",
    "grp_wall": "{who}GrpWallLimit",
    "max_wall": "{who}MaxWallDurationPerJobLimit",
    "max_jobs": "QOSMaxJobsPerUserLimit",
    "max_submit_jobs": "QOSMaxSubmitJobPerUserLimit",
    "max_jobs_per_account": "MaxJobsPerAccount",
    "max_submit_jobs_per_account": "MaxSubmitJobsPerAccount",
    "grp_tres": "{who}Grp{what}",
    "grp_tres_mins": "{who}Grp{what}Minutes",
    "grp_tres_run_mins": "{who}Grp{what}RunMinutes",
    "max_tres": "{who}Max{what}PerJob",
    "max_tres_per_node": "{who}Max{what}PerNode",
    "max_tres_mins": "{who}Max{what}MinutesPerJob",
    "min_tres": "QOSMin{what}",
    _PER_ACCOUNT: "Max{what}PerAccount",
    _PER_USER: "QOSMax{what}PerUser",
    "max_tres_run_mins_per_account": "Max{what}RunMinsPerAccount",
    "max_tres_run_mins_per_user": "Max{what}RunMinsPerUser",
}
_REASONS_OF_ASSOCIATIONS = _REASONS | {
    "max_jobs": "AssocMaxJobsLimit",
    "max_submit_jobs": "AssocMaxSubmitJobLimit",
}
_IRREGULAR_REASONS = {
    ("grp_tres", "cpu"): "{who}GrpCpuLimit",
    ("grp_tres", "mem"): "{who}GrpMemLimit",
    ("grp_tres", "node"): "{who}GrpNodeLimit",
    ("grp_tres_mins", "cpu"): "{who}GrpCPUMinutesLimit",
    ("grp_tres_run_mins", "cpu"): "{who}GrpCPURunMinutesLimit",
    ("max_tres", "cpu"): "{who}MaxCpuPerJobLimit",
    ("max_tres", "node"): "{who}MaxNodePerJobLimit",
    ("max_tres_mins", "cpu"): "{who}MaxCpuMinutesPerJobLimit",
    ("min_tres", "cpu"): "QOSMinCpuNotSatisfied",
    (_PER_USER, "cpu"): "QOSMaxCpuPerUserLimit",
    (_PER_USER, "node"): "QOSMaxNodePerUserLimit",
}
_RESOURCES = {
    "cpu": "Cpu", "mem": "Memory", "node": "Node", "billing": "Billing", "energy": "Energy", "gres": "GRES",
    "license": "License", "bb": "BB",
}  # fmt: skip


def holders(database: Database, association: Association | None, qos: Sequence[str]) -> list[Holder]:
    """Everything against which a job counts."""
    user, account = (association.user, association.account) if association else ("", "")
    parts = (part for name in qos for part in ((name,), (name, "user", user), (name, "account", account)))
    return [*(each.id for each in (database.lineage(association) if association else ())), *parts]


def rules_for(
    site: Site, database: Database, association: Association | None, own: Qos | None, partitions: Qos | None
) -> Rules:
    """`own` is the job's QOS, and `partitions` its partition's."""
    order = (own, partitions) if own and "OverPartQOS" in own.flags else (partitions, own)
    qos = list({each.name: each for each in order if each}.values())

    def phase(keys: tuple[Sequence[str], Sequence[str]]) -> tuple[Rule, ...]:
        return tuple(_rules(site, database, association, qos, *keys))

    on_nodes = sorted(
        (rule for rule in phase(_ON_NODES) if rule.resource == "node"), key=lambda rule: rule.limit
    )
    counts_run_minutes = site.release.has(changes.QOS_RUN_MINUTES_LISTED)
    return Rules(
        phase(_AT_SUBMISSION),
        phase(_BEFORE_PLACING),
        tuple(on_nodes[:1]),
        tuple(
            rule for rule in phase(_AFTER_PLACING) if counts_run_minutes or rule.key not in _RUN_MINUTES[1:]
        ),
        any("DenyOnLimit" in each.flags for each in qos),
        own.usage_factor if own else 1,
    )


def _rules(
    site: Site,
    database: Database,
    association: Association | None,
    qos: Sequence[Qos],
    keys_of_qos: Sequence[str],
    keys_of_associations: Sequence[str],
) -> Iterator[Rule]:
    user, account = (association.user, association.account) if association else ("", "")
    taken: set[tuple[str, str]] = set()
    for each in qos:
        for key, resource, limit in _set_limits(site, each.limits, keys_of_qos):
            if (key, resource) not in taken:
                taken.add((key, resource))
                part = (
                    ("account", account)
                    if key.endswith("account")
                    else ("user", user) * (key in _FOR_EACH_USER)
                )
                yield Rule(key, resource, limit, (each.name, *part), _reason(key, resource, "QOS"))
    taken |= {(_ALSO_OVERRIDES[key], "") for key, _ in taken if key in _ALSO_OVERRIDES}
    factor = next((each.limit_factor for each in qos if each.limit_factor), 1)
    lineage = [database.inherited(association), *database.lineage(association)[1:]] if association else []
    for above in lineage:
        for key, resource, limit in _set_limits(site, above.limits, keys_of_associations):
            if (key, resource) not in taken and (above is lineage[0] or key.startswith("grp_")):
                scaled = int(limit * factor) if key in ("grp_tres", "max_tres") else limit
                yield Rule(key, resource, scaled, above.id, _reason(key, resource, "Assoc"))


def _set_limits(site: Site, limits: Limits, keys: Sequence[str]) -> Iterator[tuple[str, str, int]]:
    for key in keys:
        value = getattr(limits, key)
        if key in AMOUNT_LIMITS:
            yield from ((key, name, value[name]) for name in site.tracked_resources if name in value)
        elif value is not None:
            yield key, "", value


def _reason(key: str, resource: str, who: str) -> str:
    what = _RESOURCES.get(resource.partition("/")[0], "Unknown")
    pattern = (
        _IRREGULAR_REASONS.get((key, resource))
        or (_REASONS if who == "QOS" else _REASONS_OF_ASSOCIATIONS)[key]
    )
    return pattern.format(who=who, what="Mem" if (who, what) == ("Assoc", "Memory") else what)
