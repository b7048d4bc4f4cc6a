"""What a sleeping thread waits for, from the system call that it is in."""

import os
import re
import select
import struct
from collections.abc import Callable, Iterator
from typing import NamedTuple

from fakeslurm.live.clocks.virtual.threads import Busy, Thread, read

MACHINES = ("x86_64", "aarch64", "riscv64")
Interest = tuple[int, bool]  # a descriptor, and whether it is to be written to


class Wait(NamedTuple):
    is_timed: bool = False
    files: tuple[Interest, ...] = ()
    lock: int | None = None  # a descriptor
    doubt: str = ""  # why we cannot tell who will end it


def _untimed(thread: Thread, arguments: list[int]) -> Wait:
    return Wait()


def _timed(thread: Thread, arguments: list[int]) -> Wait:
    return Wait(is_timed=True)


def _timeout_at(place: int) -> Callable[[Thread, list[int]], Wait]:
    return lambda _thread, arguments: Wait(is_timed=bool(arguments[place]))


def _reading(thread: Thread, arguments: list[int]) -> Wait:
    return Wait(files=((_as_int(arguments[0]), False),))


def _writing(thread: Thread, arguments: list[int]) -> Wait:
    return Wait(files=((_as_int(arguments[0]), True),))


def _splice(thread: Thread, arguments: list[int]) -> Wait:
    return Wait(files=((_as_int(arguments[0]), False), (_as_int(arguments[2]), True)))


def _locking(thread: Thread, arguments: list[int]) -> Wait:
    return Wait(lock=_as_int(arguments[0]))


def _opening(thread: Thread, arguments: list[int]) -> Wait:
    return Wait(doubt="waits for a file to open, such as a named pipe")


def _poll(thread: Thread, arguments: list[int]) -> Wait:
    return Wait(_as_int(arguments[2]) >= 0, _polled(thread, *arguments[:2]))


def _ppoll(thread: Thread, arguments: list[int]) -> Wait:
    return Wait(bool(arguments[2]), _polled(thread, *arguments[:2]))


def _polled(thread: Thread, address: int, count: int) -> tuple[Interest, ...]:
    entries = struct.iter_unpack("ihh", _memory(thread, address, 8 * _as_int(count)))
    return tuple((file, bool(events & select.POLLOUT)) for file, events, _ in entries if file >= 0 and events)


def _select(thread: Thread, arguments: list[int]) -> Wait:
    count = _as_int(arguments[0])
    sets = [int.from_bytes(_memory(thread, address, -(-count // 8)), "little") for address in arguments[1:3]]
    files = ((file, bool(which)) for which in (0, 1) for file in range(count) if sets[which] >> file & 1)
    return Wait(bool(arguments[4]), tuple(files))


def _epoll(thread: Thread, arguments: list[int]) -> Wait:
    return Wait(_as_int(arguments[3]) >= 0, tuple(watched_by(thread, _as_int(arguments[0]))))


def _epoll_with_timespec(thread: Thread, arguments: list[int]) -> Wait:
    return Wait(bool(arguments[3]), tuple(watched_by(thread, _as_int(arguments[0]))))


def watched_by(thread: Thread, epoll: int) -> Iterator[Interest]:
    for file, events in re.findall(rb"tfd: +(\d+) events: +(\w+)", read(f"{thread.folder}/fdinfo/{epoll}")):
        if int(events, 16) & (select.POLLIN | select.POLLOUT):
            yield int(file), bool(int(events, 16) & select.POLLOUT)


# Each call's number on x86-64, its number on the newer architectures, and how to read its arguments.
_CALLS = {
    "wait4": (61, 260, _untimed),
    "waitid": (247, 95, _untimed),
    "pause": (34, None, _untimed),
    "rt_sigsuspend": (130, 133, _untimed),
    "semop": (65, 193, _untimed),
    "msgrcv": (70, 188, _untimed),
    "nanosleep": (35, 101, _timed),
    "clock_nanosleep": (230, 115, _timed),
    "futex": (202, 98, _timeout_at(3)),
    "rt_sigtimedwait": (128, 137, _timeout_at(2)),
    "semtimedop": (220, 192, _timeout_at(3)),
    "mq_timedsend": (242, 182, _timeout_at(4)),
    "mq_timedreceive": (243, 183, _timeout_at(4)),
    "poll": (7, None, _poll),
    "ppoll": (271, 73, _ppoll),
    "select": (23, None, _select),
    "pselect6": (270, 72, _select),
    "epoll_wait": (232, None, _epoll),
    "epoll_pwait": (281, 22, _epoll),
    "epoll_pwait2": (441, 441, _epoll_with_timespec),
    "read": (0, 63, _reading),
    "readv": (19, 65, _reading),
    "recvfrom": (45, 207, _reading),
    "recvmsg": (47, 212, _reading),
    "accept": (43, 202, _reading),
    "accept4": (288, 242, _reading),
    "write": (1, 64, _writing),
    "writev": (20, 66, _writing),
    "sendto": (44, 206, _writing),
    "sendmsg": (46, 211, _writing),
    "sendfile": (40, 71, _writing),
    "connect": (42, 203, _writing),
    "splice": (275, 76, _splice),
    "flock": (73, 32, _locking),
    "fcntl": (72, 25, _locking),
    "open": (2, None, _opening),
    "openat": (257, 56, _opening),
}
_COLUMN = os.uname().machine != "x86_64"
_READERS = {row[_COLUMN]: row[2] for row in _CALLS.values()}
_RESTARTED = (219, 128)[_COLUMN]


def wait_of(thread: Thread) -> Wait:
    """Raises Busy if it is not in the kernel after all, and OSError if we may not look."""
    words = read(f"{thread.folder}/syscall").split()
    if len(words) < 7:
        raise Busy(thread)
    number, arguments = int(words[0]), [int(word, 16) for word in words[1:7]]
    if number == _RESTARTED:
        return _restarted(thread, arguments)
    if reader := _READERS.get(number):
        return reader(thread, arguments)
    return Wait(doubt=f"waits in system call {number}, which fakeslurm cannot follow")


def _restarted(thread: Thread, arguments: list[int]) -> Wait:
    """After SIGCONT, a sleep, a timed futex or a poll goes on under another number, with its arguments."""
    is_poll = not _COLUMN and arguments[0] > 4096 and b"poll" in read(f"{thread.folder}/wchan")
    return _poll(thread, arguments) if is_poll else Wait(is_timed=True)


def _as_int(register: int) -> int:
    return (register + 2**31) % 2**32 - 2**31


def _memory(thread: Thread, address: int, size: int) -> bytes:
    if not address or size <= 0:
        return b""
    file = os.open(f"{thread.folder}/mem", os.O_RDONLY)
    try:
        return os.pread(file, size, address)
    finally:
        os.close(file)
