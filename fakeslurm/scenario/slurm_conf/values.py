"""slurm.conf's values, as a scenario file writes them. A reader's ValueError says what it expected."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from fakeslurm.faults.keys import format_duration
from fakeslurm.scenario.errors import shown, unknown
from fakeslurm.scenario.quantities import parse_numbers
from fakeslurm.scenario.slurm_conf.lines import Line, Setting
from fakeslurm.syntax.durations import UNLIMITED, parse_minutes

Reader = Callable[[str], Any]
Keys = Mapping[str, tuple[str, Reader]]  # by slurm.conf's key: the scenario's, and how to read the value

_HIGHEST_IN_A_LIST = 9999  # of cores, or of exit codes
_TRUTH = dict.fromkeys(("yes", "up", "true", "1"), True) | dict.fromkeys(("no", "down", "false", "0"), False)


class Table(dict[str, Any]):
    """One of a scenario's tables, which remembers the setting behind each key."""

    def __init__(self, origin: Setting | None = None, /, **keys: object) -> None:
        super().__init__(keys)
        self.origin = origin
        self.origins: dict[str, Setting] = {}

    def put(self, key: str, setting: Setting, reader: Reader) -> None:
        self[key], self.origins[key] = read(setting, reader), setting

    def fill(self, line: Line, keys: Keys) -> None:
        """A setting with no value counts as left out."""
        for name, (key, reader) in keys.items():
            if (setting := line.get(name.lower())) and setting.value:
                self.put(key, setting, reader)


def read(setting: Setting, reader: Reader) -> Any:
    try:
        return reader(setting.value)
    except ValueError as error:
        raise setting.mistake(str(error)[:400]) from None


def value_of(line: Line, key: str) -> str:
    return setting.value if (setting := line.get(key.lower())) else ""


class Vocabulary:
    """The keys that one kind of line may have."""

    def __init__(self, what: str, *groups: Iterable[str]) -> None:
        self._what = what
        self._keys = {key.lower(): key for group in groups for key in group}

    def check(self, line: Line) -> None:
        for key, setting in line.items():
            if key not in self._keys:
                problem = unknown(self._what, setting.key, self._keys.values(), lists_choices=False)
                raise setting.mistake(problem)

    def only(self, line: Line) -> Line:
        return {key: setting for key, setting in line.items() if key in self._keys}


def is_unlimited(text: str) -> bool:
    return text.lower() in ("unlimited", "infinite", "-1")


def number(text: str) -> int:
    if not (match := re.fullmatch(r"\+?([0-9]{1,18})([kK]?)", text)):
        raise ValueError(f"expected a whole number, not {shown(text)}")
    return int(match[1]) * (1024 if match[2] else 1)


def limit(text: str) -> int | None:
    return None if is_unlimited(text) else number(text)


def megabytes(text: str) -> int:
    """0 is no limit."""
    if re.fullmatch(r"[0-9.]+[MGT]i?B?", text, re.IGNORECASE):
        raise ValueError(f"Slurm takes megabytes with no unit here, not {shown(text)}")
    return limit(text) or 0


def truth(text: str) -> bool:
    if text.lower() not in _TRUTH:
        raise ValueError(f"expected YES or NO, not {shown(text)}")
    return _TRUTH[text.lower()]


def seconds(text: str) -> str:
    return format_duration(0xFFFF if is_unlimited(text) else number(text))


def time_limit(text: str) -> str:
    try:
        minutes = parse_minutes(text)
    except ValueError:
        raise ValueError(f"expected a time such as 30, 12:00:00 or 2-0, not {shown(text)}") from None
    return "forever" if minutes == UNLIMITED else format_duration(minutes * 60)


def words(text: str) -> list[str]:
    return re.findall(r"[^,\s]+", text)


def lower_words(text: str) -> list[str]:
    return words(text.lower())


def allowed(text: str) -> list[str]:
    """A group's name may have blanks."""
    return [] if text.upper() == "ALL" else [name for each in text.split(",") if (name := each.strip())]


def one_of(choices: Collection[str]) -> Reader:
    def choose(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(unknown("value", text, choices))
        return text.lower()

    return choose


def numbers(text: str) -> list[int]:
    return parse_numbers(text.strip("[]"), _HIGHEST_IN_A_LIST)
