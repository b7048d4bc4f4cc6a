"""What the database holds, as records: values by their field's heading. "" is a limit that is not set."""

from collections.abc import Iterable, Iterator
from itertools import count

from fakeslurm.commands.invocation import Invocation
from fakeslurm.releases import changes
from fakeslurm.rpc.database import DatabaseContents
from fakeslurm.site import gres_pools
from fakeslurm.site.accounts import ROOT_ACCOUNT, Association
from fakeslurm.site.description import Gres, NodeConfig
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.durations import format_duration
from fakeslurm.syntax.sizes import format_size

Record = dict[str, object]

_NODE_STATES = {"DOWN": 1, "DRAIN": 514}
_LIMITS: Record = dict.fromkeys(
    (
        *("GrpCPUs", "GrpCPUMins", "GrpCPURunMins", "GrpJobs", "GrpJobsAccrue", "GrpMem", "GrpNodes"),
        *("GrpSubmit", "GrpWall", "MaxCPUMins", "MaxCPURunMinsPU", "MaxCPUs", "MaxJobs", "MaxJobsPU"),
        *("MaxNodes", "MaxSubmit", "MaxSubmitPU", "MaxWall", "MinPrioThres"),
    ),
    "",
)
_QOS_LIMITS: Record = dict.fromkeys(
    (
        *("LimitFactor", "MaxCPUsPU", "MaxJobsAccruePA", "MaxJobsAccruePU", "MaxJobsPA", "MaxNodesPU"),
        *("MaxSubmitPA", "MinCPUs", "PreemptExemptTime", "UsageThres"),
    ),
    "",
)


def association_records(call: Invocation, database: DatabaseContents) -> list[Record]:
    tree = list(database.records.walk())
    bounds = _nested_set(tree)
    shared = _LIMITS | {"Cluster": call.site.name, "MaxJobsAccrue": "", "Share": 1}
    shared |= {"QOS": "normal", "QOS_RAW": 1, **_flags(call)}
    return [
        shared
        | {
            "ID": each.id,
            "ParentID": each.parent_id,
            "ParentName": ROOT_ACCOUNT if depth and not each.user else "",
            "Account": each.account,
            "User": each.user,
            "Lineage": _lineage(each),
            "depth": depth,
        }
        | (
            dict(zip(("LFT", "RGT"), bounds[each.id], strict=True))
            if not call.release.has(changes.ASSOCIATION_LINEAGE)
            else {}
        )
        | ({"Flags": ""} if each.user and call.release.has(changes.USER_ASSOCIATIONS_SHOW_NO_FLAGS) else {})
        for depth, each in tree
    ]


def _flags(call: Invocation) -> Record:
    return {"Flags": "None"} if call.release.has(changes.ASSOCIATION_FLAGS) else {}


def _lineage(association: Association) -> str:
    account = "" if association.account == ROOT_ACCOUNT else f"{association.account}/"
    return f"/{account}0-{association.user}/" if association.user else f"/{account}"


def _nested_set(tree: list[tuple[int, Association]]) -> dict[int, list[int]]:
    """The numbers with which a walk of the tree enters and leaves each association."""
    numbers = count(1)
    bounds: dict[int, list[int]] = {}
    path: list[int] = []
    for depth, association in (*tree, (0, None)):
        while len(path) > depth:
            bounds[path.pop()].append(next(numbers))
        if association:
            bounds[association.id] = [next(numbers)]
            path.append(association.id)
    return bounds


def user_records(call: Invocation, database: DatabaseContents) -> list[Record]:
    users = [(user.name, user.default_account, user.admin_level) for user in database.records.users.values()]
    return [{"User": name, "Def Acct": account, "Admin": level} for name, account, level in sorted(users)]


def account_records(call: Invocation, database: DatabaseContents) -> list[Record]:
    return [
        {"Account": each.name, "Descr": each.description, "Org": each.organization, **_flags(call)}
        for each in sorted(database.records.accounts.values())
    ]


def qos_records(call: Invocation, database: DatabaseContents) -> list[Record]:
    records = []
    for qos in database.records.qos.values():
        record: Record = {"Name": qos.name, "ID": qos.id, "Descr": qos.description, "Priority": qos.priority}
        record |= {"GraceTime": "00:00:00", "PreemptMode": "cluster", "UsageFactor": "1.000000"}
        if (most := qos.limits.max_submit_jobs) is not None:
            record |= {"MaxSubmit": most, "MaxSubmitPU": most}
        records.append(_LIMITS | _QOS_LIMITS | record)
    return records


def cluster_records(call: Invocation, database: DatabaseContents) -> list[Record]:
    root = association_records(call, database)[0]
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
    totals = dict.fromkeys(sorted(call.site.tracked_resources), 0)
    for node in nodes:
        own = {"billing": node.cpus, "cpu": node.cpus, "mem": node.memory, "node": 1}
        own |= {
            f"gres/{gres.name}": gres_pools.count(node.gres, Gres(gres.name, None, 0)) for gres in node.gres
        }
        totals = {name: total + own.get(name, 0) for name, total in totals.items()}
    return ",".join(f"{name}={format_size(n) if name == 'mem' else n}" for name, n in totals.items())


def _node_totals(call: Invocation, node: NodeConfig) -> str:
    items = _totals(call, [node]).split(",")
    return ",".join(item for item in items if not item.endswith("=0") and item != "node=1")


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


def _event(call: Invocation, nodes: Iterable[NodeConfig], start: float, end: float | None) -> Record:
    return {
        "Cluster": call.site.name,
        "TimeStart": call.format_moment(start),
        "TimeEnd": "Unknown" if end is None else call.format_moment(end),
        "Duration": format_duration(int(end or call.now) - int(start)),
        "CPU Cnt": sum(node.cpus for node in nodes),
        "span": (start, end),
    }
