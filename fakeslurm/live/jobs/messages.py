"""What the server tells the warden and a step's supervisor: plain bytes, which need no model to read.

Both ends are the same Python, so a message is a marshalled tuple, after its length.
"""

import marshal
import socket
from typing import Any, NamedTuple

from fakeslurm.live.launcher.python_launcher import receive_message

# One byte each. STEP comes with a socket for the step, and perhaps srun's three streams.
STEP = b"s"
CLIENT = b"c"  # comes with a socket, and the output and the folder of the command under test
GROUP = b"g"  # then a frame: a process group that must not outlive a killed server, or 0
RENAME = b"r"  # then a frame: a file under a passing name, its own name, and the inode that it may replace
GOODBYE = b"q"


def frame(message: tuple[object, ...]) -> bytes:
    data = marshal.dumps(message)  # type: ignore[arg-type]
    return len(data).to_bytes(4) + data


def receive(link: socket.socket) -> tuple[Any, ...]:
    """The next message from a blocking socket."""
    message: tuple[Any, ...] = marshal.loads(receive_message(link.recv))
    return message


class StepPlan(NamedTuple):
    script: bytes | None
    interpreter: list[bytes]  # in place of the script's #! line, if not empty
    work_dir: bytes
    umask: int
    unbuffered: bool
    interactive: bool
    task_prolog: bytes | None
    task_epilog: bytes | None
    release: str  # its name


class TaskPlan(NamedTuple):
    argv: list[bytes]
    environment: dict[bytes, bytes]
    search_path: bytes  # empty if Slurm would give the task no PATH; the environment always has one
    stdin: bytes | int
    stdout: bytes | int
    stderr: bytes | int
    label: bytes
