"""What a command asks of its caller's machine, as messages to a launcher; and the launcher's replies."""

import os

from fakeslurm.commands.invocation import LocalAction, ReadFile, ReadLine, SignalChild, StartChild, WriteFile
from fakeslurm.live.launcher.protocol import FromCaller, ToCaller
from fakeslurm.live.text import decode, encode
from fakeslurm.rpc.request import Caller

_OWNER_MAY_RUN = 0o700


def local_caller(env: dict[str, str], cwd: str, umask: int, session: int) -> Caller:
    """Only the cluster's owner can reach it, so every caller is this process's user."""
    return Caller(env, cwd, umask, os.getuid(), os.getgid(), os.uname().nodename, session)


def order_for(action: LocalAction) -> tuple[ToCaller, list[bytes]]:
    match action:
        case WriteFile(path, text, executable):
            return ToCaller.WRITE_FILE, [encode(path), b"%d" % (executable and _OWNER_MAY_RUN), encode(text)]
        case ReadLine(limit):
            return ToCaller.READ_LINE, [b"%d" % limit]
        case ReadFile(str(path), limit):
            return ToCaller.READ_FILE, [b"%d" % limit, encode(path)]
        case ReadFile(_, limit):
            return ToCaller.READ_INPUT, [b"%d" % limit]
        case StartChild(program, argv, environment, folder):
            entries = "\0".join(f"{name}={value}" for name, value in environment.items())
            return ToCaller.START_CHILD, [*map(encode, (folder, entries, program, *argv))]
        case SignalChild(number):
            return ToCaller.SIGNAL_CHILD, [b"%d" % number]
    return ToCaller.LEND_STREAMS, []


def result_of(order: ToCaller, reply: bytes, fields: list[bytes]) -> object:
    """What the command is resumed with. Raises ValueError if the reply does not fit the order."""
    match order, reply, fields:
        case _, FromCaller.FAILED, [number]:
            return OSError(int(number), os.strerror(int(number)))
        case ToCaller.READ_LINE, FromCaller.DONE, [line, is_terminal]:
            return decode(line), is_terminal == b"1"
        case ToCaller.READ_FILE | ToCaller.READ_INPUT, FromCaller.DONE, [data]:
            return decode(data)
        case ToCaller.WRITE_FILE | ToCaller.START_CHILD, FromCaller.DONE, []:
            return None
    raise ValueError(f"{reply!r} with {len(fields)} fields is no reply to {order.name}")
