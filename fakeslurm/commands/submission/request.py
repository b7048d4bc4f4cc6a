"""From verified options to the request that the controller gets."""

from contextlib import suppress
from typing import Any

from fakeslurm.commands.submission.gres import gres_fields, tres_specs
from fakeslurm.commands.submission.hosts import named_hosts
from fakeslurm.commands.submission.options import Options
from fakeslurm.commands.submission.values import Distribution, node_counts
from fakeslurm.releases import changes
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.durations import parse_seconds
from fakeslurm.syntax.filenames import in_folder
from fakeslurm.vocabulary.job_request import NO_DETAILS, JobDetails, JobRequest

# Options whose value is a field of the request as it stands.
_FIELDS = {
    "array": "array",
    "begin": "begin",
    "comment": "comment",
    "constraint": "constraint",
    "contiguous": "contiguous",
    "cores-per-socket": "cores_per_socket",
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
    "ntasks-per-core": "ntasks_per_core",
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
    "threads-per-core": "threads_per_core",
    "time": "time_limit",
    "time-min": "time_min",
    "tmp": "tmp_disk",
    "use-min-nodes": "use_min_nodes",
}
_DETAILS = {
    "acctg-freq": "gather_frequency",
    "batch": "batch_features",
    "cluster-constraint": "cluster_features",
    "container": "container",
    "container-id": "container_id",
    "cpu-freq": "cpu_frequency",
    "delay-boot": "delay_boot",
    "extra": "extra",
    "gres-flags": "gres_flags",
    "licenses": "licenses",
    "mail-type": "mail_types",
    "mail-user": "mail_user",
    "mcs-label": "mcs_label",
    "network": "network",
    "oversubscribe": "oversubscribe",
    "profile": "profile",
    "qos": "asked_qos",
    "account": "asked_account",
    "reboot": "reboot",
    "reservation": "reservation",
    "wckey": "wckey",
}


def build_request(options: Options, **own: Any) -> JobRequest:
    """`own` are further fields, which win. `name` must come from there unless --job-name was given."""
    call = options.call
    fields = {_FIELDS[name]: value for name, value in options.items() if name in _FIELDS}
    tres = tres_specs(options)
    fields |= {
        "uid": options.get("uid", call.caller.uid),
        "gid": options.get("gid", call.caller.gid),
        "account": options.get("account", ""),
        "partitions": _partitions(options),
        "exclusive": options.get("exclusive") in ("exclusive", "allocation"),
        "append": appends(options),
        "requeue": call.site.job_requeue,
        "work_dir": work_dir(options),
        "umask": call.caller.umask,
        "submit_line": " ".join((call.command, *call.args)),
        "submit_host": call.caller.host,
        "submit_session": call.caller.session,
        "tres": tres,
        "details": _details(options),
    }
    if options.get("mem-per-cpu") == 0:  # all of each node's memory
        fields |= {"memory_per_cpu": None, "memory_per_node": 0}
    return JobRequest(**fields | _node_fields(options) | gres_fields(options, tres) | own)


def appends(options: Options) -> bool:
    return bool(options["open-mode"] == "a" if "open-mode" in options else options.call.site.job_file_append)


def work_dir(options: Options) -> str:
    cwd, given = options.call.caller.cwd, options.get("chdir")
    return cwd if given is None else in_folder(cwd, given)


def _partitions(options: Options) -> tuple[str, ...]:
    if "partition" not in options:
        return ()
    names = tuple(dict.fromkeys(filter(None, options["partition"].split(","))))
    return names if names or options.has(changes.EMPTY_PARTITION_MEANS_DEFAULT) else ("",)


def _node_fields(options: Options) -> dict[str, Any]:
    layout = options.get("distribution", Distribution(None))
    hosts, excluded = named_hosts(options, "nodelist"), named_hosts(options, "exclude")
    required = tuple(sorted(set(hosts), key=hostlist.sort_key))
    least, most = options.get("nodes", (0 if options.get("nodelist") == "" else None, None))
    ntasks, per_node = options.get("ntasks"), options.get("ntasks-per-node")
    if ntasks and (most or "spread-job" in options):
        most = min(most or ntasks, ntasks)
    if least is None and ntasks and per_node and options.has(changes.NODES_FOLLOW_FROM_TASKS):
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
        tasks = tuple(hosts) if options.has(changes.ARBITRARY_LIST_KEPT) else required
        fields |= {"task_nodes": tasks, "ntasks": ntasks or len(tasks)}
    return fields


def _details(options: Options) -> JobDetails:
    fields = {_DETAILS[name]: value for name, value in options.items() if name in _DETAILS}
    if resources := options.get("resources"):
        fields["licenses"] = ",".join(filter(None, (options.get("licenses"), resources)))
    if fields.get("licenses") == "" and options.has(changes.EMPTY_LICENSES_MEAN_NONE):
        del fields["licenses"]
    if options.get("hint") == "multithread":
        fields["wants_all_threads"] = True
    if options.get("requeue") == "expedite":
        fields["expedited_requeue"] = True
    if options.get("exclusive") in ("user", "mcs", "topo"):
        fields["exclusive_to"] = options["exclusive"]
    if "oom-kill-step" in options:
        fields["oom_kill_step"] = int(options["oom-kill-step"])
    if "segment" in options:
        fields["segment_size"] = int(options["segment"]) or None
        fields["consolidates_segments"] = "consolidate-segments" in options
        fields["spreads_segments"] = "spread-segments" in options
    if "container-type" in options:
        fields["container_type"] = options["container-type"]
    if "switches" in options:
        count, _, typed_wait = options["switches"].partition("@")
        wait, variable = options.call.site.max_switch_wait, options.call.env.get("SBATCH_WAIT4SWITCH", "")
        with suppress(ValueError):
            wait = min(parse_seconds(typed_wait or variable), wait)
        fields |= {"switches": int(count), "switch_wait": wait}
    return JobDetails(**fields) if fields else NO_DETAILS
