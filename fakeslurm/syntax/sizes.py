"""Amounts of memory and other counts, with their K, M, G and T."""

from fakeslurm.syntax.integers import BLANKS, LONG_MAX, leading_integer

_UNITS = ("", "K", "M", "G", "T", "P", "?")
_KILOBYTES = {"": 1024} | {letter + b: 1024**rank for rank, letter in enumerate("kmgt") for b in ("", "b")}
_MULTIPLIERS = {"": 1, "k": 2**10, "K": 2**10, "m": 2**20, "M": 2**20}


def parse_megabytes(text: str) -> int:
    """Read a size such as 500, 4G or 4gb, rounded up."""
    amount, suffix = leading_integer(text)
    kilobytes = _KILOBYTES.get(suffix.lower()) if suffix.isascii() else None
    if amount is None or kilobytes is None or not 0 <= amount < LONG_MAX:
        raise ValueError(f"invalid size: {text!r}")
    return -(-amount * kilobytes // 1024) % 2**64


def parse_count(text: str) -> int:
    """Read a count of nodes, in which k stands for 1024 and m for 1024 k. --ntasks takes no suffix."""
    amount, suffix = leading_integer(text)
    multiplier = _MULTIPLIERS.get(suffix.rstrip(BLANKS))
    if amount is None or amount < 0 or multiplier is None:
        raise ValueError(f"invalid count: {text!r}")
    return amount * multiplier


def format_size(
    amount: float, unit: str = "M", *, to: str | None = None, convert: bool = True, exact: bool = True
) -> str:
    """Print `amount`, which is counted in `unit` ("" for bytes or plain counts).

    It is shown in the unit `to` if given, as under --units. Otherwise `convert` moves to larger units: under
    `exact` only while whole or half ones result, so 1536M is 1.50G and 4000M stays.
    """
    if int(amount) == 0:
        return "0"
    rank = _UNITS.index(unit)
    if to is not None:
        wanted = _UNITS.index(to.upper())
        amount, rank = amount * 1024.0 ** (rank - wanted), wanted
    elif convert:
        while amount >= 1024 and not (exact and int(amount) % 512):
            amount, rank = amount / 1024, rank + 1
    number = str(int(amount)) if amount == int(amount) else f"{amount:.2f}"
    return number + _UNITS[min(rank, len(_UNITS) - 1)]
