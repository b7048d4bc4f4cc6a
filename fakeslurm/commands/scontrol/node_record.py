"""The lines of `scontrol show node`."""

from collections.abc import Iterator

from fakeslurm.commands.console import Console
from fakeslurm.releases import changes
from fakeslurm.rpc.node_info import NodeInfo
from fakeslurm.rpc.resource_text import NULL, format_gres, format_gres_used, format_tres


def node_lines(console: Console, node: NodeInfo) -> Iterator[str]:
    call, moment, status = console.call, console.moment, node.status
    has = call.release.has
    binding = f"CpuBind={node.cpu_bind} " if node.cpu_bind else ""
    yield f"NodeName={node.name} Arch=x86_64 {binding}CoresPerSocket={node.cores_per_socket} "
    yield f"CPUAlloc={status.cpus} CPUEfctv={node.cpus} CPUTot={node.cpus} CPULoad={node.load:.2f}"
    yield f"AvailableFeatures={','.join(node.available_features) or NULL}"
    yield f"ActiveFeatures={','.join(node.active_features) or NULL}"
    yield f"Gres={format_gres(node.gres)}"
    if console.details:
        yield "GresDrain=N/A"
        kinds = call.site.gres_names
        if kinds and (node.gres or not has(changes.GRES_USED_ONLY_OF_THE_NODE)):
            yield f"GresUsed={format_gres_used(node.gres_used, kinds, call.release)}"
    yield f"NodeAddr={node.address} NodeHostName={node.host_name} Port={node.port} Version={node.version}"
    yield "OS=Linux "
    yield (
        f"RealMemory={node.memory} AllocMem={status.memory} FreeMem={node.free_memory} "
        f"Sockets={node.sockets} Boards={node.boards}"
    )
    if node.system_memory:
        yield f"MemSpecLimit={node.system_memory}"
    state = "+".join(status.words)
    yield (
        f"State={state} ThreadsPerCore={node.threads_per_core} TmpDisk={node.tmp_disk} "
        f"Weight={node.weight} Owner=N/A MCS_label=N/A"
    )
    if names := node.partitions:
        yield f"Partitions={','.join(names)} "
    booted = moment(node.boot_time)
    yield f"BootTime={booted} SlurmdStartTime={booted}"
    yield (
        f"LastBusyTime={moment(node.last_busy_time)}"
        + f" ResumeAfterTime={moment(node.resume_time, 'None')}" * has(changes.RESUME_AFTER_TIME_SHOWN)
        + " SuspendTime=INFINITE" * has(changes.SUSPEND_TIME_OF_EACH_NODE)
    )
    yield f"CfgTRES={format_tres(node.configured_tres)}"
    yield f"AllocTRES={format_tres(node.allocated_tres)}"
    watts = "CurrentWatts=0 AveWatts=0"
    if not has(changes.POWER_CAPS_AND_SENSORS_GONE):
        yield from ("CapWatts=n/a", watts, "ExtSensorsJoules=n/s ExtSensorsWatts=0 ExtSensorsTemp=n/s")
    else:
        yield from (watts,) if has(changes.NO_EMPTY_LINE_IN_RECORDS) else (watts, "")
    if node.reason_uid is not None:
        yield f"Reason={node.reason} [{call.user_name(node.reason_uid)}@{moment(node.reason_time)}]"
    instance = {"InstanceId": node.instance_id, "InstanceType": node.instance_type}
    for group in {"Comment": node.comment}, {"Extra": node.extra}, instance:
        if line := " ".join(f"{name}={text}" for name, text in group.items() if text):
            yield line
    if has(changes.SINFO_SHOWS_RESERVATION) and node.reservation:
        yield f"ReservationName={node.reservation}"
