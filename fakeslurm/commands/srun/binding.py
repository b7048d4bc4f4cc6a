"""Binding tasks to CPUs, memory and GPUs. Nothing is really bound, but tasks see it in their variables."""

import re

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.submission import Options
from fakeslurm.releases import changes

_CPU_KINDS = {
    "no": "none",
    **{kind: kind for kind in ("none", "rank", "rank_ldom")},
    **{word: f"{kind}s" for kind in ("socket", "core", "thread", "ldom") for word in (kind, f"{kind}s")},
}
_MEMORY_KINDS = {"no": "none", **{kind: kind for kind in ("none", "rank", "local")}}
_VERBOSITY = {"q": "quiet", "quiet": "quiet", "v": "verbose", "verbose": "verbose"}
_GPU_ITEM = re.compile(r"(0x[0-9a-f]{1,16}|[0-9]{1,9})(\*[0-9]{1,3})?")
_LISTED = re.compile(r"(map|mask)_?(cpu|ldom|mem)[:=](.*)", re.IGNORECASE | re.DOTALL)
_ITEMS = re.compile(r",(?![0-9]|[0-9a-fA-F]+(?:\*|,|$))")  # commas, but not those inside a list of masks


def read_cpu_binding(call: Invocation, text: str) -> str:
    if text == "help":
        return ""
    if text and not call.release.has(changes.CPU_BINDING_IGNORED_SILENTLY):
        call.info("cluster configuration lacks support for cpu binding")
    for item in filter(None, _ITEMS.split(text)):
        if item.lower() == "rank" and call.release.has(changes.RANK_BINDING_OBSOLETE):
            call.info("Ignoring --cpu-bind=rank. Rank binding is obsolete.")
        if item.lower() not in _CPU_KINDS | _VERBOSITY and not _LISTED.fullmatch(item):
            call.error(f'unrecognized --cpu-bind argument "{item}"')
            call.fatal("Failed to parse --cpu-bind= values.")
    return text


def binding_variables(options: Options) -> dict[str, str]:
    cpu_binding = options.get("cpu-bind", "")
    if "threads-per-core" in options or options.get("hint", "").endswith("multithread"):
        cpu_binding = f"threads,{cpu_binding}"
    elif options.typed("ntasks-per-socket"):
        cpu_binding = f"sockets,{cpu_binding}"
    elif "ntasks-per-core" in options or (options.typed("extra-node-info") and "cores-per-socket" in options):
        cpu_binding = f"cores,{cpu_binding}"
    return {
        **_variables("SLURM_CPU_BIND", cpu_binding, _CPU_KINDS),
        **_variables("SLURM_MEM_BIND", options.get("mem-bind", ""), _MEMORY_KINDS),
    }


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


def _variables(prefix: str, text: str, kinds: dict[str, str]) -> dict[str, str]:
    verbosity, kind, listed = "quiet", "", ""
    for item in _ITEMS.split(text):
        verbosity = _VERBOSITY.get(item.lower(), verbosity)
        kind = kinds.get(item.lower(), kind)
        if match := _LISTED.fullmatch(item):
            kind, listed = f"{match[1]}_{match[2]}:".lower(), match[3]
    if not kind and verbosity == "quiet":
        return {}
    return {
        prefix: f"{verbosity},{kind}{listed}" if kind else verbosity,
        f"{prefix}_LIST": listed,
        f"{prefix}_TYPE": kind,
        f"{prefix}_VERBOSE": verbosity,
    }
