"""GPUs and other generic resources, from the many options that ask for them."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, NoReturn

from fakeslurm.commands.submission.options import Options
from fakeslurm.releases import changes
from fakeslurm.site.description import Gres
from fakeslurm.site.gres_pools import count_gpus
from fakeslurm.syntax.gres import parse_gres
from fakeslurm.syntax.integers import integer_or_zero
from fakeslurm.vocabulary.job_request import NO_TRES, TresSpecs
from fakeslurm.vocabulary.refusals import Refusal

SCOPES = ("job", "node", "socket", "task")
_TRES_OPTIONS = frozenset({
    "cpus-per-gpu", "cpus-per-task", "gpu-bind", "gpu-freq", "gpus", "gpus-per-node", "gpus-per-socket",
    "gpus-per-task", "gres", "mem-per-gpu", "tres-bind", "tres-per-task",
})  # fmt: skip


def tres_specs(options: Options) -> TresSpecs:
    if _TRES_OPTIONS.isdisjoint(options):  # as for most jobs
        return NO_TRES
    prefix = "gres/" if options.has(changes.GRES_SPELT_AS_TRES) else "gres:"

    def items(name: str, kind: str = "gpu:") -> list[str]:
        texts = filter(None, str(options.get(name, "")).split(","))
        return [prefix + kind + text.removeprefix(prefix) for text in texts]

    per_task = items("gpus-per-task")
    binding = [f"gpu:{options['gpu-bind']}"] if "gpu-bind" in options else []
    if options.has(changes.TRES_OPTIONS):
        has_types = options.has(changes.GPUS_PER_TASK_TAKES_SEVERAL_TYPES)
        per_task = ["=".join(item.rsplit(":", 1)) for item in (per_task[::-1] if has_types else per_task[:1])]
        per_task += filter(None, options.get("tres-per-task", "").split(","))
        gpus = [item.rpartition("=")[2] for item in per_task if item.startswith("gres/gpu")]
        if has_types and len(gpus) > 1:
            gpus = [str(sum(integer_or_zero(count) for count in gpus))]
        binding = [prefix + each for each in binding or [f"gpu:per_task:{count}" for count in gpus[:1]]]
        if "cpus-per-task" in options:
            per_task.insert(0, f"cpu={options['cpus-per-task']}")
    lists = {
        "per_job": items("gpus"),
        "per_node": items("gpus-per-node") + (items("gres", "") if options.get("gres") != "none" else []),
        "per_socket": items("gpus-per-socket"),
        "per_task": per_task,
        "cpus_per": items("cpus-per-gpu"),
        "memory_per": items("mem-per-gpu"),
        "binding": [options["tres-bind"]] if "tres-bind" in options else binding,
        "frequency": [f"gpu:{options['gpu-freq']}"] if "gpu-freq" in options else [],
    }
    specs = {name: ",".join(each) for name, each in lists.items() if each}
    return TresSpecs(**specs) if specs else NO_TRES


def gres_fields(options: Options, tres: TresSpecs) -> dict[str, Any]:
    """The request's fields for generic resources, with the counts of nodes and tasks that they imply."""
    if tres is NO_TRES and "ntasks-per-gpu" not in options and "ntasks-per-tres" not in options:
        return {}
    if "jobid" in options and options.get("gres") == "none":  # outweighs what the job passed down
        return {}
    wanted = {scope: _parse(options, getattr(tres, f"per_{scope}") or "") for scope in SCOPES}
    fields: dict[str, Any] = {f"gres_per_{scope}": gres for scope, gres in wanted.items() if gres}
    if "jobid" in options:  # a step takes from what its job has
        return fields
    check_gpu_types(options, chain(*wanted.values()))
    gpus = {scope: count_gpus(each) for scope, each in wanted.items()}
    _check_gpus(options, tres, gpus)
    return fields | _implied_by_gpus(options, gpus)


def check_gpu_types(options: Options, wanted: Iterable[Gres]) -> None:
    if len({gres.type is None for gres in wanted if gres.name == "gpu"}) > 1:
        options.refuse("Invalid GRES specification (with and without type identification)")


def _parse(options: Options, text: str) -> tuple[Gres, ...]:
    """Of two items for the same resource, the later wins, unless its count is 0."""
    items = [item for item in text.split(",") if item.startswith("gres")]
    if not items:
        return ()
    try:
        wanted = {(gres.name, gres.type): gres.amount for gres in parse_gres(",".join(items)) if gres.amount}
    except ValueError:
        options.refuse(
            Refusal.TRES.reason if options.has(changes.GRES_SPELT_AS_TRES) else Refusal.GRES.reason
        )
    known = options.call.site.gres_names
    if ("=" in text and not options.has(changes.GRES_SPELT_AS_TRES)) or any(
        name not in known for name, _ in wanted
    ):
        options.refuse(Refusal.GRES.reason)
    return tuple(Gres(name, kind, count) for (name, kind), count in wanted.items())


def _check_gpus(options: Options, tres: TresSpecs, gpus: dict[str, int]) -> None:
    per_job, per_node, per_socket, per_task = (gpus[scope] for scope in SCOPES)
    known = options.call.site.gres_names
    if not any(gpus.values()) and not ("ntasks-per-gpu" in options and "ntasks" in options):
        for name in (
            ("mem",) if known and not options.has(changes.CPUS_PER_GPU_NEEDS_GPUS) else ("cpus", "mem")
        ):
            if asked := tres.cpus_per if name == "cpus" else tres.memory_per:
                complaint = f"Requested {name}_per_tres={asked} but did not request any GPU."
                options.refuse(*[complaint] * ("gpu" in known), Refusal.GRES.reason)
        if "ntasks-per-gpu" in options:
            _invalid(
                options,
                "gres_job_state_validate: --ntasks-per-tres needs either a GRES GPU specification "
                "or a node/ntask specification",
            )
    if (
        "cpus-per-gpu" in options
        and "cpus-per-task" in options
        and not options.has(changes.CPUS_PER_GPU_CONFLICT_IS_FATAL)
    ):
        _invalid(options, "--cpus-per-gpu is mutually exclusive with --cpus-per-task")
    if 0 < per_job < max(per_node, per_socket) or 0 < per_node < per_socket:
        _invalid(options, "Failed to ensure --gpus >= --gres=gpu/--gpus-per-node >= --gpus-per-socket")
    if 0 < per_job < per_task or 0 < per_node < per_task:
        _invalid(options, "Failed to ensure --gpus >= --gpus-per-task")
    if per_socket and "sockets-per-node" not in options:
        _invalid(options, "--gpus-per-socket option requires --sockets-per-node specification")
    if 0 < per_job < options.get("nodes", (1, 1))[0]:
        _invalid(options, "Failed to validate job spec, --gpus < -N")


def _implied_by_gpus(options: Options, gpus: dict[str, int]) -> dict[str, Any]:
    per_job, per_node = gpus["job"], gpus["node"]
    fields: dict[str, Any] = {}
    least, most = options.get("nodes", (1, 0))
    if per_job and per_node:
        nodes, rest = divmod(per_job, per_node)
        if rest:
            _invalid(
                options, "Failed to validate job spec, --gpus is not multiple of --gres=gpu/--gpus-per-node"
            )
        if not least <= nodes <= (most or nodes):
            _invalid(
                options,
                "Failed to validate job spec. Based on --gpu and --gres=gpu/--gpus-per-node required nodes "
                f"({nodes}) doesn't fall between min_nodes ({least}) and max_nodes ({most}) boundaries.",
            )
        least = fields["min_nodes"] = fields["max_nodes"] = nodes
    if gpus["task"] and (ntasks := _tasks_for_gpus_per_task(options, per_job, gpus["task"])):
        fields["ntasks"] = ntasks
    if sharing := options.get("ntasks-per-gpu", options.get("ntasks-per-tres")):
        if per_job or per_node:
            fields["ntasks"] = options.get("ntasks", (per_job or per_node * least) * sharing)
        elif options.get("ntasks", 0) % sharing:
            _invalid(
                options, "Failed to validate job spec, -n/--ntasks has to be a multiple of --ntasks-per-gpu."
            )
        elif "ntasks" in options:
            fields["gres_per_job"] = (Gres("gpu", None, options["ntasks"] // sharing),)
    return fields


def _tasks_for_gpus_per_task(options: Options, per_job: int, per_task: int) -> int | None:
    if per_job:
        ntasks, rest = divmod(per_job, per_task)
        if rest:
            _invalid(options, "Failed to validate job spec, --gpus not multiple of --gpus-per-task")
        if options.get("ntasks", ntasks) != ntasks:
            _invalid(
                options,
                "Failed to validate job spec. Based on --gpus and --gpus-per-task number of requested tasks "
                "differ from -n/--ntasks.",
            )
        return ntasks
    nodes_known = "nodes" in options or not options.has(changes.GPUS_PER_TASK_NEEDS_NODES)
    if "ntasks" in options or ("ntasks-per-node" in options and nodes_known):
        return None
    if "nodes" not in options:
        spelling = (
            "--gpus-per-task or --tres-per-task" if options.has(changes.TRES_OPTIONS) else "--gpus-per-task"
        )
        _invalid(
            options,
            f"Failed to validate job spec. {spelling} used without either --gpus or -n/--ntasks "
            "is not allowed.",
        )
    return int(options["nodes"][0])


def _invalid(options: Options, complaint: str) -> NoReturn:
    options.refuse(complaint, Refusal.GRES.reason)
