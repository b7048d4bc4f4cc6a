"""How `scontrol show` lists partitions and reservations: all of them, or the one that is named."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from fakeslurm.commands.console import Console
from fakeslurm.commands.scontrol.documents import print_listing
from fakeslurm.rpc.partition_info import PartitionInfo
from fakeslurm.rpc.reservations import ReservationInfo

Named = TypeVar("Named", bound=PartitionInfo | ReservationInfo)


def print_named(
    console: Console,
    kind: str,
    loaded: Iterable[Named],
    name: str | None,
    lines: Callable[[Console, Named], Iterator[str]],
) -> None:
    records = [each for each in loaded if name in (None, each.name)]
    if console.serialization:
        print_listing(console, f"{kind}s", records)
        return
    for record in records:
        console.print_record(lines(console, record))
    if not records and name is None:
        console.inform(f"No {kind}s in the system")
    elif not records:
        console.not_found(f"{kind.capitalize()} {name} not found")
