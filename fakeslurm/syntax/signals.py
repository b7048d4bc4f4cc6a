"""Signals by Linux's numbers and glibc's words, whatever machine this runs on."""

from fakeslurm.syntax.integers import BLANKS, leading_integer
from fakeslurm.syntax.releases import NEWEST, Release, is_old

NUMBERS = {
    "HUP": 1, "INT": 2, "QUIT": 3, "ABRT": 6, "KILL": 9, "USR1": 10, "USR2": 12, "PIPE": 13, "ALRM": 14,
    "TERM": 15, "CHLD": 17, "CONT": 18, "STOP": 19, "TSTP": 20, "TTIN": 21, "TTOU": 22, "URG": 23, "XCPU": 24,
}  # fmt: skip

_DESCRIPTIONS = (
    "Hangup", "Interrupt", "Quit", "Illegal instruction", "Trace/breakpoint trap", "Aborted", "Bus error",
    "Floating point exception", "Killed", "User defined signal 1", "Segmentation fault",
    "User defined signal 2", "Broken pipe", "Alarm clock", "Terminated", "Stack fault", "Child exited",
    "Continued", "Stopped (signal)", "Stopped", "Stopped (tty input)", "Stopped (tty output)",
    "Urgent I/O condition", "CPU time limit exceeded", "File size limit exceeded", "Virtual timer expired",
    "Profiling timer expired", "Window changed", "I/O possible", "Power failure", "Bad system call",
)  # fmt: skip
_REAL_TIME = range(34, 65)
_UNKNOWN_TO_OLD = (NUMBERS["CHLD"], NUMBERS["PIPE"])


def parse_signal(text: str, *, release: Release = NEWEST) -> int:
    """Read a number, or one of the few names that Slurm knows, in any case and with or without SIG."""
    number, rest = leading_integer(text)
    if number is None and text.isascii():
        number, rest = NUMBERS.get(text.strip(BLANKS).upper().removeprefix("SIG")), ""
        if is_old(release) and number in _UNKNOWN_TO_OLD:
            number = None
    if number is None or number % 2**16 == 0 or rest.strip(BLANKS):
        raise ValueError(f"unknown signal: {text!r}")
    return number % 2**16


def describe_signal(number: int) -> str:
    if 1 <= number <= len(_DESCRIPTIONS):
        return _DESCRIPTIONS[number - 1]
    if number in _REAL_TIME:
        return f"Real-time signal {number - _REAL_TIME.start}"
    return f"Unknown signal {number}"
