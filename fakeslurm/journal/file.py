"""The journal on disk: JSON Lines, the header first."""

import codecs
import itertools
import os
import warnings
from collections.abc import Callable, Iterator
from typing import Self

import msgspec

from fakeslurm.journal.records import (
    FORMAT,
    AnyRecord,
    Baseline,
    Called,
    Closed,
    Header,
    Record,
    Sink,
    Submitted,
)
from fakeslurm.journal.upgrade import upgrade_call

MAX_LINE_BYTES = 64 << 20
MAX_FILE_BYTES = 512 << 20
MAX_JOBS = 1_000_000

_LATEST_START = 1e11  # the year 5138 in seconds, and 1973 in milliseconds
_UNREADABLE = msgspec.DecodeError, ValueError, RecursionError  # in msgspec 0.19 the first is no ValueError


class JournalError(ValueError):
    """The message names the file and the line."""


class JournalWriter:
    """A sink that hands each line to the system at once, so that a crash loses at most the last.

    A full disk must not disturb the cluster, so once it has started a failure is raised only by `close`.
    """

    def __init__(self, path: str | os.PathLike[str] | int) -> None:
        self._file = open(path, "wb")  # noqa: SIM115
        self._encode = msgspec.json.Encoder().encode
        self._failure: OSError | None = None

    def __call__(self, entry: Header | Record) -> None:
        if self._failure:
            return
        try:
            self._file.write(self._encode(entry) + b"\n")
            self._file.flush()
        except OSError as error:
            self._failure = error
            if isinstance(entry, Header):
                raise

    def close(self) -> None:
        try:
            self._file.close()
        except OSError as error:
            self._failure = self._failure or error
        if failure := self._failure:
            raise OSError(failure.errno, failure.strerror, self._file.name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()


class _Versioned(msgspec.Struct):
    format: int


def read_journal(
    path: str | os.PathLike[str],
    warn: Callable[[str], object] = warnings.warn,
    check: Sink = lambda _entry: None,
) -> Iterator[Header | Record]:
    """The header, then each record. A journal that was cut short is read to its last whole line.

    `check` raises ValueError for an entry that its reader cannot use, which is then reported with its line.
    """
    decode_record = msgspec.json.Decoder(AnyRecord).decode
    last: Header | Record | None = None
    jobs, submitted, is_closed = 0, set[str](), False
    for number, line in _lines(path):
        try:
            entry = _decode_header(line) if last is None else decode_record(line)
            check(entry)
            last = entry
        except _UNREADABLE as error:
            if last is None or not _is_cut_short(line):
                what = "not a fakeslurm journal's header" if last is None else "not a journal record"
                raise JournalError(f"{path}, line {number}: {what}: {error}") from None
            warn(f"{path} was cut short in line {number}; only the lines before it were read")
            return
        if is_closed and not isinstance(last, Baseline):
            raise JournalError(f"{path}, line {number}: this record follows the one that closed the journal")
        if isinstance(last, Called):
            upgrade_call(last)
            if (job := last.submitted) and job not in submitted:
                raise JournalError(f"{path}, line {number}: no earlier line submits the job {job[:80]!r}")
        elif isinstance(last, Submitted):
            submitted.add(last.job)
            if (jobs := jobs + (len(last.tasks) or 1)) > MAX_JOBS:
                raise JournalError(f"{path}, line {number}: a journal may hold at most {MAX_JOBS:,} jobs")
        elif isinstance(last, Closed):
            is_closed = True
        yield last
    if last is None:
        raise JournalError(f"{path} is empty, so it is not a journal")
    if not is_closed:
        warn(f"{path} stops before its cluster did: the cluster crashed, or is still running")


def _lines(path: str | os.PathLike[str]) -> Iterator[tuple[int, bytes]]:
    with open(path, "rb") as file:
        size, consumed = os.fstat(file.fileno()).st_size, 0  # a pipe has no size
        for number in itertools.count(1):
            if size > MAX_FILE_BYTES or consumed > MAX_FILE_BYTES:
                raise JournalError(f"{path}: a journal may be at most {MAX_FILE_BYTES >> 20} MiB")
            if not (line := file.readline(MAX_LINE_BYTES + 1)):
                return
            if len(line) > MAX_LINE_BYTES:
                raise JournalError(f"{path}, line {number}: a line may be at most {MAX_LINE_BYTES >> 20} MiB")
            consumed += len(line)
            if not line.isspace():
                yield number, line.removeprefix(codecs.BOM_UTF8)


def _is_cut_short(line: bytes) -> bool:
    try:
        msgspec.json.decode(line, type=msgspec.Raw)
    except _UNREADABLE:
        return not line.endswith(b"\n")
    return False


def _decode_header(line: bytes) -> Header:
    version = msgspec.json.decode(line, type=_Versioned).format
    if version != FORMAT:
        raise ValueError(f"it has format {version}, and this version of fakeslurm reads format {FORMAT}")
    header = msgspec.json.decode(line, type=Header)
    if header.time > _LATEST_START:
        raise ValueError(f"its time, {header.time:.0f}, is too large to be seconds; is it in milliseconds?")
    return header
