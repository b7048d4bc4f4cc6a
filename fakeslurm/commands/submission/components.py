"""The components of a heterogeneous job on a command line, and the options that one passes to the next."""

from collections.abc import Sequence

from fakeslurm.commands.submission.options import Options

SEPARATOR = ":"
# These say what one component is made of. Any other option holds until it is given again.
_PER_COMPONENT = frozenset((
    "bb", "bbf", "consolidate-segments", "constraint", "contiguous", "core-spec", "cores-per-socket",
    "cpu-bind", "cpu-freq", "cpus-per-gpu", "cpus-per-task", "distribution", "exclusive", "extra-node-info",
    "gpu-bind", "gpu-freq", "gpus", "gpus-per-node", "gpus-per-socket", "gpus-per-task", "gres", "gres-flags",
    "het-group", "licenses", "mail-type", "mail-user", "mem-bind", "mem-per-cpu", "mem-per-gpu", "mincpus",
    "multi-prog", "network", "nodefile", "nodelist", "nodes", "ntasks", "ntasks-per-core", "ntasks-per-gpu",
    "ntasks-per-node", "ntasks-per-socket", "ntasks-per-tres", "overcommit", "oversubscribe", "partition",
    "relative", "resources", "segment", "sockets-per-node", "spread-job", "spread-segments", "switches",
    "thread-spec", "threads-per-core", "tmp", "tres-bind", "tres-per-task", "use-min-nodes",
))  # fmt: skip


def carry_over(source: Options, target: Options, *, weakly: bool = False) -> None:
    """`weakly`, they count as if variables had set them, and so give way to any rival that is typed."""
    for name in source.keys() - _PER_COMPONENT:
        if source.typed(name) and name in source.texts:
            target[name], target.texts[name] = source[name], source.texts[name]
            (target.from_environment.add if weakly else target.from_environment.discard)(name)


def split_options(options: Options, args: Sequence[str]) -> tuple[list[Sequence[str]], list[str]]:
    """Each component's arguments, and the words after the last. All of them are read into `options`."""
    components = []
    while True:
        operands = options.read_arguments(args)
        components.append(args[: len(args) - len(operands)])
        if operands[:1] != [SEPARATOR]:
            return components, operands
        args = operands[1:]
