"""Ending the waits whose timeouts a jump has made too long."""

import contextlib

from fakeslurm.live.clocks.virtual.holds import is_timing
from fakeslurm.live.clocks.virtual.page import Page, Slot, wake_signal
from fakeslurm.live.clocks.virtual.system_calls import wait_of
from fakeslurm.live.clocks.virtual.threads import Busy, look_at


def wake_if_waiting(page: Page, slot: Slot) -> bool:
    """A signal would kill a thread that has become another program, or end a wait that has no timeout."""
    if not (thread := look_at(slot.pid, slot.tid)) or thread.has_ended:
        page.free(slot)
    elif thread.is_asleep and thread.catches(wake_signal()):
        with contextlib.suppress(Busy, OSError):
            if is_timing(wait_of(thread), slot):
                page.wake(slot)
                return True
    return False


def release(page: Page) -> None:
    """The clock will jump no more. Each thread that outlives it tells the kernel the time that is left."""
    for slot in page.waiting():
        if slot.offset != page.offset:
            wake_if_waiting(page, slot)
