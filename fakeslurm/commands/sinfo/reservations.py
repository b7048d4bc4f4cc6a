"""`sinfo --reservation`."""

from fakeslurm.commands.invocation import Invocation
from fakeslurm.rpc.reservations import LoadReservations
from fakeslurm.rpc.resource_text import NULL
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.durations import format_duration

_HEADER = ("RESV_NAME", "STATE", "START_TIME", "END_TIME", "DURATION", "NODELIST")


def list_reservations(call: Invocation, *, header: bool) -> Run[None]:
    reservations = yield from call.send(LoadReservations())
    if not reservations:
        call.out("No reservations in the system")
        return
    rows = [
        (
            it.name,
            "ACTIVE" if it.is_active else "INACTIVE",
            call.format_moment(it.start),
            call.format_moment(it.end),
            format_duration(round(it.end - it.start)),
            hostlist.fold(it.nodes) or NULL,
        )
        for it in reservations
    ]
    width = max(len(row[0]) for row in (_HEADER, *rows))
    for name, state, start, end, duration, nodes in [_HEADER] * header + rows:
        call.out(f"{name:{width}}  {state:>8}  {start:>19}  {end:>19}  {duration:>11}  {nodes}")
