"""`srun A : B` and --het-group: one part of the step for each component, with options of its own."""

from collections.abc import Sequence
from typing import NamedTuple

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.readers import expand_list
from fakeslurm.commands.srun.flags import OPTIONS
from fakeslurm.commands.srun.process import SrunProcess
from fakeslurm.commands.srun.programs import Programs
from fakeslurm.commands.srun.settings import settle_options
from fakeslurm.commands.submission import Options
from fakeslurm.commands.submission.components import SEPARATOR, carry_over
from fakeslurm.rpc.allocations import JobHandle
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.variables import as_component_sees

_MOST_COMPONENTS = 128


class Part(NamedTuple):
    group: int  # the offset of the component that it is meant for
    srun: SrunProcess
    programs: Programs


class _Typed(NamedTuple):
    args: Sequence[str]
    command: list[str] | None  # None while it is still among `args`
    groups: str | None


def read_parts(call: Invocation) -> Run[list[Part]]:
    """In the order of their groups. There is one, unless the command line asks for more."""
    typed = _split(call)
    parts: list[Part] = []
    for number, each in enumerate(typed):
        groups = [number] if each.groups is None else _read_groups(call, each.groups)
        for group in groups:
            options = Options(call, OPTIONS)
            if parts:
                carry_over(parts[-1].srun.options, options)
            options.read_environment(as_component_sees(call.env, group))
            operands = options.read_arguments(each.args)
            if len(typed) > 1 and "jobid" in options and "SLURM_HET_SIZE" not in call.env:
                _share_plain_job(options)
            programs = Programs(operands if each.command is None else each.command)
            yield from settle_options(options, programs)
            parts.append(Part(group, SrunProcess(options), programs))
    if len({part.group for part in parts}) < len(parts):
        call.fatal("Duplicate het groups in single srun not supported")
    return sorted(parts, key=lambda part: part.group)


def _split(call: Invocation) -> list[_Typed]:
    """A part without a command takes that of the next."""
    if not any(word == SEPARATOR or word.startswith(("--het", "--pack")) for word in call.args):
        return [_Typed(call.args, None, None)]
    typed, args = [], call.args
    while True:
        scanned = list(OPTIONS.scan(call, args))
        operands = [word or "" for name, word in scanned if name is None]
        command = operands[: operands.index(SEPARATOR)] if SEPARATOR in operands else operands
        typed.append(_Typed(args[: len(args) - len(operands)], command, dict(scanned).get("het-group")))
        if len(command) == len(operands):
            break
        args = operands[len(command) + 1 :]
    for number in reversed(range(len(typed) - 1)):
        typed[number] = typed[number]._replace(command=typed[number].command or typed[number + 1].command)
    return typed


def _read_groups(call: Invocation, text: str) -> list[int]:
    numbers = expand_list(call, text if text.startswith("[") else f"[{text}]") or []
    groups = sorted(set(map(int, numbers))) if all(map(str.isdecimal, numbers)) else []
    if not groups or groups[-1] >= _MOST_COMPONENTS:
        call.fail(f"Invalid --het-group value: {text}")
    return groups


def _share_plain_job(options: Options) -> None:
    """The job's count of nodes is not any one part's."""
    if "nodes" in options and not options.typed("nodes"):
        del options["nodes"]


def jobs_for(parts: list[Part], job: JobHandle) -> list[JobHandle]:
    """The component that each part runs in. In an ordinary job they all share that."""
    components = job.components
    last = len(components) - 1
    for part in parts:
        options = part.srun.options
        if "het-group" in options and part.group > last:
            options.refuse(f"Requested het-group offset exceeds highest hetjob index ({part.group} > {last})")
        if "het-group" in options and not last:
            options.refuse("No directives to start application on any available hetjob components")
        if part.group > last > 0:
            options.refuse(
                f"Attempt to run a job step with het group value of {part.group}, "
                f"but the job allocation has maximum value of {last}"
            )
    return [components[part.group] if last else job for part in parts]
