"""Reservations, and the nodes and licences that they keep from other jobs."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta, tzinfo

from msgspec import Struct

from fakeslurm.model.clock import Timer
from fakeslurm.syntax.licenses import LicenseCounts
from fakeslurm.vocabulary.reservations import NO_FLAGS, RECURRING
from fakeslurm.vocabulary.reservations import ReservationFlag as Flag

HOUR, WEEK = 3600, 7 * 86_400
_DAYS = {Flag.DAILY: range(7), Flag.WEEKDAY: range(5), Flag.WEEKEND: range(5, 7)}


class Reservation(Struct, eq=False):
    id: int
    name: str
    start: float  # of the present or next occurrence; under TIME_FLOAT, how far it stays ahead of now
    duration: float
    bits: int = 0
    flags: Flag = NO_FLAGS
    partition: str | None = None
    features: str | None = None
    licenses: str | None = None
    license_counts: LicenseCounts = ()
    # Either those who may use it or, each after "-", those who may not.
    users: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    accounts: tuple[str, ...] = ()
    purge_delay: int = 300
    max_start_delay: int = 0
    comment: str | None = None
    timers: tuple[Timer, ...] = ()

    def window(self, now: float) -> tuple[float, float]:
        start = self.start + now if Flag.TIME_FLOAT in self.flags else self.start
        return start, start + self.duration

    def is_active(self, now: float) -> bool:
        start, end = self.window(now)
        return start <= now < end

    def meets(self, since: float, until: float, now: float, zone: tzinfo) -> bool:
        """Whether any of its occurrences lies partly within this span."""
        start, end = self.window(now)
        if self.flags & RECURRING and end <= since:
            start = self.start_after(since - self.duration, zone)
        return start < until and start + self.duration > since

    def start_after(self, moment: float, zone: tzinfo) -> float:
        """The first later occurrence of one that recurs. Days keep their time of day."""
        if Flag.HOURLY in self.flags:
            return self.start + HOUR * (max(moment - self.start, 0) // HOUR + 1)
        day = datetime.fromtimestamp(self.start, zone)
        weekdays = next((days for flag, days in _DAYS.items() if flag in self.flags), [day.weekday()])
        day += timedelta(weeks=max((moment - self.start) // WEEK - 1, 0))
        while True:
            day += timedelta(days=1)
            if day.weekday() in weekdays and day.timestamp() > moment:
                return day.timestamp()


class Reservations:
    def __init__(self, zone: tzinfo) -> None:
        self.by_name: dict[str, Reservation] = {}
        self.past: list[Reservation] = []  # occurrences that are over, as accounting remembers them
        self.last_id = 0
        self._zone = zone

    def during(self, since: float, until: float, now: float) -> Iterator[Reservation]:
        return (each for each in self.by_name.values() if each.meets(since, until, now, self._zone))

    def in_the_way(
        self, own: Reservation | None, since: float, until: float, now: float
    ) -> list[Reservation]:
        """Those whose nodes a job must keep off, if it runs in `own` for this span."""
        others = [each for each in self.during(since, until, now) if each is not own]
        if not own:
            return others
        if Flag.MAINT in own.flags:
            return []
        return [each for each in others if Flag.MAINT in each.flags or Flag.OVERLAP not in own.flags]

    def licenses_withheld(
        self, own: Reservation | None, since: float, until: float, now: float
    ) -> Counter[str]:
        withheld: Counter[str] = Counter()
        for each in self.during(since, until, now):
            if each is not own:
                withheld.update(dict(each.license_counts))
        return withheld

    def holding(self, bit: int, now: float) -> list[Reservation]:
        """The active ones that have this node."""
        return [each for each in self.by_name.values() if each.bits & bit and each.is_active(now)]
