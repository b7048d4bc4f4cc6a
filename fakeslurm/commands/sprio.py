"""sprio: the factors that make up the priorities of waiting jobs."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from fakeslurm.commands.clusters import choose_cluster
from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.layout import Item, limit_listing, split_letters
from fakeslurm.commands.options import (
    ACCEPTED,
    NOT_MODELLED,
    OPTIONAL_VALUE,
    VALUE,
    Dated,
    Flag,
    OptionTable,
    comma_list,
    user_ids,
)
from fakeslurm.releases import changes
from fakeslurm.rpc.priorities import JobPriority, LoadPriorities
from fakeslurm.rpc.waiting import Run
from fakeslurm.site.priority import WEIGHTED_FACTORS, is_multifactor
from fakeslurm.syntax.columns import first_byte, fit
from fakeslurm.syntax.durations import UNLIMITED
from fakeslurm.vocabulary.errors import SlurmError

OPTIONS = OptionTable(
    Flag("noheader", "h"),
    Flag("jobs", "j", OPTIONAL_VALUE),
    Flag("long", "l"),
    Flag("cluster", "M", VALUE, alias_of="clusters"),
    Flag("clusters", "M", VALUE, variables=("SLURM_CLUSTERS",)),
    Flag("norm", "n"),
    Flag("format", "o", VALUE, variables=("SPRIO_FORMAT",)),
    Flag("sort", "S", VALUE),
    Flag("partition", "p", VALUE),
    Flag("user", "u", VALUE),
    Flag("users", "u", VALUE, alias_of="user"),
    Flag("verbose", "v", support=ACCEPTED),
    Flag("version", "V"),
    Flag("weights", "w"),
    Flag("federation", support=ACCEPTED),
    Flag("local", support=ACCEPTED),
    Flag("sibling", support=NOT_MODELLED),
    Flag("help"),
    Flag("usage"),
)


class Field(Dated, frozen=True):
    heading: str
    value: Callable[[Invocation, JobPriority], Any]  # by which it sorts
    weight: Callable[[Invocation], object] = lambda call: ""  # what it shows under --weights
    style: str = "{}"
    is_fraction: bool = False


def _factor_fields(letter: str, heading: str, name: str) -> dict[str, Field]:
    def weight(call: Invocation) -> int:
        return int(getattr(call.site.priority, f"weight_{name}"))

    def fraction(call: Invocation, job: JobPriority) -> float:
        return float(getattr(job.factors, name))

    return {
        letter: Field(heading, fraction, weight, "{:.7f}", is_fraction=True),
        letter.upper(): Field(
            heading, lambda call, job: fraction(call, job) * weight(call), weight, "{:.0f}"
        ),
    }


def _resources(job: JobPriority, text: Callable[[str, float], str]) -> str:
    return ",".join(f"{name}={text(name, fraction)}" for name, fraction in job.factors.resources.items())


def _weighted_resources(call: Invocation, job: JobPriority) -> str:
    return _resources(job, lambda name, fraction: f"{fraction * call.site.priority.weight_tres[name]:.0f}")


_LETTERS = {"a": "AGE", "b": "ASSOC", "f": "FAIRSHARE", "j": "JOBSIZE", "p": "PARTITION", "q": "QOS"}
FIELDS = {
    "i": Field("JOBID", lambda call, job: job.job_id, lambda call: "Weights"),
    "r": Field("PARTITION", lambda call, job: job.factors.partition_name),
    "u": Field("USER", lambda call, job: call.user_name(job.request.uid)),
    "o": Field("ACCOUNT", lambda call, job: job.request.account, since=changes.SPRIO_SHOWS_ACCOUNT_AND_QOS),
    "n": Field("QOSNAME", lambda call, job: job.request.qos, since=changes.SPRIO_SHOWS_ACCOUNT_AND_QOS),
    "c": Field("CLUSTER", lambda call, job: "(null)"),
    "y": Field(
        "PRIORITY", lambda call, job: job.priority / (1 if job.is_fixed else UNLIMITED), style="{:16.14f}"
    ),
    "Y": Field("PRIORITY", lambda call, job: int(job.priority)),
    "S": Field("SITE", lambda call, job: job.request.details.site_factor, lambda call: 1),
    "N": Field("NICE", lambda call, job: job.request.nice),
    "t": Field("TRES", lambda call, job: _resources(job, lambda _, fraction: f"{fraction:.2f}")),
    "T": Field("TRES", _weighted_resources, lambda call: call.site.priority.weight_tres_text or "(null)"),
    **{
        spelling: field
        for (letter, heading), name in zip(_LETTERS.items(), WEIGHTED_FACTORS, strict=True)
        for spelling, field in _factor_fields(letter, heading, name).items()
    },
}
TABLES = {"Options": OPTIONS, "Format letters": {f"%{letter}": field for letter, field in FIELDS.items()}}


def main(call: Invocation) -> Run[int]:
    given, operands = dict(OPTIONS.from_environment(call)), []
    for name, value in OPTIONS.scan(call, call.args):
        if name:
            given[name] = value or ""
        else:
            operands.append(value or "")
    if operands and given.get("jobs") == "":
        given["jobs"] = operands.pop(0)
    job_ids = _job_ids(call, given.get("jobs", ""))
    uids = user_ids(call, given["user"]) if "user" in given else None
    if operands:
        call.error(f"Unrecognized option: {operands[0]}")
        call.out("Usage: sprio [-j jid[s]] [-u user_name[s]] [-o format] [-p partitions]")
        call.out("   [--federation] [--local] [--sibling] [--usage] [-hlnvVw]")
        return 1
    if "clusters" in given:
        yield from choose_cluster(call, given["clusters"])
    jobs = yield from _load(call)
    if job_ids:
        jobs = [job for job in jobs if job.job_id in job_ids]
        if not jobs and not call.release.has(changes.SPRIO_FILTERS_FOR_ITSELF):
            call.out("Unable to find jobs matching user/id(s) specified")
            return 0
    partitions = comma_list(given.get("partition", ""))
    jobs = [job for job in jobs if not partitions or job.factors.partition_name in partitions]
    _print(call, given, [job for job in jobs if uids is None or job.request.uid in uids])
    return 0


def _job_ids(call: Invocation, text: str) -> set[int]:
    words, has = comma_list(text), call.release.has
    is_lenient = has(changes.SPRIO_FILTERS_FOR_ITSELF)
    ids = set()
    for word in words:
        match = re.fullmatch(r"0*([1-9][0-9]{0,9})(_[0-9]+)?", word)
        takes_no_list = is_lenient and not has(changes.SPRIO_TAKES_JOB_LISTS_AGAIN)
        if not match or (match[2] and not is_lenient) or (takes_no_list and len(words) > 1):
            call.fail(f"Invalid job id: {word}")
        ids.add(int(match[1]))
    return ids


def _load(call: Invocation) -> Run[list[JobPriority]]:
    if not is_multifactor(call.site.priority, call.release):
        call.err("You are not running a supported priority plugin\n(priority/basic).")
        call.err("Only 'priority/multifactor' is supported.")
        raise Exit(1)
    try:
        return (yield from call.send(LoadPriorities()))
    except SlurmError as error:
        call.err(f"Couldn't get priority factors from controller: {error.reason}")
        raise Exit(255) from None


def _default_format(call: Invocation, given: dict[str, str]) -> str:
    settings, is_long, is_normalised = call.site.priority, "long" in given, "norm" in given
    has_names = is_long and call.release.has(changes.SPRIO_SHOWS_ACCOUNT_AND_QOS)
    number = "%10" if is_normalised else "%.10"
    items = ["%.15i", "%9r", *["%.8u"] * (is_long or "user" in given), *["%.8o"] * has_names]
    items += ["%10y"] if is_normalised else ["%.10Y", "%.10S"]
    for letter, name in zip(_LETTERS, WEIGHTED_FACTORS, strict=True):
        items += [f"{number}n"] * (has_names and letter == "q")
        if is_long or getattr(settings, f"weight_{name}"):
            items.append(number + (letter if is_normalised else letter.upper()))
    items += ["%.11N"] * (is_long and not is_normalised)
    items += ["%20t" if is_normalised else "%.20T"] * bool(is_long or settings.weight_tres)
    return " ".join(items)


def _columns(call: Invocation, items: Iterable[Item]) -> Iterator[tuple[Field, Item]]:
    for item in items:
        if (field := FIELDS.get(item.key)) and field.exists_in(call.release):
            yield field, item
        else:
            call.error(f"Invalid job format specification: {first_byte(item.key)}")


def _print(call: Invocation, given: dict[str, str], jobs: list[JobPriority]) -> None:
    prefix, items = split_letters(given.get("format") or _default_format(call, given))
    columns = list(_columns(call, items))
    limit_listing(sum(max(item.width, 0) for _, item in columns) * (len(jobs) + 2))

    def print_line(text_of: Callable[[Field], object]) -> None:
        line = prefix
        for field, item in columns:
            text = str(text_of(field))
            line += (fit(text, item.width, right=item.right) if item.width > 0 else text) + item.suffix
        call.out(line)

    if "noheader" not in given:
        print_line(lambda field: field.heading)
    if "weights" in given:
        print_line(lambda field: field.weight(call))
        return
    for job in _sorted(call, jobs, given.get("sort", "i")):
        print_line(partial(_cell, call, job))


def _cell(call: Invocation, job: JobPriority, field: Field) -> str:
    if field.is_fraction and job.is_fixed and call.release.has(changes.SPRIO_FILTERS_FOR_ITSELF):
        return "0"
    return field.style.format(field.value(call, job))


def _sorted(call: Invocation, jobs: list[JobPriority], order: str) -> list[JobPriority]:
    for key in reversed(comma_list(order)):
        letter = key.lstrip("+-")[:1]
        field = FIELDS.get("Y" if letter == "y" else letter) or call.fail(
            f"Invalid sort specification: {letter}"
        )
        jobs = sorted(jobs, key=partial(field.value, call), reverse=key.startswith("-"))
    return jobs
