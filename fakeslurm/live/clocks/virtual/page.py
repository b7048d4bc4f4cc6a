"""The memory that every process of a virtual run shares. native/preload/preload.h has the same layout.

The warden imports this too, so it needs only the standard library. Times are in nanoseconds.
"""

import ctypes
import mmap
import os
import signal
import struct
import time
from typing import NamedTuple

from fakeslurm import native

SECOND = 10**9
PLAIN_SLEEP, ON_SOCKET, IN_JOB = 1, 2, 4
_OFFSET, _SLOTS_USED, _JUMPS_MADE, _PID_NAMESPACE = range(4)
_HEADER = 4 * 8
_SLOT = struct.Struct("iiiiqqq")
_SLOTS, _JUMPS = 8192, 1 << 21
_FREE, _WAITING = 0, 2
_FIRST_JUMP = (_HEADER + _SLOTS * _SLOT.size) // 8
_SIZE = 8 * (_FIRST_JUMP + 2 * _JUMPS)  # the file is sparse


class Slot(NamedTuple):
    """One thread's wait."""

    place: int
    state: int
    pid: int
    tid: int
    flags: int
    due: int  # on the virtual CLOCK_MONOTONIC
    length: int
    offset: int  # when the kernel got its timeout, which is too long once the page's has changed


def wake_signal() -> int:
    return signal.SIGRTMAX - 3


def seconds_skipped(path: str) -> float:
    """For a process that is on the clock, and does not conduct it."""
    with open(path, "rb", buffering=0) as file:
        return memoryview(file.read(_HEADER)).cast("q")[_OFFSET] / SECOND


class Page:
    def __init__(self, path: str, *, create: bool = False) -> None:
        self._file = os.open(path, os.O_RDWR | (os.O_CREAT | os.O_EXCL if create else 0), 0o600)
        if create:
            os.ftruncate(self._file, _SIZE)
        self._memory = mmap.mmap(self._file, _SIZE)
        self._memory.madvise(mmap.MADV_RANDOM)  # or the kernel would read ahead through megabytes of zeros
        self._words = memoryview(self._memory).cast("q")  # each is written at once
        self._address = ctypes.c_void_p(ctypes.addressof(ctypes.c_char.from_buffer(self._memory)))
        self._wake = ctypes.CDLL(os.path.join(native.BUILT, native.LIBRARY)).fakeslurm_wake
        self.inode = os.fstat(self._file).st_ino
        if create:
            self._words[_PID_NAMESPACE] = os.stat("/proc/self/ns/pid").st_ino

    def close(self) -> None:
        self._words.release()
        self._memory.close()
        os.close(self._file)

    @property
    def offset(self) -> int:
        return self._words[_OFFSET]

    def now(self) -> int:
        """As a slot's `due`. This process must not be on the clock itself."""
        return time.monotonic_ns() + self._words[_OFFSET]

    def slots(self) -> list[Slot]:
        used = self._memory[_HEADER : _HEADER + min(self._words[_SLOTS_USED], _SLOTS) * _SLOT.size]
        return [Slot(place, *fields) for place, fields in enumerate(_SLOT.iter_unpack(used)) if fields[0]]

    def waiting(self) -> list[Slot]:
        return [slot for slot in self.slots() if slot.state >= _WAITING]

    def free(self, slot: Slot) -> None:
        """For one whose thread has died."""
        if slot.tid and slot in self.slots():
            _SLOT.pack_into(self._memory, _HEADER + slot.place * _SLOT.size, slot.state, *[0] * 6)
            struct.pack_into("i", self._memory, _HEADER + slot.place * _SLOT.size, _FREE)

    def wake(self, slot: Slot) -> None:
        self._wake(self._address, slot.place, slot.tid)

    def jump_to(self, moment: int, file_time: int) -> None:
        """Files with `file_time` or a later one will have been written after this jump."""
        words, offset = self._words, moment - time.monotonic_ns()
        if offset <= words[_OFFSET]:
            return
        made = words[_JUMPS_MADE]
        last = _FIRST_JUMP + 2 * (made - 1)
        if made == _JUMPS or (made and words[last] >= file_time):
            words[last + 1] = offset
        else:
            words[last + 2], words[last + 3] = file_time, offset
            words[_JUMPS_MADE] = made + 1
        words[_OFFSET] = offset
