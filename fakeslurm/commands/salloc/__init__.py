"""salloc: ask for a job, run a command or a shell here while it lasts, and give it back."""

from fakeslurm.commands.invocation import Invocation, ReadFile
from fakeslurm.commands.salloc.allocation import obtain_job
from fakeslurm.commands.salloc.command import Command
from fakeslurm.commands.salloc.environment import command_environment
from fakeslurm.commands.salloc.flags import OPTIONS
from fakeslurm.commands.submission import (
    Options,
    build_request,
    check_cluster,
    list_options,
    require_own_identity,
    verify,
)
from fakeslurm.commands.submission.components import SEPARATOR, carry_over
from fakeslurm.commands.submission.request import work_dir
from fakeslurm.commands.submission.requester import Requester
from fakeslurm.releases import changes
from fakeslurm.rpc.waiting import Run

TABLES = {"Options": OPTIONS}


def main(call: Invocation) -> Run[int]:
    call.journal_args = OPTIONS.journal_args(call)
    components, argv = yield from _read_components(call)
    options = components[-1]  # which has what the others passed on
    has_command = "no-shell" not in options
    argv = (argv or [call.gateway.machine.login_shell(call.caller.uid)]) if has_command else []
    requests = [
        build_request(
            each,
            name=each.get("job-name", "interactive" if has_command else "no-shell"),
            command=argv[0] if argv and each.has(changes.SALLOC_NAMES_ITS_COMMAND) else None,
            work_dir=call.caller.cwd,  # --chdir moves only the command
        )
        for each in components
    ]
    yield from _check_folder(options)
    yield from check_cluster(options)
    require_own_identity(options)
    salloc = Requester(options)
    yield from salloc.borrow()
    job = yield from obtain_job(salloc, requests, argv)
    if not has_command:
        return 0
    return (yield from Command(salloc, job).run(argv, command_environment(components, job)))


def _read_components(call: Invocation) -> Run[tuple[list[Options], list[str]]]:
    """The options of each, and the command."""
    components: list[Options] = []
    args = call.args
    while True:
        options = Options(call, OPTIONS)
        if components:
            carry_over(components[-1], options)
        options.read_environment()
        args = options.read_arguments(args)
        yield from verify(options)
        if "verbose" in options:
            list_options(options)
        components.append(options)
        if args[:1] != [SEPARATOR]:
            return components, args
        args = args[1:]


def _check_folder(options: Options) -> Run[None]:
    if "chdir" not in options:
        return
    try:
        yield ReadFile(f"{work_dir(options)}/.", limit=1)
    except IsADirectoryError:
        return
    except OSError as error:
        options.refuse(f"chdir({work_dir(options)}): {error.strerror}")
