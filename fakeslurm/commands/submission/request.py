"""From verified options to the request that the controller gets."""

from typing import Any

from fakeslurm.commands.call import Call
from fakeslurm.commands.submission.options import Options
from fakeslurm.commands.submission.values import MAIL_TYPES, Distribution
from fakeslurm.model.config import Gres
from fakeslurm.model.errors import SlurmError
from fakeslurm.model.request import JobRequest
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.gres import parse_gres
from fakeslurm.syntax.releases import is_old

INVALID_GRES = "Invalid generic resource (gres) specification"

# Options whose value is a field of the request as it stands.
_FIELDS = {
    "array": "array",
    "begin": "begin",
    "comment": "comment",
    "constraint": "constraint",
    "contiguous": "contiguous",
    "cpus-per-gpu": "cpus_per_gpu",
    "cpus-per-task": "cpus_per_task",
    "deadline": "deadline",
    "dependency": "dependency",
    "hold": "hold",
    "job-name": "name",
    "mem": "memory_per_node",
    "mem-per-cpu": "memory_per_cpu",
    "mem-per-gpu": "memory_per_gpu",
    "mincpus": "min_cpus",
    "nice": "nice",
    "ntasks": "ntasks",
    "ntasks-per-gpu": "ntasks_per_gpu",
    "ntasks-per-node": "ntasks_per_node",
    "ntasks-per-tres": "ntasks_per_gpu",
    "overcommit": "overcommit",
    "prefer": "prefer",
    "priority": "priority",
    "signal": "warning",
    "spread-job": "spread",
    "time": "time_limit",
    "time-min": "time_min",
    "use-min-nodes": "use_min_nodes",
}
_NOTED = (
    "batch", "container", "container-id", "context", "core-spec", "cores-per-socket", "cpu-freq",
    "delay-boot", "exclusive", "extra", "gres-flags", "kill-on-invalid-dep", "licenses", "mail-user",
    "mcs-label", "network", "no-kill", "ntasks-per-core", "ntasks-per-socket", "oom-kill-step",
    "oversubscribe", "profile", "reboot", "reservation", "resv-ports", "segment", "sockets-per-node",
    "stepmgr", "switches", "thread-spec", "threads-per-core", "tmp", "tres-bind", "wait-all-nodes", "wckey",
)  # fmt: skip


def build_request(options: Options, **own: Any) -> JobRequest:
    """`own` are further fields, which win. `name` must come from there unless --job-name was given."""
    call = options.call
    fields = {field: options[name] for name, field in _FIELDS.items() if name in options}
    least, most = options.get("nodes", (None, None))
    layout = options.get("distribution", Distribution(None))
    notes = _notes(options)
    fields |= {
        "uid": options.get("uid", call.caller.uid),
        "gid": options.get("gid", call.caller.gid),
        "partitions": tuple(dict.fromkeys(filter(None, options.get("partition", "").split(",")))),
        "min_nodes": least,
        "max_nodes": most or None,
        "required_nodes": _hosts(call, options.get("nodelist", "")),
        "excluded_nodes": _hosts(call, options.get("exclude", "")),
        "exclusive": options.get("exclusive") == "exclusive",
        "distribution": layout.over_nodes,
        "plane_size": layout.plane_size,
        "append": options.get("open-mode") == "a",
        "work_dir": work_dir(options),
        "umask": call.caller.umask,
        "submit_line": " ".join((call.command, *call.args)),
        "submit_host": call.caller.host,
        "submit_session": call.caller.session,
        "notes": notes,
    }
    for scope in "job", "node", "socket", "task":
        fields[f"gres_per_{scope}"] = _gres(call, notes.get(f"tres-per-{scope}", ""))
    return JobRequest(**fields | own)


def work_dir(options: Options) -> str:
    cwd, given = options.call.caller.cwd, options.get("chdir")
    if given is None:
        return cwd
    return str(given) if given.startswith("/") else f"{cwd}/{given}"


def check_cluster(options: Options) -> bool:
    """Whether --clusters was given. It must name this cluster."""
    call = options.call
    if "clusters" not in options:
        return False
    text = options["clusters"]
    names = [name for name in text.lower().split(",") if name]
    if "all" not in names and call.cluster.config.name not in names:
        for name in names:
            call.error(f"No cluster '{name}' known by database.")
        call.fail(
            f"'{text}' can't be reached now, or it is an invalid entry for --cluster.  "
            "Use 'sacctmgr list clusters' to see available clusters."
        )
    return True


def report_refusal(call: Call, refusal: SlurmError, prefix: str) -> None:
    for remark in refusal.remarks:
        call.error(remark)
    call.err(prefix + refusal.reason)


def _hosts(call: Call, text: str) -> tuple[str, ...]:
    try:
        return tuple(dict.fromkeys(hostlist.expand(text, release=call.version.release)))
    except ValueError:
        return (text,)  # which the controller refuses, as it is no node's name


def _notes(options: Options) -> dict[str, str]:
    notes = {name: "" if options[name] is True else str(options[name]) for name in _NOTED if name in options}
    if types := options.get("mail-type"):
        notes["mail-type"] = ",".join(name for name in MAIL_TYPES if name in types)
    return notes | _tres_notes(options)


def _tres_notes(options: Options) -> dict[str, str]:
    old = is_old(options.call.version.release)
    prefix = "gres:" if old else "gres/"

    def items(name: str, kind: str = "gpu:") -> list[str]:
        return [prefix + kind + item for item in str(options.get(name, "")).split(",") if item]

    per_task = items("gpus-per-task")
    if not old:
        cpus = [f"cpu={options['cpus-per-task']}"] if "cpus-per-task" in options else []
        per_task = cpus + ["=".join(item.rsplit(":", 1)) for item in per_task]
    lists = {
        "tres-per-job": items("gpus"),
        "tres-per-node": items("gpus-per-node")
        + (items("gres", "") if options.get("gres") != "none" else []),
        "tres-per-socket": items("gpus-per-socket"),
        "tres-per-task": per_task,
        "cpus-per-tres": items("cpus-per-gpu"),
        "mem-per-tres": items("mem-per-gpu"),
    }
    return {name: ",".join(each) for name, each in lists.items() if each}


def _gres(call: Call, text: str) -> tuple[Gres, ...]:
    known = {gres.name for node in call.cluster.config.nodes for gres in node.gres} if text else set()
    try:
        wanted = parse_gres(",".join(item for item in text.split(",") if item.startswith("gres")))
    except ValueError:
        call.fail(INVALID_GRES)
    if any(gres.name not in known for gres in wanted):
        call.fail(INVALID_GRES)
    return tuple(Gres(*gres) for gres in wanted if gres.amount)
