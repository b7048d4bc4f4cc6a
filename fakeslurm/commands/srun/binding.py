"""Binding tasks to CPUs, memory and GPUs. Nothing is really bound, but tasks see it in their variables."""

import re

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.submission import Options
from fakeslurm.releases import changes
from fakeslurm.syntax.task_bindings import NO_BINDING, TaskBinding, parse_cpu_binding, split_binding

_GPU_ITEM = re.compile(r"(0x[0-9a-f]{1,16}|[0-9]{1,9})(\*[0-9]{1,3})?")


def read_cpu_binding(call: Invocation, text: str) -> TaskBinding:
    if text == "help":
        return NO_BINDING
    if text and not call.release.has(changes.CPU_BINDING_IGNORED_SILENTLY):
        call.info("cluster configuration lacks support for cpu binding")
    if "rank" in split_binding(text.lower()) and call.release.has(changes.RANK_BINDING_OBSOLETE):
        call.info("Ignoring --cpu-bind=rank. Rank binding is obsolete.")
    try:
        return parse_cpu_binding(text)
    except ValueError as item:
        call.error(f'unrecognized --cpu-bind argument "{item}"')
        call.fatal("Failed to parse --cpu-bind= values.")


def binding_variables(options: Options) -> dict[str, str]:
    cpus = options.get("cpu-bind", NO_BINDING)
    return {
        **_variables("SLURM_CPU_BIND", cpus._replace(kind=cpus.kind or _implied_cpu_binding(options))),
        **_variables("SLURM_MEM_BIND", options.get("mem-bind", NO_BINDING)),
    }


def _implied_cpu_binding(options: Options) -> str:
    if "threads-per-core" in options or options.get("hint", "").endswith("multithread"):
        return "threads"
    if options.typed("ntasks-per-socket"):
        return "sockets"
    if "ntasks-per-core" in options or (options.typed("extra-node-info") and "cores-per-socket" in options):
        return "cores"
    return ""


def gpu_binding(options: Options) -> str | None:
    """As --gpu-bind would say it, also where another option implies it."""
    if given := options.get("gpu-bind") or options.get("tres-bind", "").partition("gpu:")[2]:
        return str(given).partition("+")[0]
    if "ntasks-per-gpu" in options:
        return f"single:{options['ntasks-per-gpu']}"
    per_task = options.get("gpus-per-task") or options.get("tres-per-task", "").partition("gres/gpu")[2]
    count = re.search("([0-9]+)(?:,|$)", per_task)
    return f"per_task:{count[1]}" if count else None


def bound_gpus(binding: str, gpus: list[int], local_rank: int) -> list[int]:
    """Those of a step's GPUs on a node that one of its tasks there may use."""
    kind, _, detail = binding.removeprefix("verbose,").partition(":")
    if not all(map(_GPU_ITEM.fullmatch, detail.split(","))):
        return gpus
    items = [item.partition("*") for item in detail.split(",")]
    values = [
        int(value, 16 if "x" in value or "mask" in kind else 10)
        for value, _, times in items
        for _ in range(int(times or 1))
    ]
    value = values[local_rank % len(values)] if values else 0
    if kind == "per_task":
        bound = gpus[local_rank * value :][:value]
    elif kind == "single":
        bound = [gpus[local_rank // (value or 1) % len(gpus)]]
    else:
        bound = [gpu for gpu in gpus if (value >> gpu & 1 if "mask" in kind else value == gpu)]
    return bound or gpus[:1]


def _variables(prefix: str, binding: TaskBinding) -> dict[str, str]:
    if binding == NO_BINDING:
        return {}
    return {
        prefix: ",".join(filter(None, (binding.verbosity, binding.spelt("prefer")))),
        f"{prefix}_LIST": binding.listed,
        f"{prefix}_TYPE": binding.kind,
        f"{prefix}_VERBOSE": binding.verbosity,
    } | ({f"{prefix}_PREFER": "prefer"} if binding.prefer else {})
