"""From the keys of `job_form` to what the controller gets: a new job's request, or the changes to a job."""

import math
from contextlib import suppress
from typing import Any, cast

from msgspec import Struct

from fakeslurm.commands.submission import values as options
from fakeslurm.documents.job_values import AS_EXCLUSIVE, MAIL_TYPES
from fakeslurm.releases import changes
from fakeslurm.rest.call import RestCall
from fakeslurm.rest.slurm_values import hosts_in
from fakeslurm.syntax.durations import UNLIMITED
from fakeslurm.syntax.gres import parse_gres
from fakeslurm.vocabulary.errors import NotModelled
from fakeslurm.vocabulary.job_request import JobDetails, JobRequest, TresSpecs, WarningSignal
from fakeslurm.vocabulary.states import HELD_BY_ADMINISTRATOR
from fakeslurm.vocabulary.updates import JobChanges

Given = dict[str, Any]

# Keys whose value is, as it stands, a field of JobRequest, JobDetails, TresSpecs or JobChanges.
_FIELDS = {
    "account": "account",
    "account_gather_frequency": "gather_frequency",
    "admin_comment": "admin_comment",
    "array": "array",
    "batch_features": "batch_features",
    "begin_time": "begin",
    "burst_buffer": "burst_buffer",
    "cluster_constraint": "cluster_features",
    "comment": "comment",
    "constraints": "constraint",
    "container": "container",
    "container_id": "container_id",
    "container_type": "container_type",
    "contiguous": "contiguous",
    "cores_per_socket": "cores_per_socket",
    "cpu_frequency": "cpu_frequency",
    "cpus_per_task": "cpus_per_task",
    "cpus_per_tres": "cpus_per",
    "current_working_directory": "work_dir",
    "deadline": "deadline",
    "delay_boot": "delay_boot",
    "dependency": "dependency",
    "distribution_plane_size": "plane_size",
    "end_time": "end",
    "excluded_nodes": "exclude",
    "extra": "extra",
    "licenses": "licenses",
    "mail_user": "mail_user",
    "maximum_cpus": "max_total_cpus",
    "maximum_nodes": "max_nodes",
    "mcs_label": "mcs_label",
    "memory_per_tres": "memory_per",
    "minimum_cpus": "min_total_cpus",
    "minimum_cpus_per_node": "min_cpus",
    "minimum_nodes": "min_nodes",
    "name": "name",
    "network": "network",
    "nice": "nice",
    "ntasks_per_tres": "ntasks_per_gpu",
    "oom_kill_step": "oom_kill_step",
    "overcommit": "overcommit",
    "prefer": "prefer",
    "qos": "qos",
    "reboot": "reboot",
    "requeue": "requeue",
    "required_nodes": "nodelist",
    "required_switches": "switches",
    "reservation": "reservation",
    "segment_size": "segment_size",
    "site_factor": "site_factor",
    "sockets_per_node": "sockets_per_node",
    "standard_error": "stderr",
    "standard_input": "stdin",
    "standard_output": "stdout",
    "tasks": "ntasks",
    "tasks_per_core": "ntasks_per_core",
    "tasks_per_node": "ntasks_per_node",
    "tasks_per_socket": "ntasks_per_socket",
    "temporary_disk_per_node": "tmp_disk",
    "threads_per_core": "threads_per_core",
    "time_limit": "time_limit",
    "time_minimum": "time_min",
    "tres_bind": "binding",
    "tres_freq": "frequency",
    "tres_per_job": "per_job",
    "tres_per_node": "per_node",
    "tres_per_socket": "per_socket",
    "tres_per_task": "per_task",
    "wait_for_switch": "switch_wait",
    "wckey": "wckey",
}
# These would change what a job does. Any other key that `_FIELDS` lacks changes nothing that a client sees.
NOT_MODELLED = ("crontab", "immediate", "job_id", "rlimits", "x11")
_GRES_FLAGS = {"GRES_BINDING_ENFORCED": "enforce-binding", "GRES_BINDING_DISABLED": "disable-binding"}
_AS_SHARED = {exclusive: shared for shared, exclusive in AS_EXCLUSIVE.items()}
_KEPT_AT_ZERO = ("memory_per_node", "min_nodes")  # any other that is 0 or empty is as if left out


def _common_fields(given: Given) -> Given:
    fields = {
        _FIELDS[key]: UNLIMITED if value == math.inf else value
        for key, value in given.items()
        if key in _FIELDS
    }
    if nodes := given.get("nodes"):
        fields = {"min_nodes": nodes.least, "max_nodes": nodes.most, "node_counts": nodes.counts} | fields
    if "partition" in given:
        fields["partitions"] = tuple(dict.fromkeys(filter(None, given["partition"].split(","))))
    if "memory_per_node" in given or given.get("memory_per_cpu") == 0:
        fields |= {"memory_per_node": given.get("memory_per_node", 0), "memory_per_cpu": None}
    elif "memory_per_cpu" in given:
        fields |= {"memory_per_node": None, "memory_per_cpu": given["memory_per_cpu"]}
    if "mail_type" in given:
        fields["mail_types"] = tuple(
            word for word in options.MAIL_TYPES if MAIL_TYPES[word] in given["mail_type"]
        )
    return fields | _sharing(given)


def _sharing(given: Given) -> Given:
    words = [*given.get("shared", ()), *given.get("exclusive", ())]
    if "oversubscribe" in given:
        words.append("oversubscribe" if given["oversubscribe"] else "none")
    if not words:
        return {}
    word = _AS_SHARED.get(words[-1], words[-1])
    return {
        "exclusive": word == "none",
        "oversubscribe": word == "oversubscribe",
        "exclusive_to": word if word in ("user", "mcs", "topo") else None,
    }


def _priority(given: Given) -> float | None:
    """To Slurm, `hold` is a way to write the priority: 0 holds a job, and infinity releases it."""
    priority: float | None = given.get("priority", {True: 0, False: math.inf}.get(given.get("hold", ...)))
    return priority


def job_changes(given: Given) -> JobChanges:
    """Slurm passes over what an update cannot change, such as the script."""
    fields = _common_fields(given)
    if (priority := _priority(given)) == 0:
        fields["hold"] = HELD_BY_ADMINISTRATOR
    elif priority:
        fields |= {"release": True} if priority == math.inf else {"priority": priority}
    return cast(
        JobChanges, {key: value for key, value in fields.items() if key in JobChanges.__annotations__}
    )


def job_request(call: RestCall, given: Given, script: str) -> JobRequest:
    caller = call.invocation.caller
    for key in NOT_MODELLED:
        if given.get(key):
            raise NotModelled(f"a job's `{key}`")
    if (given.get("user_id", caller.uid), given.get("group_id", caller.gid)) != (caller.uid, caller.gid):
        raise NotModelled("a job of another user or group")
    fields = {key: value for key, value in _common_fields(given).items() if value or key in _KEPT_AT_ZERO}
    fields |= _placement(call, given) | _flagged(given) | _for_each_gpu(fields)
    longest = call.site.max_switch_wait if "switches" in fields else 0
    fields["switch_wait"] = min(fields.get("switch_wait", longest), longest)
    if given.get("partition") == "" and not call.release.has(changes.EMPTY_PARTITION_MEANS_DEFAULT):
        fields["partitions"] = ("",)
    if profiles := [word for word in given.get("profile", ()) if word != "NOT_SET"]:
        fields["profile"] = ",".join(profiles)
    if number := given.get("kill_warning_signal"):
        is_for_script = "BATCH_JOB" in given.get("kill_warning_flags", ())
        seconds = min(given.get("kill_warning_delay", 0), 2**16 - 1)
        fields["warning"] = WarningSignal(number, int(seconds), is_for_script)
    priority, argv = _priority(given), given.get("argv", ())
    pairs = (entry.partition("=") for entry in given.get("environment", ()))
    own = {
        "name": given.get("name", ""),
        "uid": caller.uid,
        "gid": caller.gid,
        "hold": priority == 0,
        "priority": None if priority == math.inf else priority or None,
        "script": script,
        "command": argv[0] if argv else None,
        "arguments": tuple(argv[1:]),
        # An entry without a value sets nothing, but it does count as an environment.
        "environment": {name if name and equals else "ENVIRONMENT": value for name, equals, value in pairs},
        "work_dir": given.get("current_working_directory", ""),
        "stdin": given.get("standard_input", ""),  # it is sbatch that names /dev/null
        "append": "APPEND" in given["open_mode"] if given.get("open_mode") else call.site.job_file_append,
        "requeue": given.get("requeue", call.site.job_requeue),
        "submit_host": caller.host,
        "tres": TresSpecs(**_part(fields, TresSpecs)),
        "details": JobDetails(**_part(fields | {"asked_qos": fields.get("qos")}, JobDetails)),
    }
    return JobRequest(**_part(fields, JobRequest) | own)


def _part(fields: Given, record: type[Struct]) -> Given:
    return {key: value for key, value in fields.items() if key in record.__struct_fields__}


def _placement(call: RestCall, given: Given) -> Given:
    fields: Given = {
        key: hosts_in(call, given[key]) for key in ("required_nodes", "excluded_nodes") if given.get(key)
    }
    least = given.get("minimum_nodes", given["nodes"].least if "nodes" in given else None)
    if least and least < len(fields.get("required_nodes", ())):
        fields["min_nodes"] = len(fields["required_nodes"])
    if given.get("required_nodes") == "":  # or null: Slurm counts the nodes in it, and finds none
        fields["min_nodes"] = 0
    if layout := given.get("distribution"):
        if layout.over_nodes == "arbitrary":
            raise NotModelled("the arbitrary distribution in a REST request")
        fields["distribution"] = layout.over_nodes
        fields["plane_size"] = layout.plane_size
    return fields


def _flagged(given: Given) -> Given:
    flags = given.get("flags", ())
    kills = {"KILL_INVALID_DEPENDENCY": True, "NO_KILL_INVALID_DEPENDENCY": False}
    return {
        "kill_on_invalid_dependency": next((kills[flag] for flag in flags if flag in kills), None),
        "spread": "SPREAD_JOB" in flags,
        "use_min_nodes": "PREFER_MINIMUM_NODE_COUNT" in flags,
        "gres_flags": ",".join(_GRES_FLAGS[flag] for flag in flags if flag in _GRES_FLAGS),
    }


def _for_each_gpu(fields: Given) -> Given:
    """`cpus_per_tres` is written as in gres/gpu:2."""
    found: Given = {}
    for key in "cpus_per", "memory_per":
        with suppress(ValueError):
            found |= {
                f"{key}_gpu": each.amount for each in parse_gres(fields.get(key, "")) if each.name == "gpu"
            }
    return found
