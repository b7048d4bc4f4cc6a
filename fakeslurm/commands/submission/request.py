"""From verified options to the request that the controller gets."""

from contextlib import suppress
from typing import Any

from fakeslurm.commands.submission.gres import gres_fields, tres_notes
from fakeslurm.commands.submission.hosts import named_hosts
from fakeslurm.commands.submission.options import Options
from fakeslurm.commands.submission.values import MAIL_TYPES, Distribution, node_counts
from fakeslurm.model.scheduling.sizing import requested_gpus
from fakeslurm.site.description import MAX_SWITCH_WAIT
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.durations import parse_seconds
from fakeslurm.syntax.filenames import in_folder
from fakeslurm.vocabulary.job_request import JobRequest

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
    "ntasks-per-socket": "ntasks_per_socket",
    "ntasks-per-tres": "ntasks_per_gpu",
    "overcommit": "overcommit",
    "prefer": "prefer",
    "priority": "priority",
    "qos": "qos",
    "signal": "warning",
    "sockets-per-node": "sockets_per_node",
    "spread-job": "spread",
    "time": "time_limit",
    "time-min": "time_min",
    "tmp": "tmp_disk",
    "use-min-nodes": "use_min_nodes",
}
_NOTED = frozenset({
    "account", "acctg-freq", "batch", "cluster-constraint", "container", "container-id", "context",
    "cores-per-socket", "cpu-freq", "delay-boot", "exclusive", "extra", "gres-flags", "kill-on-invalid-dep",
    "licenses", "mail-user", "mcs-label", "network", "no-kill", "ntasks-per-core", "ntasks-per-socket",
    "oom-kill-step", "oversubscribe", "profile", "qos", "reboot", "reservation", "resv-ports", "segment",
    "sockets-per-node", "stepmgr", "switches", "threads-per-core", "tmp", "wait-all-nodes", "wckey",
})  # fmt: skip


def build_request(options: Options, **own: Any) -> JobRequest:
    """`own` are further fields, which win. `name` must come from there unless --job-name was given."""
    call = options.call
    fields = {_FIELDS[name]: value for name, value in options.items() if name in _FIELDS}
    notes = _notes(options)
    fields |= {
        "uid": options.get("uid", call.caller.uid),
        "gid": options.get("gid", call.caller.gid),
        "account": options.get("account", ""),
        "partitions": _partitions(options["partition"]) if "partition" in options else (),
        "cpus_per_socket": options.get("cores-per-socket", 1) * options.get("threads-per-core", 1),
        "exclusive": options.get("exclusive") == "exclusive",
        "append": options.get("open-mode") == "a",
        "work_dir": work_dir(options),
        "umask": call.caller.umask,
        "submit_line": " ".join((call.command, *call.args)),
        "submit_host": call.caller.host,
        "submit_session": call.caller.session,
        "notes": notes,
    }
    if options.get("mem-per-cpu") == 0:  # all of each node's memory
        fields |= {"memory_per_cpu": None, "memory_per_node": 0}
    request = JobRequest(**fields | _node_fields(options) | gres_fields(options, notes) | own)
    if request.cpus_per_gpu and not options.old:
        notes["min-cpus"] = str(request.cpus_per_gpu * requested_gpus(request))
    return request


def work_dir(options: Options) -> str:
    cwd, given = options.call.caller.cwd, options.get("chdir")
    return cwd if given is None else in_folder(cwd, given)


def _partitions(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, text.split(",")))) or ("",)


def _node_fields(options: Options) -> dict[str, Any]:
    layout = options.get("distribution", Distribution(None))
    hosts, excluded = named_hosts(options, "nodelist"), named_hosts(options, "exclude")
    required = tuple(sorted(set(hosts), key=hostlist.sort_key))
    least, most = options.get("nodes", (0 if options.get("nodelist") == "" else None, None))
    ntasks, per_node = options.get("ntasks"), options.get("ntasks-per-node")
    if ntasks and (most or "spread-job" in options):
        most = min(most or ntasks, ntasks)
    if least is None and ntasks and per_node and not options.old:
        least = max(-(-ntasks // per_node), len(required))
    if least and len(required) > least and (not most or most >= len(required)):
        least = len(required)
    fields = {
        "min_nodes": least,
        "max_nodes": most or None,
        "node_counts": node_counts(options.texts.get("nodes", "")),
        "required_nodes": required,
        "excluded_nodes": tuple(sorted(set(excluded), key=hostlist.sort_key)),
        "distribution": layout.over_nodes,
        "plane_size": layout.plane_size,
    }
    if layout.over_nodes == "arbitrary" and hosts:
        tasks = required if options.old else tuple(hosts)
        fields |= {"task_nodes": tasks, "ntasks": ntasks or len(tasks)}
    return fields


def _notes(options: Options) -> dict[str, str]:
    notes = {name: "" if value is True else str(value) for name, value in options.items() if name in _NOTED}
    if types := options.get("mail-type"):
        notes["mail-type"] = ",".join(name for name in MAIL_TYPES if name in types)
    if "switches" in notes:
        wait, variable = MAX_SWITCH_WAIT, options.call.env.get("SBATCH_WAIT4SWITCH", "")
        with suppress(ValueError):
            wait = min(parse_seconds(notes["switches"].partition("@")[2] or variable), wait)
        notes["switch-wait"] = str(wait)
    return notes | tres_notes(options)
