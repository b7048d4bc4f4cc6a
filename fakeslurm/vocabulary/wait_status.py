"""How a process ended, as one number in the manner of wait(2). Slurm adds values of its own."""

ENDED_BY_SLURM = 1  # reads as signal 1, and in accounting as exit code 1
OUT_OF_MEMORY = 253  # reads as signal 125
OUTPUT_UNWRITABLE = 4021  # reads as signal 53


def exited(code: int) -> int:
    return code << 8


def signal_of(status: int) -> int:
    return status & 0x7F


def code_of(status: int) -> int:
    return 0 if signal_of(status) else status >> 8 & 0xFF


def format_status(status: int) -> str:
    return f"{code_of(status)}:{signal_of(status)}"
