"""An output option replaces only a file of its own kind."""

import os
import subprocess
from pathlib import Path

import pytest

from fakeslurm.cli.searching import save_scenario
from tests.shell import FAKESLURM, PATIENCE, ROOT, fakeslurm, run

pytestmark = pytest.mark.usefixtures("work")

JOURNAL = ROOT / "tests/journal/format-1.jsonl"
SCRIPT = b"#!/bin/sh\nsqueue\n"
POLL = "bench poll --clients 1 --jobs 1 --strategy fixed --interval 10s --plot"
USERS = "bench users --users 2 --jobs 2 --plot"

# The beginnings of files as the first release wrote them.
OLD_REPORT = b"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>fakeslurm report</title>
"""
OLD_JUNIT = b"""<?xml version='1.0' encoding='utf-8'?>
<testsuites name="fakeslurm check" tests="1" failures="0" errors="0" skipped="0" time="0.052">
"""
OF_OTHERS = [
    SCRIPT,
    b'{"format":1,"time":3,"value":"a measurement"}\n',
    b"<!doctype html>\n<title>My report</title>\n",
    b'<?xml version="1.0"?><testsuites name="pytest tests"></testsuites>',
    b"\n",
]


@pytest.mark.parametrize(
    "line",
    [
        "run --journal mine.png -- touch ran",
        "run --report mine.png -- touch ran",
        "check -s healthy --report mine.png -- touch ran",
        "check -s healthy --junit mine.png -- touch ran",
        "replay healthy --journal mine.png",
        "replay healthy --report mine.png",
        "audit journal --report mine.png",
        f"{POLL} mine.png",
        f"{USERS} mine.png",
    ],
)
@pytest.mark.parametrize("through_a_link", [False, True])
def test_a_users_file_stops_the_command_before_it_runs(work, invoke, line, through_a_link):
    if "--plot" in line:
        pytest.importorskip("matplotlib")
    (work / "journal").symlink_to(JOURNAL)
    if through_a_link:
        (work / "mine.png").symlink_to("target")
    for content in OF_OTHERS:
        (work / "mine.png").write_bytes(content)
        result = invoke(*line.split())
        assert (result.exit_code, result.stdout) == (2, "")
        assert "would overwrite mine.png, which is not a" in result.stderr
        assert (work / "mine.png").read_bytes() == content
    assert not (work / "ran").exists()


@pytest.mark.parametrize(
    ("option", "content"),
    [("--report", JOURNAL.read_bytes()), ("--journal", OLD_REPORT)],
    ids=["report", "journal"],
)
def test_one_kind_of_result_does_not_replace_another(work, invoke, option, content):
    (work / "result").write_bytes(content)
    assert invoke("replay", "healthy", option, "result").exit_code == 2
    assert (work / "result").read_bytes() == content


def test_empty_files_and_earlier_results_are_replaced(work):
    files = {"healthy.jsonl": b"", "healthy.log": b"", "report": OLD_REPORT, "junit": OLD_JUNIT}
    for name, content in files.items():
        (work / name).write_bytes(content)
    for word in "first", "second":
        options = "-s healthy --keep . --report report --junit junit"
        result = fakeslurm("check", *options.split(), "--", "sh", "-c", f"squeue -h; echo {word}")
        assert result.returncode == 0, result.stderr
        assert (work / "healthy.log").read_text() == f"{word}\n"
    assert all((work / name).read_bytes() != content for name, content in files.items())


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf\r\n"])
def test_a_journal_is_replaced_even_if_it_was_cut_short_or_saved_again(work, invoke, start):
    (work / "journal").write_bytes(start + JOURNAL.read_bytes()[:100])
    assert invoke("replay", "healthy", "--journal", "journal").exit_code == 0
    assert invoke("audit", "journal").exit_code == 0


@pytest.mark.parametrize(
    ("files", "refused"),
    [
        ({"lost-reply.log": SCRIPT}, "lost-reply.log"),
        ({"lost-reply.jsonl": SCRIPT}, "lost-reply.jsonl"),
        ({"lost-reply.log": SCRIPT, "lost-reply.jsonl": JOURNAL.read_bytes()}, "lost-reply.log"),
    ],
)
def test_keep_spares_a_users_files(work, invoke, files, refused):
    for name, content in files.items():
        (work / name).write_bytes(content)
    result = invoke("check", "-s", "healthy", "-s", "lost-reply", "--keep", ".", "--", "touch", "ran")
    assert result.exit_code == 2
    assert f"would overwrite {refused}" in result.stderr
    assert {path.name: path.read_bytes() for path in work.iterdir()} == files


@pytest.mark.parametrize(("last_line", "status"), [(b'{"type":"closed","time":1}\n', 2), (b"", 0)])
def test_a_log_that_changed_long_after_its_run_had_closed_is_the_users(work, last_line, status):
    header = b'{"format":1,"time":1,"scenario":"healthy","definition":{},"rerun":["fakeslurm","check"]}\n'
    (work / "healthy.jsonl").write_bytes(header + last_line)
    os.utime(work / "healthy.jsonl", (1, 1))
    (work / "healthy.log").write_text("precious")
    assert fakeslurm("check", "-s", "healthy", "--keep", ".", "--", "squeue").returncode == status
    assert ((work / "healthy.log").read_text() == "precious") == bool(status)


def test_a_report_may_not_take_the_name_of_a_kept_file(invoke):
    result = invoke("check", "-s", "healthy", "--keep", ".", "--report", "healthy.log", "--", "true")
    assert result.exit_code == 2
    assert "the report would overwrite the log" in result.stderr


@pytest.mark.parametrize("options", ["run --report", "check -s healthy -s lost-reply --keep . --junit"])
def test_what_the_client_has_written_in_the_meantime_is_spared(work, options):
    name = "result" if "run" in options else "lost-reply.log"
    result = fakeslurm(*options.split(), "result", "--", "sh", "-c", f"echo precious >{name}")
    assert result.returncode == 2
    assert (work / name).read_text() == "precious\n"


@pytest.mark.parametrize(("option", "mark"), [("--journal", '"closed"'), ("--report", "</html>")])
@pytest.mark.parametrize("where", ["/dev/stdout >>log", "/dev/fd/3 3>>log"])
def test_a_stream_is_written_to_and_its_file_is_not_emptied(work, option, mark, where):
    (work / "log").write_text("precious\n")
    assert run("sh", "-c", f'"$@" replay healthy {option} {where}', "sh", *FAKESLURM).returncode == 0
    assert (work / "log").read_text().startswith("precious\n")
    assert mark in (work / "log").read_text()


def test_a_fifo_and_a_device_are_written_to(invoke):
    os.mkfifo("fifo")
    with subprocess.Popen(["cat", "fifo"], stdout=subprocess.PIPE) as reader:
        assert invoke("replay", "healthy", "--journal", "fifo", "--report", os.devnull).exit_code == 0
        assert b'"closed"' in reader.communicate(timeout=PATIENCE)[0]


def test_a_link_stays_a_link_and_a_mistake_creates_nothing(work, invoke):
    (work / "link").symlink_to("target")
    assert invoke("replay", "helthy", "--report", "link").exit_code == 2
    assert not (work / "target").exists()
    for _ in range(2):
        assert invoke("replay", "healthy", "--report", "link").exit_code == 0
    assert (work / "link").is_symlink()
    assert "fakeslurm report" in (work / "target").read_text()


@pytest.mark.parametrize("name", ["plot.png", "plot.svg"])
def test_a_plot_replaces_ours_of_any_release_and_no_other_picture(invoke, name):
    figures = pytest.importorskip("matplotlib.figure")
    figures.Figure(figsize=(9, 5.5)).savefig(name)
    theirs = Path(name).read_bytes()
    assert invoke(*POLL.split(), name).exit_code == 2
    assert Path(name).read_bytes() == theirs

    unmarked = figures.Figure(figsize=(9, 5.5))
    unmarked.suptitle("What polling costs, and what it buys (simulated time)")
    unmarked.savefig(name, dpi=110)
    for _ in range(2):
        assert invoke(*POLL.split(), name).exit_code == 0


def test_explore_saves_past_whatever_has_its_name(work):
    (work / "found.toml").write_text("# edited\n")
    (work / "found-2.toml").symlink_to("elsewhere")
    (work / "found-3.toml").mkdir()
    os.mkfifo("found-4.toml")
    assert (
        save_scenario("seed = 1\n", "found") == save_scenario("seed = 1\n", "found") == Path("found-5.toml")
    )
    assert (work / "found.toml").read_text() == "# edited\n"
    assert not (work / "elsewhere").exists()
