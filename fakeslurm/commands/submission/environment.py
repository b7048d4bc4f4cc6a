"""The variables that pass options on to a job, and --export."""

import re
from collections.abc import Mapping

from fakeslurm.commands.submission.gres import tres_specs
from fakeslurm.commands.submission.hosts import named_hosts
from fakeslurm.commands.submission.options import Options
from fakeslurm.releases import changes
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.profiles import format_profile
from fakeslurm.syntax.task_bindings import NO_BINDING
from fakeslurm.vocabulary.job_request import NO_TRES

# SLURM_ and the option's name in capitals.
_PLAIN = (
    "acctg-freq", "container", "container-id", "container-type",
    "cpus-per-gpu", "cpus-per-task", "gpu-freq", "gpus",
    "gpus-per-node", "gpus-per-socket", "hint", "mem-per-gpu", "ntasks-per-core", "ntasks-per-gpu",
    "ntasks-per-node", "ntasks-per-socket", "ntasks-per-tres", "open-mode", "threads-per-core",
)  # fmt: skip
_BEFORE_TRES_OPTIONS = ("gpu-bind", "gpus-per-task")
_EXPORTED_ITEM = re.compile(r"""(?:[^,'"]|'[^']*'?|"[^"]*"?)+""")


def option_variables(options: Options) -> dict[str, str]:
    names = _PLAIN if options.has(changes.TRES_OPTIONS) else _PLAIN + _BEFORE_TRES_OPTIONS
    variables = {f"SLURM_{n.upper().replace('-', '_')}": str(options[n]) for n in names if n in options}
    tres = tres_specs(options) if options.has(changes.TRES_OPTIONS) else NO_TRES
    derived = {
        "SLURM_CPU_FREQ_REQ": options.get("cpu-freq"),
        "SLURM_JOB_SEGMENT_SIZE": options.has(changes.SEGMENT_SIZE_VARIABLES) and options.get("segment"),
        "SLURM_JOB_DEPENDENCY": options.get("dependency"),
        "SLURM_NTASKS_PER_CORE": "65535" if options.get("hint") == "multithread" else None,
        "SLURM_OVERCOMMIT": "1" if "overcommit" in options else None,
        "SLURM_PROFILE": format_profile(options["profile"]) if "profile" in options else None,
        "SLURM_TRES_BIND": tres.binding,
        "SLURM_TRES_PER_TASK": tres.per_task,
    }
    variables |= {name: value for name, value in derived.items() if value}
    return variables | _distribution_variables(options) | _memory_binding_variables(options)


def export_items(text: str) -> list[str]:
    """Commas inside quotes do not part items, and the quotes stay."""
    return _EXPORTED_ITEM.findall(text)


def exported(text: str, environment: Mapping[str, str], *, always: str) -> dict[str, str]:
    """What --export=`text` lets through; later items win. Names that start with `always` need no listing."""
    chosen = {name: value for name, value in environment.items() if name.startswith(always)}
    for item in export_items(text):
        name, equals, value = item.partition("=")
        if item.upper() == "ALL":
            chosen |= environment
        elif equals or name in environment:
            chosen[name] = value if equals else environment[name]
    return chosen


def _distribution_variables(options: Options) -> dict[str, str]:
    layout = options.get("distribution")
    if not layout or not layout.over_nodes:
        return {}
    typed = next((item for item in options.texts.get("distribution", "").split(",") if ":" in item), "")
    levels = [layout.over_nodes, *typed.lower().replace("*", "cyclic").split(":")[1:]]
    packing = {True: ",pack", False: ",nopack", None: ""}[layout.pack]
    variables = {"SLURM_DISTRIBUTION": ":".join(levels) + packing}
    if layout.plane_size:
        variables["SLURM_DIST_PLANESIZE"] = str(layout.plane_size)
    if layout.over_nodes == "arbitrary":
        hosts = named_hosts(options, "nodelist")
        variables["SLURM_ARBITRARY_NODELIST"] = hostlist.fold(
            hosts if options.has(changes.ARBITRARY_LIST_KEPT) else sorted(set(hosts))
        )
    return variables


def _memory_binding_variables(options: Options) -> dict[str, str]:
    binding = options.get("mem-bind", NO_BINDING)
    if binding == NO_BINDING:
        return {}
    return {
        "SLURM_MEM_BIND": binding.spelt("verbose", "prefer", "sort"),
        "SLURM_MEM_BIND_VERBOSE": binding.verbosity,
    } | ({"SLURM_MEM_BIND_SORT": "sort"} if binding.sort else {})
