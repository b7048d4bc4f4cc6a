"""SLUIDs, which unlike job ids are never used twice: s9NDMB18Y3EZ00."""

import re
import zlib

_DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_SLUID = re.compile(f"s([{_DIGITS}{_DIGITS.lower()}]{{13}})")


def make_sluid(cluster: str, submit_time: float, job_id: int) -> int:
    """12 bits for the cluster, 42 for the millisecond and 10 for a counter.

    The job's id is the counter. It may carry over, since a simulated millisecond holds any number of jobs.
    """
    return zlib.crc32(cluster.encode()) % 2**12 << 52 | ((int(submit_time * 1000) << 10) + job_id) % 2**52


def format_sluid(sluid: int) -> str:
    return "s" + "".join([_DIGITS[sluid >> shift & 31] for shift in range(60, -1, -5)])


def parse_sluid(text: str) -> int | None:
    if not (match := _SLUID.fullmatch(text)):
        return None
    return sum(_DIGITS.index(digit) << 5 * place for place, digit in enumerate(match[1].upper()[::-1]))
