"""Whole numbers as a C program reads them: ASCII only, from the front of the text, in a fixed width."""

import re

LONG_MAX = 2**63 - 1
BLANKS = " \t\n\v\f\r"

_LEADING = re.compile(f"[{BLANKS}]*([+-]?)(?=[0-9])0*([0-9]*)")


def leading_integer(text: str) -> tuple[int | None, str]:
    """The number that `text` starts with, if any, and what follows it. Like strtol, it stops at 64 bits."""
    match = _LEADING.match(text)
    if not match:
        return None, text
    magnitude = int(match[2][:20] or "0")
    value = max(-magnitude, -LONG_MAX - 1) if match[1] == "-" else min(magnitude, LONG_MAX)
    return value, text[match.end() :]


def integer_or_zero(text: str) -> int:
    """The number that `text` starts with, or 0, as atol gives."""
    return leading_integer(text)[0] or 0


def as_int32(value: int) -> int:
    """What is left of `value` in a C int."""
    return (value + 2**31) % 2**32 - 2**31
