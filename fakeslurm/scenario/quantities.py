"""Durations, sizes and numbers, as people type them."""

import datetime
import math
import re
import unicodedata

from fakeslurm.scenario.errors import ScenarioError, shown

LONGEST_DURATION = 100 * 365 * 86400
MOST_NUMBERS = 100_000  # that one list stands for

_NUMBER = r"(?:[0-9]++(?:[.,_][0-9]++| [0-9]{3}(?![0-9]))*+\.?|\.[0-9]++)(?:e[+-]?[0-9]{1,3})?"
_FOREVER = {"forever", "unlimited", "infinite", "infinity", "inf", "never"}
_SECONDS = {
    name: seconds
    for names, seconds in (
        ("us μs usec microsecond", 1e-6),
        ("ms msec millisecond", 1e-3),
        ("s sec second", 1),
        ("m min minute", 60),
        ("h hr hour", 3600),
        ("d day", 86400),
        ("w wk week", 7 * 86400),
    )
    for word in names.split()
    for name in (word, f"{word}s" if len(word) > 1 else word)
}
_PART = re.compile(rf"({_NUMBER}) ?([a-zμ]+)\.?(?:,? ?(?:and )?)")
_CLOCK = re.compile(r"(?:([0-9]{1,9})-)?([0-9]{1,9}):([0-9]{1,2})(?::([0-9]{1,2}(?:\.[0-9]{1,9})?))?")
_SIZE = re.compile(rf"({_NUMBER}) ?(?:([kmgtp])(?:i?b?|(?:ilo|ega|iga|era|eta)?bytes?))?")


def _tidy(text: str) -> str:
    """Lower case, with one plain blank for any run of spaces, no-break ones included."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def parse_number(text: str, *, whole: bool = False) -> float:
    """A comma is a decimal point or parts thousands. With `whole`, 1,500 can only be the latter."""
    text = _tidy(text)
    if whole and re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", text):
        raise ScenarioError(f"{text!r} is ambiguous: write {text.replace('.', '')} or {float(text):g}")
    if re.fullmatch(r"[1-9][0-9]{0,2}([, ])[0-9]{3}(?:\1[0-9]{3})*(?:\.[0-9]+)?", text):
        if not whole and text.count(",") == 1 and "." not in text:
            plain, decimal = text.replace(",", ""), text.replace(",", ".")
            raise ScenarioError(f"{text!r} is ambiguous: write {plain} or {decimal}")
        text = re.sub("[, ]", "", text)
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ScenarioError(f"expected a number, not {shown(text)}")
    return number


def parse_duration(value: object) -> float:
    """Seconds, from such as 90, "90s", "1h 30min", "01:30:00" or "forever"."""
    if isinstance(value, datetime.timedelta):
        value = value.total_seconds()
    elif isinstance(value, datetime.time):  # TOML's reading of an unquoted 01:30:00
        value = value.isoformat()
    seconds = _read_duration(_tidy(value)) if isinstance(value, str) else value
    if isinstance(seconds, bool) or not isinstance(seconds, int | float) or seconds != seconds:
        raise ScenarioError(f'{shown(value)} is not a duration such as "90s", "1h30m" or "forever"')
    if seconds < 0:
        raise ScenarioError(f"a duration cannot be negative, and {shown(value)} is")
    if LONGEST_DURATION < seconds != math.inf:
        raise ScenarioError(f'{shown(value)} is more than 100 years; write "forever"')
    return float(abs(seconds))


def is_bare_number(value: object) -> bool:
    if isinstance(value, str):
        return bool(re.fullmatch(rf"\+?{_NUMBER}", _tidy(value)))
    return isinstance(value, int | float)


def _read_duration(text: str) -> float | None:
    sign, text = (-1, text[1:]) if text.startswith("-") else (1, text.removeprefix("+"))
    if text in _FOREVER:
        return sign * math.inf
    if re.fullmatch(_NUMBER, text):
        return sign * parse_number(text)
    if clock := _CLOCK.fullmatch(text):
        days, hours, minutes, seconds = clock.groups()
        if days is None and seconds is None:
            first, second = int(hours), int(minutes)
            raise ScenarioError(f'{text!r} is ambiguous: write "{first}m{second}s" or "{first}h{second}m"')
        return sign * (int(days or 0) * 86400 + int(hours) * 3600 + int(minutes) * 60 + float(seconds or 0))
    if pair := re.fullmatch(r"([0-9]{1,9})-([0-9]{1,2})", text):
        raise ScenarioError(f'{text!r} is ambiguous: for days and hours, write "{pair[1]}d{pair[2]}h"')
    total, position = 0.0, 0
    while part := _PART.match(text, position):
        if part[2] not in _SECONDS:
            return None
        total += min(parse_number(part[1]) * _SECONDS[part[2]], LONGEST_DURATION + 1)
        position = part.end()
    if position and re.fullmatch(_NUMBER, text[position:]):
        raise ScenarioError(f"{shown(text)} is ambiguous: its last number has no unit")
    return sign * total if text and position == len(text) else None


def parse_size(value: object) -> int:
    """Megabytes, rounded up. As in Slurm, each unit is 1024 of the one before, and a bare number is M."""
    size = _SIZE.fullmatch(_tidy(value if isinstance(value, str) else shown(value)))
    if not size:
        raise ScenarioError(f'{shown(value)} is not a size such as "8000M" or "64 GB"')
    rank = "kmgtp".index(size[2] or "m")
    return math.ceil(min(parse_number(size[1], whole=rank < 2) * 1024.0 ** (rank - 1), 2.0**62))


def parse_probability(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = value.strip()
    return parse_number(text[:-1]) / 100 if text.endswith("%") else parse_number(text)


def parse_numbers(text: str, highest: int, what: str = "number") -> list[int]:
    """From such as 1-9,18, each once."""
    found: list[int] = []
    for item in re.findall(r"[^,\s]+", text):
        match = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", item)
        if not match or not int(match[1]) <= (last := int(match[2] or match[1])) <= highest:
            raise ScenarioError(
                f"{shown(item)} is not a {what} from 0 to {highest}, or a rising range of them"
            )
        found += range(int(match[1]), last + 1)
        if len(found) > MOST_NUMBERS:
            raise ScenarioError(f"the list comes to more than {MOST_NUMBERS} numbers")
    return list(dict.fromkeys(found))
