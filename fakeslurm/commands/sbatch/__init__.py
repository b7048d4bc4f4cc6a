"""sbatch: submit a batch script."""

import re
from itertools import zip_longest

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.sbatch.directives import EARLY_OPTIONS, read_directives, split_directives
from fakeslurm.commands.sbatch.environment import job_environment
from fakeslurm.commands.sbatch.flags import OPTIONS
from fakeslurm.commands.sbatch.script import Script, read_script, wrapped
from fakeslurm.commands.sbatch.waiting import wait_for_end
from fakeslurm.commands.submission import (
    Options,
    build_request,
    check_cluster,
    list_options,
    report_refusal,
    require_own_identity,
    test_only,
    verify,
)
from fakeslurm.commands.submission.asking import test_components
from fakeslurm.commands.submission.components import SEPARATOR, carry_over, split_options
from fakeslurm.commands.submission.options import means_yes
from fakeslurm.commands.submission.retrying import send_until_there_is_room
from fakeslurm.releases import changes
from fakeslurm.rpc.submit_job import SubmitJob, SubmittedJob
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax.integers import leading_integer
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.job_request import JobRequest

TABLES = {"Options": OPTIONS}

_PLUGIN_LINES = (
    "select/cons_tres: common_init: select/cons_tres loaded",
    "select/cray_aries: init: Cray/Aries node selection plugin loaded",
    "select/linear: init: Linear node selection plugin loaded with argument 20",
    "select/cons_res: common_init: select/cons_res loaded",
)


def main(call: Invocation) -> Run[int]:
    call.journal_args = OPTIONS.journal_args(call)
    components, script, operands = yield from _read_input(call)
    options = components[-1]  # which has what the others passed on
    environment = yield from job_environment(components, _job_name(components[0], operands))
    request, *followers = (_request(each, script, operands, environment) for each in components)
    yield from check_cluster(options)
    if "test-only" in options:
        return (
            yield from test_components(options, [request, *followers])
            if followers
            else test_only(options, request)
        )
    require_own_identity(options)
    try:
        job = yield from send_until_there_is_room(call, SubmitJob(request, tuple(followers)))
    except SlurmError as refusal:
        report_refusal(call, refusal, "sbatch: error: Batch job submission failed: ")
        return options.error_status
    _announce(options, job)
    return (yield from wait_for_end(call, job, request.name)) if "wait" in options else 0


def _read_input(call: Invocation) -> Run[tuple[list[Options], Script, list[str]]]:
    """The options of each component.

    The arguments are read twice: to find the script, and again to override what it says.
    """
    if "SLURM_EXIT_ERROR" in call.env and not leading_integer(call.env["SLURM_EXIT_ERROR"])[0]:
        call.error("SLURM_EXIT_ERROR has zero value")
    typed = Options(call, OPTIONS)
    arguments, operands = split_options(typed, call.args)
    if "wrap" in typed and operands:
        typed.refuse("Script arguments not permitted with --wrap option")
    name = operands[0] if operands else None
    script = wrapped(typed["wrap"]) if "wrap" in typed else (yield from read_script(typed, name))
    if name and call.journal_args:
        call.journal_args[-len(operands)] = name  # now known to be a file's name

    foreign = "ignore-pbs" not in typed and not means_yes(call.env.get("SBATCH_IGNORE_PBS", "no"))
    directives = split_directives(call, script.text, name or "stdin")
    components: list[Options] = []
    for words, args in zip_longest(directives, arguments, fillvalue=()):
        options = Options(call, OPTIONS)
        if arguments[1:]:  # the first reading leaves its mark, even on components before the one that said it
            carry_over(typed, options, weakly=True)
        if components:
            carry_over(components[-1], options)
        read_directives(
            options, list(words), script.text, name or "stdin", foreign=foreign and not components
        )
        options.read_environment()
        options.read_arguments(args)
        options.update((each, typed[each]) for each in EARLY_OPTIONS if each in typed and each not in options)
        yield from _settle(options)
        components.append(options)
    return components, script, operands


def _settle(options: Options) -> Run[None]:
    yield from verify(options)
    if "verbose" in options:
        list_options(options)
        for line in () if options.has(changes.SBATCH_LOADS_NO_SELECT_PLUGIN) else _PLUGIN_LINES:
            options.call.info(line)


def _job_name(options: Options, operands: list[str]) -> str | None:
    default = "wrap" if "wrap" in options else operands[0].rpartition("/")[2] if operands else None
    name: str | None = options.get("job-name", default)
    return name


def _request(
    options: Options, script: Script, operands: list[str], environment: dict[str, str]
) -> JobRequest:
    name = _job_name(options, operands)
    return build_request(
        options,
        name="sbatch" if name is None else name,
        script=script.text,
        command=script.path,
        arguments=tuple(word for word in operands[1:] if word != SEPARATOR),
        environment=environment,
        umask=_umask(options.call),
        stdin=options.get("input"),
        stdout=options.get("output"),
        stderr=options.get("error"),
        requeue="no-requeue" not in options and ("requeue" in options or options.call.site.job_requeue),
        kill_on_invalid_dependency={"yes": True, "no": False}.get(options.get("kill-on-invalid-dep", "")),
    )


def _umask(call: Invocation) -> int:
    digits = re.fullmatch("0?[0-7]{1,3}", call.env.get("SLURM_UMASK", ""))
    return int(digits[0], 8) if digits else call.caller.umask


def _announce(options: Options, job: SubmittedJob) -> None:
    call, cluster = options.call, options.call.site.name
    names_cluster = "clusters" in options or job.names_cluster
    if "quiet" in options:
        return
    if "parsable" in options:
        call.out(f"{job.id};{cluster}" if names_cluster else str(job.id))
    else:
        call.out(f"Submitted batch job {job.id}" + (f" on cluster {cluster}" if names_cluster else ""))
