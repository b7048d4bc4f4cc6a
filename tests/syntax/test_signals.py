import platform
import signal

import pytest

from fakeslurm.releases import RELEASES
from fakeslurm.syntax.signals import describe_signal, parse_signal


def test_names_and_numbers():
    assert [parse_signal(text) for text in ("SIGhup", " TERM ", "10 ", "65", "PIPE")] == [1, 15, 10, 65, 13]


def test_a_name_means_that_signal_where_the_numbers_are_not_linuxs(monkeypatch):
    monkeypatch.setattr(signal, "SIGUSR1", 30)  # as on macOS
    assert parse_signal("USR1") == 30
    assert describe_signal(30) == "User defined signal 1"


@pytest.mark.parametrize("text", ["SEGV", "WINCH", "0", "65536", "10x", "USR1x", "SIG10", "", "\u017fTOP"])
def test_refused(text):
    with pytest.raises(ValueError, match="unknown signal"):
        parse_signal(text)


def test_the_old_release_knows_sigpipe_only_by_number():
    assert parse_signal("13", release=RELEASES["22.05"]) == 13
    with pytest.raises(ValueError, match="unknown signal"):
        parse_signal("PIPE", release=RELEASES["22.05"])


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="compares with glibc")
def test_descriptions_are_glibcs():
    for number in signal.valid_signals():
        assert describe_signal(number) == signal.strsignal(number)
