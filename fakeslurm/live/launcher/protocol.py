"""The bytes between a launcher and the server, as the server sees them. docs/launcher.md is the definition.

A launcher has its own few lines for this, whatever its language, so that it starts without loading ours.
"""

from enum import Enum

VERSION = 1
_LENGTH = 4  # bytes, most significant first


class FromCaller(bytes, Enum):
    CALL = b"C"
    STEER = b"T"
    DONE = b"D"
    FAILED = b"F"
    LENT = b"L"
    SIGNAL = b"S"
    CHILD_STATUS = b"E"


class ToCaller(bytes, Enum):
    PRINT = b"p"
    EXIT = b"x"
    READ_FILE = b"r"
    READ_INPUT = b"i"
    READ_LINE = b"l"
    WRITE_FILE = b"w"
    LEND_STREAMS = b"s"
    START_CHILD = b"c"
    SIGNAL_CHILD = b"k"
    ANSWER = b"a"
    REFUSAL = b"n"


def pack(kind: bytes, *fields: bytes | int) -> bytes:
    """A message without the length that goes before it."""
    encoded = (field if isinstance(field, bytes) else b"%d" % field for field in fields)
    return b"".join([kind, *(part for field in encoded for part in (len(field).to_bytes(_LENGTH), field))])


def unpack(message: bytes) -> tuple[bytes, list[bytes]]:
    """The kind and the fields. Raises ValueError."""
    fields, start = [], 1
    while start < len(message):
        end = start + _LENGTH + int.from_bytes(message[start : start + _LENGTH])
        if end > len(message):
            raise ValueError("a field runs past the end of its message")
        fields.append(message[start + _LENGTH : end])
        start = end
    return message[:1], fields
