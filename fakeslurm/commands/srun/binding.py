"""--cpu-bind and --mem-bind bind nothing here, but tasks can see them in their variables."""

import re

from fakeslurm.commands.call import Call
from fakeslurm.commands.submission import Options
from fakeslurm.syntax.releases import is_old

_CPU_KINDS = {
    "no": "none",
    **{kind: kind for kind in ("none", "rank", "rank_ldom")},
    **{word: f"{kind}s" for kind in ("socket", "core", "thread", "ldom") for word in (kind, f"{kind}s")},
}
_MEMORY_KINDS = {"no": "none", **{kind: kind for kind in ("none", "rank", "local")}}
_VERBOSITY = {"q": "quiet", "quiet": "quiet", "v": "verbose", "verbose": "verbose"}
_LISTED = re.compile(r"(map|mask)_?(cpu|ldom|mem)[:=](.*)", re.IGNORECASE | re.DOTALL)
_ITEMS = re.compile(r",(?![0-9]|[0-9a-fA-F]+(?:\*|,|$))")  # commas, but not those inside a list of masks


def read_cpu_binding(call: Call, text: str) -> str:
    if is_old(call.version.release) and text:
        call.info("cluster configuration lacks support for cpu binding")
    for item in filter(None, _ITEMS.split(text)):
        if item.lower() not in _CPU_KINDS | _VERBOSITY and not _LISTED.fullmatch(item):
            call.error(f'unrecognized --cpu-bind argument "{item}"')
            call.fatal("Failed to parse --cpu-bind= values.")
    return text


def binding_variables(options: Options) -> dict[str, str]:
    cpu_binding = options.get("cpu-bind", "")
    if "threads-per-core" in options or options.get("hint") == "nomultithread":
        cpu_binding = f"threads,{cpu_binding}"
    elif "ntasks-per-socket" in options:
        cpu_binding = f"sockets,{cpu_binding}"
    elif "ntasks-per-core" in options:
        cpu_binding = f"cores,{cpu_binding}"
    return {
        **_variables("SLURM_CPU_BIND", cpu_binding, _CPU_KINDS),
        **_variables("SLURM_MEM_BIND", options.get("mem-bind", ""), _MEMORY_KINDS),
    }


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
