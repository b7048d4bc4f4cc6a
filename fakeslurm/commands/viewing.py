"""The options that squeue and sinfo share: --long, --iterate, and those that list the choices."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NoReturn

from fakeslurm.commands.clusters import choose_cluster
from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.layout import FieldTable, print_grid
from fakeslurm.rpc.waiting import Run, Wait
from fakeslurm.syntax.times import format_date_line
from fakeslurm.vocabulary.errors import SlurmError


def refuse_long_with_format(call: Invocation, given: Mapping[str, str]) -> None:
    if "long" in given and ("format" in given or "Format" in given):
        call.fatal("Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.")


def repeat_listing(
    call: Invocation, given: Mapping[str, str], interval: int, failure: str, listing: Callable[[], Run[None]]
) -> Run[int]:
    """Print a listing of squeue or sinfo with its headings, once or for --iterate's `interval`."""
    if "clusters" in given:
        yield from choose_cluster(call, given["clusters"])
    while True:
        if "noheader" not in given:
            if interval or "verbose" in given or "long" in given:
                call.out(format_date_line(call.now, call.zone))
            if "clusters" in given:
                call.out(f"CLUSTER: {call.site.name}")
        status = 0
        try:
            yield from listing()
        except SlurmError as error:
            call.err(f"{failure}: {error.reason}")
            status = 1
        if not interval:
            return status
        call.out("")
        yield Wait(timeout=interval)
        call.gateway.begin_round()


def print_choices(
    call: Invocation, option: str, states: Iterable[str], table: FieldTable[Any, Any]
) -> NoReturn:
    fields = [field for field in table.fields if field.listed and field.exists_in(call.release)]
    if option == "helpstate":
        call.out("\n".join(states).lower())
    elif option == "helpformat":
        print_grid(call, [f"%{field.letter}" for field in fields if field.letter], across=8, width=6)
    else:
        print_grid(call, [field.name for field in fields if field.name], across=4, width=20)
    raise Exit(0)
