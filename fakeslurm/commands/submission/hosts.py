"""The nodes that options name, directly or in a file."""

from fakeslurm.commands.invocation import Exit
from fakeslurm.commands.readers import read_host_file
from fakeslurm.commands.submission.options import Options
from fakeslurm.commands.submission.values import BAD_OPTION, Distribution
from fakeslurm.releases import changes
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax import hostlist


def named_hosts(options: Options, name: str) -> list[str]:
    """In order, with repeats."""
    text = options.get(name, "")
    try:
        return hostlist.expand(text, release=options.call.release)
    except ValueError:
        if name == "nodelist" and options.has(changes.BAD_NODE_LIST_IS_FATAL):
            options.call.fatal("Invalid node list specified")
        return [text]  # which the controller refuses, as it is no node's name


def read_host_files(options: Options) -> Run[None]:
    """A list with a slash in it is a path."""
    call = options.call
    if "nodefile" in options:
        if (hosts := (yield from read_host_file(call, options.pop("nodefile")))) is None:
            call.fail("Invalid --nodefile node file", BAD_OPTION)
        options["nodelist"] = hosts
    elif "nodelist" not in options and (path := call.env.get("SLURM_HOSTFILE")):
        options["nodelist"] = path if "/" in path else f"./{path}"
        options["distribution"] = Distribution("arbitrary")
    for name in "exclude", "nodelist":
        if "/" in options.get(name, ""):
            if (hosts := (yield from read_host_file(call, options[name]))) is None:
                raise Exit(options.error_status)
            options[name] = hosts
