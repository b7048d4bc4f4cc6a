"""Listed values are what Slurm 22.05.8 and 24.11.5 answered."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakeslurm.releases import RELEASES
from fakeslurm.syntax import durations, times
from fakeslurm.syntax.moments import MomentError, parse_moment
from fakeslurm.syntax.zones import zone_from_tz
from tests.syntax.properties import seeded

NOW = datetime(2026, 12, 25, 12, 30, 23, tzinfo=UTC).timestamp()
LATER = datetime(2050, 1, 2, 3, 4, 5, tzinfo=UTC).timestamp()
standard = times.moment_formatter(None, UTC, NOW)


@pytest.mark.parametrize(
    ("text", "shown"),
    {
        "90": "1:30:00", "0:61": "2:00", "0:216000": "2-12:00:00", "1:0:0": "1:00:00", "1-": "1-00:00:00",
        "1-2": "1-02:00:00", "1-2:3": "1-02:03:00", "1-2:3:4": "1-02:04:00", "365-0": "365-00:00:00",
        "366-0": "INVALID", "-5": "INVALID", "35791395": "INVALID", "71582789": "1:00",
    }.items(),
)  # fmt: skip
def test_time_limit_as_squeue_shows_it(text, shown):
    assert durations.format_compact(durations.parse_minutes(text) * 60) == shown


def test_no_time_limit():
    assert {durations.parse_minutes(text) for text in ("-1", "InFinite", "unlimited")} == {
        durations.UNLIMITED
    }
    assert {durations.parse_minutes(text) for text in ("0", "0:0", "-0", "9" * 5000)} == {0}


@pytest.mark.parametrize(
    "text",
    ["", "-", "-1:0", "1:2:3:4", "1:", ":5", "1::2", "1-:2", "1:2-3", "1--2", " 5", "+5", "5m", "\u0665"],
)
def test_refused_time_limit(text):
    with pytest.raises(ValueError, match="invalid time limit"):
        durations.parse_minutes(text)


@seeded
@given(st.integers(0, 365 * 86400))
def test_printed_durations_read_back(seconds):
    for text in durations.format_compact(seconds), durations.format_duration(seconds):
        assert durations.parse_seconds(text) == seconds
        assert 0 <= durations.parse_minutes(text) * 60 - seconds < 60


@pytest.mark.parametrize(
    ("text", "moment"),
    {
        "2050-01-2": "2050-01-02T00:00:00", "2050-01-02 3:04": "2050-01-02T03:04:00",
        "2050-02-31": "2050-03-03T00:00:00", "010250": "2050-01-02T00:00:00", "1.2.50": "2050-01-02T00:00:00",
        "10:30 01/02/50": "2050-01-02T10:30:00", "1/2": "2027-01-02T00:00:00", "12/26": "2026-12-26T00:00:00",
        "5:00 PM": "2026-12-25T17:00:00", "12:00am": "2026-12-26T00:00:00", "noon": "2026-12-26T12:00:00",
        "fika": "2026-12-25T15:00:00", "tomorrowT10:00": "2026-12-26T10:00:00", "now": "2026-12-25T12:30:23",
        "now+90": "2026-12-25T12:31:53", "now + 1 hour": "2026-12-25T13:30:23",
        "now-1weeks": "2026-12-18T12:30:23", "uts2524608000": "2050-01-01T00:00:00",
    }.items(),
)  # fmt: skip
def test_moment(text, moment):
    assert standard(parse_moment(text, NOW, UTC)) == moment


def test_sacct_fills_in_today_and_this_year():
    moments = [standard(parse_moment(text, NOW, UTC, past=True)) for text in ("noon", "1/2", "12/31")]
    assert moments == ["2026-12-25T12:00:00", "2026-01-02T00:00:00", "2026-12-31T00:00:00"]


@pytest.mark.parametrize(
    ("text", "position"),
    {
        "whenever": 0, "2050-1-2": 0, "2050-01-02T03": 13, "2050-01-02t03:04": 10, "2050-13-02": 5,
        "2050-01-32": 8, "2050-01-02T24:00": 11, "2050-01-02T03:60": 14, "2050-01-02T03:4": 15,
        "2050-01-02T03:04:60": 17, "2050-01-02T03:04:05Z": 19, "01/02/2050": 8, "01/02/5": 7, "13/02": 0,
        "1/32": 2, "1/0": 1, "0/1": -1, "12": 2, "5pm": 1, "13:00pm": 5, "13:00am": 5, "TOMORROW": 1,
        "noonx": 4, "now+1h": 4, "now+": 3, "now+hour": 3, "now+x": 3, "nowx": 3, "now+1hour30minutes": 9,
        "now+1.5hours": 4, "noon now+1day": 13, "uts5": 0, "2x50-01-02": 1, "1x:00": 1,
    }.items(),
)  # fmt: skip
def test_refused_moment(text, position):
    with pytest.raises(MomentError) as caught:
        parse_moment(text, NOW, UTC)
    assert str(caught.value) == f"Invalid time specification (pos={position}): {text}"


def test_elevenses_is_new():
    assert standard(parse_moment("elevenses", NOW, UTC)) == "2026-12-26T11:00:00"
    with pytest.raises(MomentError):
        parse_moment("elevenses", NOW, UTC, release=RELEASES["22.05"])


@seeded
@given(st.integers(10**6, 2**32), st.sampled_from(["UTC0", "JST-9", "<-0330>3:30"]))
def test_printed_moments_read_back_in_any_zone(moment, tz):
    zone = zone_from_tz(tz)
    assert parse_moment(times.moment_formatter(None, zone, NOW)(moment), NOW, zone) == moment
    assert times.moment_formatter("%s", zone, NOW)(moment) == str(moment)


@seeded
@given(st.lists(st.sampled_from([*"0129:/-+T \udcff", "now", "uts", "pm", "weeks", "9" * 12, "9999-12-31"])))
def test_any_moment_is_refused_or_printable(pieces):
    zone = zone_from_tz("JST-9")
    try:
        moment = parse_moment("".join(pieces), NOW, zone)
    except MomentError:
        return
    assert len(times.moment_formatter(None, zone, NOW)(moment)) == 19


@pytest.mark.parametrize(
    ("time_format", "shown"),
    {
        "standard": "2050-01-02T03:04:05", "junk": "2050-01-02T03:04:05", "%Y" * 20: "2050-01-02T03:04:05",
        "%Y %Z %z": "2050 UTC +0000", "%f|%%s|%": "%f|%s|%", "%10s|%-d|%e": "2524705445|2| 2",
        "\udcff%Y": "\udcff2050",
    }.items(),
)  # fmt: skip
def test_time_format(time_format, shown):
    assert times.moment_formatter(time_format, UTC, NOW)(LATER) == shown


def test_the_old_release_cuts_a_long_moment():
    assert (
        times.moment_formatter("%c %c", UTC, NOW, release=RELEASES["22.05"])(LATER)
        == "Sun Jan  2 03:04:05 2050 Sun Ja"
    )


def test_relative_format():
    relative = times.moment_formatter("relative", UTC, NOW)
    shown = [relative(NOW + days * 86400) for days in (-2, -1, 0, 1, 6, 7)]
    assert shown == ["23 Dec 12:30", "Ystday 12:30", "12:30:23", "Tomorr 12:30", "Thu 12:30", "1 Jan 2027"]


def test_date_line():
    assert times.format_date_line(LATER, ZoneInfo("Asia/Tokyo")) == "Sun Jan 02 12:04:05 2050"


def test_the_last_second_of_9999_prints_west_of_greenwich():
    zone = zone_from_tz("EST5")
    moment = parse_moment("9999-12-31T23:59:59", NOW, zone)
    assert times.moment_formatter(None, zone, NOW)(moment) == "9999-12-31T23:59:59"
