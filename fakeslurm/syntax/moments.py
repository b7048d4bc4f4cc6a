"""Points in time as people give them to --begin, --deadline and sacct -S."""

import re
from datetime import date, datetime, timedelta, tzinfo

from fakeslurm.releases import DEFAULT_RELEASE, Release, changes
from fakeslurm.syntax.integers import integer_or_zero, leading_integer

_NAMED_HOURS = {"midnight": 0, "elevenses": 11, "noon": 12, "fika": 15, "teatime": 16}
_NAMED_DAYS = {"today": 0, "tomorrow": 1}
_UNITS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
_WORDS = (*_NAMED_HOURS, *_NAMED_DAYS, "now")
_UNIT = f"({'|'.join(_UNITS)})s?"


class MomentError(ValueError):
    """Slurm's whole line, which points at where reading stopped."""

    def __init__(self, text: str, position: int) -> None:
        super().__init__(f"Invalid time specification (pos={position}): {text}")


def parse_moment(
    text: str, now: float, zone: tzinfo, *, past: bool = False, release: Release = DEFAULT_RELEASE
) -> int:
    """Seconds since the epoch, or 0 if `text` names neither a day nor a time.

    What the text leaves out is filled in with the next such moment, or under `past` with today or the last
    twelve months.
    """
    if text[:3].lower() == "uts":
        seconds, rest = leading_integer(text[3:])
        if seconds is None or rest or not 1_000_000 <= seconds < 2**37:
            raise MomentError(text, 0)
        return seconds
    reader = _Reader(text, int(now), zone, release)
    try:
        reader.read()
        return reader.moment(past)
    except (OverflowError, OSError, ValueError):
        raise MomentError(text, reader.position) from None


class _Reader:
    """Collects a day and a time of day from words and numbers in any order; a later one wins."""

    def __init__(self, text: str, now: int, zone: tzinfo, release: Release) -> None:
        self.text = text.partition("\n")[0]
        self.position = 0
        self.now, self.zone = now, zone
        self.words = "|".join(
            word for word in _WORDS if word != "elevenses" or release.has(changes.ELEVENSES)
        )
        self.year: int | None = None
        self.day: tuple[int, int] | None = None
        self.clock: tuple[int, int, int] | None = None

    def read(self) -> None:
        while self.position < len(self.text):
            if self._take(r"(?-i:[ \tT-])+"):
                continue
            if word := self._take(self.words):
                self._read_word(word[0].lower())
            elif self._take(r"(?=[0-9].?:)"):
                self._read_clock()
            else:
                self._read_day()

    def moment(self, past: bool) -> int:
        if not self.day and not self.clock:
            return 0
        now = self._local(0)
        hour, minute, second = self.clock or (0, 0, 0)
        if not self.day:
            self._set_day(now if past or (hour, minute) > (now.hour, now.minute) else self._local(86400))
        assert self.day
        month, day = self.day
        year = self.year
        if year is None and past:
            year = now.year - (month > now.month)
        elif year is None:
            year = now.year + ((month, day, hour, minute) <= (now.month, now.day, now.hour, now.minute))
        # The 31st of a short month runs over into the next.
        first = datetime(year, month, 1, hour, minute, second, tzinfo=self.zone)
        return int((first + timedelta(days=day - 1)).timestamp())

    def _read_word(self, word: str) -> None:
        if word in _NAMED_HOURS:
            self.clock = _NAMED_HOURS[word], 0, 0
        elif word in _NAMED_DAYS:
            self._set_day(self._local(_NAMED_DAYS[word] * 86400))
        else:
            then = self._local(self._read_offset())
            self._set_day(then)
            self.clock = then.hour, then.minute, then.second

    def _read_offset(self) -> int:
        """What follows "now": nothing, or a sign, a count and perhaps a unit."""
        start = self.position - len("now")
        self._need(r"[ \t]*")
        if self.position == len(self.text):
            return 0
        if start:  # Slurm loses its place unless "now" comes first
            self.position += start
            raise ValueError
        sign_position = self.position
        sign = self._need("[+-]")[0]
        digits = "".join(self._need(r"[0-9\s]*")[0].split())
        unit = self._take(_UNIT)
        if not unit and self.position < len(self.text):
            self.position -= 1
            raise ValueError
        if not digits:
            self.position = sign_position
            raise ValueError
        return integer_or_zero(sign + digits) * (_UNITS[unit[1].lower()] if unit else 1)

    def _read_clock(self) -> None:
        hour = int(self._need("[0-9]{1,2}")[0])
        self._within(hour, 0, 23, blame=2)
        self._need(":")
        minute = self._sixtieths()
        second = self._sixtieths() if self._take(":") else 0
        self._need(r"\s*")
        if self._take("(?=pm)"):
            hour = 12 if hour == 12 else hour + 12
            self._within(hour, 0, 23, blame=0)
        elif self._take("(?=am)"):
            self._within(hour, 0, 12, blame=0)
            hour %= 12
        self._take("[ap]m")
        self.clock = hour, minute, second

    def _sixtieths(self) -> int:
        return self._within(self._digits(2), 0, 59, blame=2)

    def _read_day(self) -> None:
        if self._take(r"(?=[0-9].{3}-.{2}-)"):
            self.year = self._digits(4)
            self._need("-")
            month = self._within(int(self._need("[0-9]{1,2}")[0]), 1, 12, blame=2)
            self._need(".")
            self.day = month, self._within(int(self._need("[0-9]{1,2}")[0]), 1, 31, blame=2)
            return
        month = self._within(int(self._need("[0-9]{1,2}")[0]), 1, 12, blame=2)
        self._take("[/.]")
        self.day = month, self._within(int(self._need("[0-9]{1,2}")[0]), 1, 31, blame=2)
        self._take("[/.]")
        if self._take("(?=[0-9])"):
            self.year = 2000 + self._digits(2)

    def _set_day(self, day: date) -> None:
        self.year, self.day = day.year, (day.month, day.day)

    def _local(self, offset: int) -> datetime:
        return datetime.fromtimestamp(self.now + offset, self.zone)

    def _take(self, pattern: str) -> re.Match[str] | None:
        match = re.compile(pattern, re.ASCII | re.IGNORECASE).match(self.text, self.position)
        if match:
            self.position = match.end()
        return match

    def _need(self, pattern: str) -> re.Match[str]:
        if match := self._take(pattern):
            return match
        raise ValueError

    def _digits(self, count: int) -> int:
        return int("".join(self._need("[0-9]")[0] for _ in range(count)))

    def _within(self, value: int, lowest: int, highest: int, *, blame: int) -> int:
        """Refuse a number out of range, pointing `blame` characters back."""
        if not lowest <= value <= highest:
            self.position -= blame
            raise ValueError
        return value
