"""Signals by Slurm's names and glibc's words. The numbers are this machine's, as real jobs get them."""

import signal

from fakeslurm.releases import DEFAULT_RELEASE, Release, changes
from fakeslurm.syntax.integers import BLANKS, leading_integer

_NAMES = (
    "HUP", "INT", "QUIT", "ABRT", "KILL", "USR1", "USR2", "PIPE", "ALRM", "TERM", "CHLD", "CONT", "STOP",
    "TSTP", "TTIN", "TTOU", "URG", "XCPU",
)  # fmt: skip
_LATER_NAMES = ("CHLD", "PIPE")
# signal.strsignal has other words under musl and macOS.
_DESCRIPTIONS = {
    "HUP": "Hangup", "INT": "Interrupt", "QUIT": "Quit", "ILL": "Illegal instruction",
    "TRAP": "Trace/breakpoint trap", "ABRT": "Aborted", "BUS": "Bus error", "FPE": "Floating point exception",
    "KILL": "Killed", "USR1": "User defined signal 1", "SEGV": "Segmentation fault",
    "USR2": "User defined signal 2", "PIPE": "Broken pipe", "ALRM": "Alarm clock", "TERM": "Terminated",
    "STKFLT": "Stack fault", "CHLD": "Child exited", "CONT": "Continued", "STOP": "Stopped (signal)",
    "TSTP": "Stopped", "TTIN": "Stopped (tty input)", "TTOU": "Stopped (tty output)",
    "URG": "Urgent I/O condition", "XCPU": "CPU time limit exceeded", "XFSZ": "File size limit exceeded",
    "VTALRM": "Virtual timer expired", "PROF": "Profiling timer expired", "WINCH": "Window changed",
    "IO": "I/O possible", "PWR": "Power failure", "SYS": "Bad system call",
}  # fmt: skip
_REAL_TIME = range(34, 65)


def parse_signal(text: str, *, release: Release = DEFAULT_RELEASE) -> int:
    """Read a number, or one of the few names that Slurm knows, in any case and with or without SIG."""
    number, rest = leading_integer(text)
    name = text.strip(BLANKS).upper().removeprefix("SIG")
    if (
        text.isascii()
        and name in _NAMES
        and (name not in _LATER_NAMES or release.has(changes.MORE_SIGNAL_NAMES))
    ):
        number, rest = _number(name), ""
    if number is None or number % 2**16 == 0 or rest.strip(BLANKS):
        raise ValueError(f"unknown signal: {text!r}")
    return number % 2**16


def signal_name(number: int) -> str:
    """Without SIG. One that Slurm has no name for goes by its number."""
    return next((name for name in _NAMES if _number(name) == number), str(number))


def describe_signal(number: int) -> str:
    if number in _REAL_TIME:
        return f"Real-time signal {number - _REAL_TIME.start}"
    known = (words for name, words in _DESCRIPTIONS.items() if _number(name) == number)
    return next(known, f"Unknown signal {number}")


def _number(name: str) -> int | None:
    return getattr(signal, f"SIG{name}", None)
