"""What the database holds, as records: values by their field's heading. "" is a limit that is not set."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import count

from fakeslurm.commands.invocation import Invocation
from fakeslurm.releases import Release, changes
from fakeslurm.rpc.database import DatabaseContents
from fakeslurm.rpc.resource_text import format_tres
from fakeslurm.site.accounts import PARENTS_SHARES, ROOT_USERS_ASSOCIATION, Association, Qos, qos_flags
from fakeslurm.site.database import Database, changed_qos
from fakeslurm.site.description import NodeConfig
from fakeslurm.site.limits import NO_LIMITS, Limits
from fakeslurm.site.tracking import total_amounts
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.amounts import format_amounts
from fakeslurm.syntax.durations import format_duration

Record = dict[str, object]

_NODE_STATES = {"DOWN": 1, "DRAIN": 514}
_COUNTS = {
    "GrpJobs": "grp_jobs", "GrpJobsAccrue": "grp_jobs_accrue", "GrpSubmit": "grp_submit_jobs",
    "MaxJobs": "max_jobs", "MaxJobsPU": "max_jobs", "MaxSubmit": "max_submit_jobs",
    "MaxSubmitPU": "max_submit_jobs", "MinPrioThres": "min_prio_threshold",
}  # fmt: skip
_QOS_COUNTS = {
    "MaxJobsAccruePA": "max_jobs_accrue_per_account", "MaxJobsAccruePU": "max_jobs_accrue",
    "MaxJobsPA": "max_jobs_per_account", "MaxSubmitPA": "max_submit_jobs_per_account",
}  # fmt: skip
_AMOUNTS = {
    "GrpTRES": "grp_tres", "GrpTRESMins": "grp_tres_mins", "GrpTRESRunMins": "grp_tres_run_mins",
    "MaxTRES": "max_tres", "MaxTRESPerNode": "max_tres_per_node", "MaxTRESMins": "max_tres_mins",
    "MaxTRESPA": "max_tres_per_account", "MaxTRESPU": "max_tres_per_user", "MinTRES": "min_tres",
    "MaxTRESRunMinsPA": "max_tres_run_mins_per_account", "MaxTRESRunMinsPU": "max_tres_run_mins_per_user",
}  # fmt: skip
_ONE_RESOURCE = {
    "GrpCPUs": ("grp_tres", "cpu"), "GrpMem": ("grp_tres", "mem"), "GrpNodes": ("grp_tres", "node"),
    "GrpCPUMins": ("grp_tres_mins", "cpu"), "GrpCPURunMins": ("grp_tres_run_mins", "cpu"),
    "MaxCPUs": ("max_tres", "cpu"), "MaxNodes": ("max_tres", "node"), "MaxCPUMins": ("max_tres_mins", "cpu"),
    "MaxCPURunMinsPU": ("max_tres_run_mins_per_user", "cpu"),
}  # fmt: skip
_ONE_RESOURCE_OF_QOS = {
    "MaxCPUsPU": ("max_tres_per_user", "cpu"), "MaxNodesPU": ("max_tres_per_user", "node"),
    "MinCPUs": ("min_tres", "cpu"),
}  # fmt: skip


def _limit_cells(limits: Limits, counts: Mapping[str, str], singles: Mapping[str, tuple[str, str]]) -> Record:
    cells: Record = {heading: _or_blank(getattr(limits, key)) for heading, key in counts.items()}
    cells |= {heading: format_amounts(getattr(limits, key)) for heading, key in _AMOUNTS.items()}
    cells |= {heading: getattr(limits, key).get(name, "") for heading, (key, name) in singles.items()}
    return cells | {"GrpWall": _wall(limits.grp_wall), "MaxWall": _wall(limits.max_wall)}


def _or_blank(value: object) -> object:
    return "" if value is None else value


def _wall(minutes: int | None) -> str:
    return "" if minutes is None else format_duration(minutes * 60)


def association_cells(association: Association) -> Record:
    limits = association.limits
    cells = _NO_LIMITS if limits is NO_LIMITS else _limit_cells(limits, _ASSOCIATION_COUNTS, _ONE_RESOURCE)
    return cells | {
        "Account": association.account,
        "User": association.user,
        "Partition": association.partition,
        "Share": "parent" if association.shares == PARENTS_SHARES else association.shares,
        "Priority": _or_blank(association.priority),
        "QOS": ",".join(association.qos),
        "Def QOS": association.default_qos,
        "Comment": association.comment,
    }


_ASSOCIATION_COUNTS = _COUNTS | {"MaxJobsAccrue": "max_jobs_accrue"}
_NO_LIMITS = _limit_cells(NO_LIMITS, _ASSOCIATION_COUNTS, _ONE_RESOURCE)


def association_record(
    call: Invocation, database: Database, association: Association, switches: Collection[str] = ()
) -> Record:
    """`switches` are the listing's, some of which leave out what the association inherits."""
    inherits = "WOPLimits" not in switches and "WOPInfo" not in switches
    lineage = database.lineage(association)
    shown = database.inherited(association) if inherits else association
    if "WithRawQOSLevel" in switches:
        shown = shown._replace(qos=_stored_qos(lineage if inherits else [association]))
    elif not inherits:
        shown = shown._replace(qos=changed_qos((), shown.qos))
    names_parent = len(lineage) > 1 and not association.user and "WOPInfo" not in switches
    hides_parent = "WOPInfo" in switches and not call.release.has(changes.ASSOCIATION_LINEAGE)
    ids = (database.qos[name].id for name in shown.qos if name in database.qos)
    has_flags = not (
        association.id == ROOT_USERS_ASSOCIATION.id and call.release.has(changes.ROOT_USER_SHOWS_NO_FLAGS)
    )
    return association_cells(shown) | {
        **(_flags(call) if has_flags else {}),
        "Cluster": call.site.name,
        "ID": association.id,
        "ParentID": 0 if hides_parent else association.parent_id,
        "ParentName": lineage[1].account if names_parent else "",
        "Lineage": database.path(association),
        "QOS_RAW": ",".join(sorted(map(str, ids))),
    }


def _stored_qos(lineage: list[Association]) -> tuple[str, ...]:
    """The nearest whole list, and the changes to it on the way there."""
    names: set[str] = set()
    for each in lineage:
        names.update(each.qos)
        if any(name[0] not in "+-" for name in each.qos):
            break
    return tuple(sorted(names))


def _flags(call: Invocation) -> Record:
    return {"Flags": "None"} if call.release.has(changes.ASSOCIATION_FLAGS) else {}


def nested_set(database: Database) -> dict[int, Record]:
    """The numbers with which a walk of the tree enters and leaves each association, by its id."""
    numbers = count(1)
    bounds: dict[int, Record] = {}
    path: list[int] = []
    for depth, association in (*database.nested(), (0, None)):
        while len(path) > depth:
            bounds[path.pop()]["RGT"] = next(numbers)
        if association:
            bounds[association.id] = {"LFT": next(numbers)}
            path.append(association.id)
    return bounds


def user_records(call: Invocation, database: DatabaseContents) -> Iterator[Record]:
    records = database.records
    for name, user in sorted(records.users.items()):
        if database.shows_user(name):
            record: Record = {"User": name, "Def Acct": user.default_account, "Admin": user.admin_level}
            yield record | {"Coord Accounts": ",".join(sorted(records.coordinated(name)))}


def account_records(call: Invocation, database: DatabaseContents) -> Iterator[Record]:
    records = database.records
    has_coordinators = any(user.coordinator_of for user in records.users.values())
    for name, each in sorted(records.accounts.items()):
        if database.shows_account(name):
            record: Record = {"Account": name, "Descr": each.description, "Org": each.organization}
            coordinators = records.coordinators(name) if has_coordinators else ()
            yield record | _flags(call) | {"Coord Accounts": ",".join(coordinators)}


def qos_records(call: Invocation, database: DatabaseContents) -> Iterator[Record]:
    return (qos_cells(qos, call.release) for qos in database.records.qos.values())


def qos_cells(qos: Qos, release: Release) -> Record:
    exempt = qos.preempt_exempt_time
    return _limit_cells(qos.limits, _COUNTS | _QOS_COUNTS, _ONE_RESOURCE | _ONE_RESOURCE_OF_QOS) | {
        "Name": qos.name,
        "ID": qos.id,
        "Descr": qos.description,
        "Priority": qos.priority,
        "Flags": flags_text(qos, release),
        "GraceTime": format_duration(qos.grace_time),
        "Preempt": ",".join(qos.preempt),
        "PreemptMode": qos.preempt_mode,
        "PreemptExemptTime": "" if exempt is None else format_duration(exempt),
        "UsageFactor": real_text(qos.usage_factor),
        "UsageThres": real_text(qos.usage_threshold),
        "LimitFactor": real_text(qos.limit_factor),
    }


def flags_text(qos: Qos, release: Release) -> str:
    return ",".join(flag for flag in qos_flags(release) if flag in qos.flags)


def real_text(number: float | None) -> str:
    return "" if number is None else f"{number:f}"


def cluster_records(call: Invocation, database: DatabaseContents) -> list[Record]:
    top = database.records.root
    root = association_record(call, database.records, top) if database.shows(top) else {}
    root["Cluster"] = call.site.name
    record: Record = {
        "ControlHost": "127.0.0.1",
        "ControlPort": call.site.controller_port,
        "ID": 0,
        "Flags": "",
    }
    record |= {
        "RPC": call.release.api << 8,
        "PluginIDSelect": 109,
        "FedState": "NA",
        "FedStateRaw": 0,
    }
    nodes = call.site.nodes
    return [
        root | record | {"Cluster Nodes": _names(call), "NodeCount": len(nodes), "TRES": _totals(call, nodes)}
    ]


def _names(call: Invocation) -> str:
    return hostlist.fold(sorted((node.name for node in call.site.nodes), key=hostlist.sort_key))


def _totals(call: Invocation, nodes: Iterable[NodeConfig]) -> str:
    return format_amounts(total_amounts(call.site, nodes, call.site.licenses), by_name=False)


def _node_totals(call: Invocation, node: NodeConfig) -> str:
    items = _totals(call, [node]).split(",")
    return ",".join(
        item for item in items if not item.endswith("=0") and not item.startswith(("node=", "license/"))
    )


def tres_records(call: Invocation, database: DatabaseContents) -> Iterator[Record]:
    for full_name, number in call.site.tracked_resources.items():
        kind, _, name = full_name.partition("/")
        yield {"Type": kind, "Name": name, "ID": number}


def event_records(call: Invocation, database: DatabaseContents) -> Iterator[Record]:
    yield _event(call, database.site.nodes, database.boot_time, None) | {
        "Event": "Cluster",
        "EventRaw": 1,
        "Cluster Nodes": _names(call),
        "Reason": "Cluster Registered TRES",
        "StateRaw": 0,
        "TRES": _totals(call, database.site.nodes),
    }
    for event in database.node_outages:
        yield _event(call, [event.node], event.start_time, event.end_time) | {
            "Event": "Node",
            "EventRaw": 2,
            "NodeName": event.node.name,
            "Reason": event.reason,
            "State": event.state,
            "StateRaw": _NODE_STATES[event.state],
            "TRES": _node_totals(call, event.node),
            "User": f"{call.user_name(event.uid)}({event.uid})",
        }


def reservation_records(call: Invocation, database: DatabaseContents) -> Iterator[Record]:
    for each in () if "reservations" in database.private else database.reservations:
        yield _event(call, (), each.start, each.end) | {
            "Name": each.name,
            "ID": each.id,
            "NodeName": hostlist.fold(each.nodes),
            "Flags": ",".join(each.flags),
            "TRES": format_tres(each.tres),
            "UnusedWall": "0.000000",
        }


def _event(call: Invocation, nodes: Iterable[NodeConfig], start: float, end: float | None) -> Record:
    return {
        "Cluster": call.site.name,
        "TimeStart": call.format_moment(start),
        "TimeEnd": "Unknown" if end is None else call.format_moment(end),
        "Duration": format_duration(int(end or call.now) - int(start)),
        "CPU Cnt": sum(node.cpus for node in nodes),
        "span": (start, end),
    }
