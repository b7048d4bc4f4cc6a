"""The lines of `scontrol show node` and `scontrol show partition`."""

from collections.abc import Iterator

from fakeslurm.commands import job_view, node_view
from fakeslurm.commands.console import Console
from fakeslurm.commands.scontrol.job_record import limit_text
from fakeslurm.model.records.nodes import Node, Partition
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.sizes import format_size

# What a partition shows until an administrator sets something else.
_PARTITION_DEFAULTS = {
    "AllowGroups": "ALL", "AllowAccounts": "ALL", "AllowQos": "ALL", "AllocNodes": "ALL", "QoS": "N/A",
    "DisableRootJobs": "NO", "ExclusiveUser": "NO", "ExclusiveTopo": "NO", "GraceTime": "0", "Hidden": "NO",
    "LLN": "NO", "MaxCPUsPerNode": "UNLIMITED", "MaxCPUsPerSocket": "UNLIMITED", "PriorityJobFactor": "1",
    "PriorityTier": "1", "RootOnly": "NO", "ReqResv": "NO", "OverSubscribe": "NO", "OverTimeLimit": "NONE",
    "PreemptMode": "OFF", "SelectTypeParameters": "NONE", "JobDefaults": "(null)",
    "DefMemPerNode": "UNLIMITED", "MaxMemPerNode": "UNLIMITED",
}  # fmt: skip
_NOT_IN_OLD = ("ExclusiveTopo", "MaxCPUsPerSocket")


def node_lines(console: Console, node: Node) -> Iterator[str]:
    cluster, config, notes, moment = console.call.cluster, node.config, node.notes, console.moment
    status = node_view.status(node, cluster)
    binding = f"CpuBind={notes['CpuBind']}" if "CpuBind" in notes else ""
    yield f"NodeName={node.name} Arch=x86_64 CoresPerSocket=1 {binding}"
    yield f"CPUAlloc={status.cpus} CPUEfctv={config.cpus} CPUTot={config.cpus} CPULoad=0.00"
    yield f"AvailableFeatures={','.join(node.available_features) or '(null)'}"
    yield f"ActiveFeatures={','.join(node.features) or '(null)'}"
    yield f"Gres={node_view.gres(node)}"
    if console.details:
        yield "GresDrain=N/A"
        if kinds := cluster.site.gres_names:
            yield f"GresUsed={node_view.gres_used(node, cluster, kinds)}"
    yield (
        f"NodeAddr={notes.get('NodeAddr', node.name)} NodeHostName={notes.get('NodeHostName', node.name)} "
        f"Port={node_view.SLURMD_PORT} Version={console.call.release.full_name}"
    )
    yield "OS=Linux "
    yield (
        f"RealMemory={config.memory} AllocMem={status.memory} FreeMem={config.memory - status.memory} "
        f"Sockets={config.cpus} Boards=1"
    )
    yield f"State={status.words} ThreadsPerCore=1 TmpDisk=0 Weight={node.weight} Owner=N/A MCS_label=N/A"
    if names := [each.name for each in cluster.inventory.partitions.values() if each.bits & node.bit]:
        yield f"Partitions={','.join(names)} "
    booted = moment(cluster.inventory.boot_time)
    yield f"BootTime={booted} SlurmdStartTime={booted}"
    resume = "" if console.old else f" ResumeAfterTime={moment(node.resume_time, 'None')}"
    yield f"LastBusyTime={moment(node.last_busy)}{resume}"
    yield f"CfgTRES={node_view.configured_tres(node)}"
    yield f"AllocTRES={node_view.allocated_tres(node, cluster)}"
    if console.old:
        yield from (
            "CapWatts=n/a",
            "CurrentWatts=0 AveWatts=0",
            "ExtSensorsJoules=n/s ExtSensorsWatts=0 ExtSensorsTemp=n/s",
        )
    else:
        yield from ("CurrentWatts=0 AveWatts=0", "")
    if node.reason:
        yield f"Reason={node.reason} [{console.call.user_name(node.reason_uid)}@{moment(node.reason_time)}]"
    for group in ("Comment",), ("Extra",), ("InstanceId", "InstanceType"):
        if line := " ".join(f"{name}={notes[name]}" for name in group if name in notes):
            yield line


def partition_lines(console: Console, partition: Partition) -> Iterator[str]:
    values = _PARTITION_DEFAULTS | partition.notes
    values |= {
        "Default": "YES" if partition.default else "NO",
        "DefaultTime": "NONE" if partition.default_time is None else limit_text(partition.default_time),
        "MaxTime": limit_text(partition.max_time),
        "MaxNodes": "UNLIMITED" if partition.max_nodes is None else str(partition.max_nodes),
        "MinNodes": str(partition.min_nodes),
        "State": partition.state,
        "TotalCPUs": str(sum(node.config.cpus for node in partition.nodes)),
        "TotalNodes": str(len(partition.nodes)),
    }

    def line(*names: str) -> str:
        """Of alternatives, A|B, the first that has a value."""
        chosen = (next((each for each in name.split("|") if each in values), None) for name in names)
        return " ".join(
            f"{name}={values[name]}" for name in chosen if name and not (console.old and name in _NOT_IN_OLD)
        )

    def access(kind: str) -> str:
        return f"Deny{kind}|Allow{kind}" if values[f"Allow{kind}"] == "ALL" else f"Allow{kind}"

    yield f"PartitionName={partition.name}"
    yield line("AllowGroups", access("Accounts"), access("Qos"))
    yield line("AllocNodes", "Alternate", "Default", "CpuBind", "QoS")
    yield line("DefaultTime", "DisableRootJobs", "ExclusiveUser", "ExclusiveTopo", "GraceTime", "Hidden")
    yield line("MaxNodes", "MaxTime", "MinNodes", "LLN", "MaxCPUsPerNode", "MaxCPUsPerSocket")
    if "NodeSets" in values and not console.old:
        yield line("NodeSets")
    yield f"Nodes={hostlist.fold(node.name for node in partition.nodes) or '(null)'}"
    yield line("PriorityJobFactor", "PriorityTier", "RootOnly", "ReqResv", "OverSubscribe")
    yield line("OverTimeLimit", "PreemptMode")
    yield line("State", "TotalCPUs", "TotalNodes", "SelectTypeParameters")
    yield line("JobDefaults")
    yield line("DefMemPerCPU|DefMemPerNode", "MaxMemPerCPU|MaxMemPerNode")
    yield f"TRES={_partition_tres(partition)}"
    if "TRESBillingWeights" in values:
        yield line("TRESBillingWeights")


def _partition_tres(partition: Partition) -> str:
    configs = [node.config for node in partition.nodes]
    if not configs:
        return "(null)"
    cpus, memory = sum(each.cpus for each in configs), sum(each.memory for each in configs)
    parts = [f"cpu={cpus}", f"mem={format_size(memory)}", f"node={len(configs)}", f"billing={cpus}"]
    return ",".join(parts + job_view.gres_tres(gres for each in configs for gres in each.gres))
