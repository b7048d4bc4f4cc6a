import json
import os
import typing
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fakeslurm.audit.findings import audit
from fakeslurm.audit.junit import render_junit
from fakeslurm.audit.report import render_report
from fakeslurm.audit.terms import check_definition
from fakeslurm.journal import file
from fakeslurm.journal.file import JournalError, JournalWriter, read_journal
from fakeslurm.journal.records import AnyRecord, Closed, Header
from tests.audit.stage import Stage

SAMPLE = Path(__file__).with_name("format-1.jsonl")
LINES = SAMPLE.read_bytes().splitlines(keepends=True)


def read(path, content=None):
    if content is not None:
        path.write_bytes(content)
    warnings = []
    return list(read_journal(path, warnings.append, check_definition)), warnings


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.jsonl"


def test_format_1_keeps_its_meaning():
    result = audit(read_journal(SAMPLE, pytest.fail))
    assert (result.scenario, result.verdict) == ("sample.toml", "fail")
    assert [(finding.kind, *finding.jobs) for finding in result.findings] == [
        ("unsupported", "2"),
        ("duplicate-submit", "1", "2"),
        ("client-failed",),
        ("leaked-job", "1"),
    ]
    assert {finding.reproduce for finding in result.findings} == {"fakeslurm replay sample.toml"}
    assert (result.load.calls, result.load.name_lookups, result.load.median_detection_delay) == (7, 2, 3)


def test_the_manual_has_every_field_and_none_of_the_samples_is_gone():
    manual = (Path(__file__).parents[2] / "docs/journal.md").read_text()
    entries = [json.loads(line) for line in LINES]
    assert set(entries[0]) <= set(Header.__struct_fields__)
    assert [key for key in Header.__struct_fields__ if f"`{key}`" not in manual] == []
    for kind in typing.get_args(AnyRecord):
        tag, fields = kind.__struct_config__.tag, kind.__struct_fields__
        assert {key for entry in entries if entry.get("type") == tag for key in entry} <= {"type", *fields}
        assert [key for key in (tag, *fields) if f"`{key}`" not in manual] == []


def test_what_is_written_is_on_disk_at_once_and_reads_back(path):
    stage = Stage("lost-reply")
    stage.try_to_submit("-J", "caf\udce9\n\u2028")
    stage.run("squeue", "--name", "\udcff")
    with JournalWriter(path) as write:
        for number, entry in enumerate(stage.exit().journal, 1):
            write(entry)
            assert path.read_bytes().count(b"\n") == number
    entries, warnings = read(path)
    assert (entries, warnings) == (stage.journal, [])


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_reported_when_the_run_is_over():
    write = JournalWriter("/dev/full")
    write(Closed(0))
    write(Closed(0))
    with pytest.raises(OSError, match="No space left"):
        write.close()


def test_a_crash_at_any_byte_loses_only_the_last_line(path):
    whole, _ = read(SAMPLE)
    for cut in range(len(LINES[5]) - 1):
        entries, (warning,) = read(path, b"".join(LINES[:5]) + LINES[5][:cut])
        assert entries == whole[:5]
        assert ("cut short in line 6" if cut else "stops before its cluster did") in warning


@pytest.mark.parametrize("rest", [b'{"type": "newer", "ti', b'{"name":"caf\xc3', b"\0" * 100])
def test_an_unfinished_last_line_is_not_looked_into(path, rest):
    entries, (warning,) = read(path, b"".join(LINES) + rest)
    assert (len(entries), "cut short" in warning) == (len(LINES), True)


def test_a_whole_last_line_is_judged_even_without_its_newline(path):
    with pytest.raises(JournalError, match="line 2"):
        read(path, LINES[0] + b"{}")


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + b"".join(LINES),
        b"".join(LINES).replace(b"\n", b"\r\n\r\n"),
        b"".join(LINES).rstrip(),
    ],
    ids=["byte-order mark", "CRLF and blank lines", "no last newline"],
)
def test_a_journal_that_went_through_an_editor_reads_the_same(path, content):
    assert read(path, content) == read(SAMPLE)


@pytest.mark.parametrize(
    "damage",
    [
        b'{"type":"changed","ti\n',
        b'{"type":"changed","time":"noon","job":"1","state":"RUNNING"}\n',
        b'{"type":"exploded","time":0}\n',
        b'{"type":"injected","time":0,"fault":1,"kind":"x","definition":{"after":"soon"}}\n',
        b'{"type":"purged","time":0,"job":"\xff"}\n',
        b'{"type":"closed","time":0,"x":' + b"[" * 100_000 + b"\n",
        b"[]\n",
        LINES[0],
    ],
    ids=lambda damage: ascii(damage[:30]),
)
@pytest.mark.parametrize("rest", [LINES[3:], []], ids=["middle", "end"])
def test_other_damage_is_an_error_with_the_line(path, damage, rest):
    with pytest.raises(JournalError, match=r"run\.jsonl, line 4: not a journal record"):
        read(path, b"".join([*LINES[:3], damage, *rest]))


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (LINES[:5] + LINES[6:], "line 6: no earlier line submits the job '1'"),
        (LINES + LINES[7:8], f"line {len(LINES) + 1}: this record follows the one that closed"),
    ],
    ids=["call", "after the end"],
)
def test_a_record_that_cannot_stand_where_it_does_is_an_error(path, lines, words):
    with pytest.raises(JournalError, match=words):
        read(path, b"".join(lines))


def test_a_baseline_may_follow_the_end(path):
    entries, warnings = read(path, b"".join([*LINES, b'{"type":"baseline","time":0,"jobs":2}\n']))
    assert (entries[-1].jobs, warnings) == (2, [])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "is empty"),
        (LINES[0][:50], "line 1: not a fakeslurm journal"),
        (b"".join(LINES[1:]), "line 1: not a fakeslurm journal"),
        (b'{"format": 2, "new": true}\n', "it has format 2, and this version of fakeslurm reads format 1"),
        (LINES[0].replace(b'"accounting":true', b'"accounting":[]'), "line 1: .*accounting"),
    ],
    ids=["empty", "cut header", "no header", "newer", "bad scenario"],
)
def test_what_is_no_journal_is_refused(path, content, words):
    with pytest.raises(JournalError, match=words):
        read(path, content)


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_LINE_BYTES", 100), ("MAX_FILE_BYTES", 1000), ("MAX_JOBS", 3)]
)
def test_limits(monkeypatch, limit, value):
    monkeypatch.setattr(file, limit, value)
    with pytest.raises(JournalError, match="at most"):
        read(SAMPLE)


ODD_VALUES = {
    float: [0.0, -1.0, 1e308, -1e308],
    int: [0, -1, 2**63],
    str: ["", "1", "3", "9_9", "\0", "COMPLETED"],
    list: [[], ["3"], ["sacct"], ["scontrol"]],
}


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.data())
def test_no_journal_of_well_formed_lines_breaks_the_audit(data):
    header, *records = (json.loads(line) for line in LINES)
    records = data.draw(st.lists(st.sampled_from(records).map(dict), min_size=10, max_size=40))
    for record in data.draw(st.lists(st.sampled_from(records), max_size=8)):
        key = data.draw(st.sampled_from(sorted(record.keys() - {"type", "tasks"})))
        record[key] = data.draw(st.sampled_from(ODD_VALUES.get(type(record[key]), [record[key]])))
    result = audit([msgspec.convert(header, Header), *msgspec.convert(records, list[AnyRecord])])
    assert result.verdict.encode() in render_report([result]).encode()
    assert b"<testcase" in render_junit([(result, [])])


@pytest.mark.parametrize(
    ("change", "words"),
    [({"time": 1894017600000}, "in milliseconds"), ({"definition": {"description": None}}, "description")],
)
def test_a_header_that_another_program_has_changed_is_refused_with_the_cause(path, change, words):
    header = json.dumps(json.loads(LINES[0]) | change).encode()
    with pytest.raises(JournalError, match=f"line 1: not a fakeslurm journal's header: .*{words}"):
        read(path, b"".join([header, b"\n", *LINES[1:]]))


def test_a_journal_may_tell_of_a_job_that_was_refused(path):
    stage = Stage("controller-restart:state=false,duration=1s")
    assert stage.try_to_submit("--mem=900G").status == 1
    stage.submit()
    stage.advance(5)
    journal = stage.exit().journal
    assert len(read(path, msgspec.json.Encoder().encode_lines(journal))[0]) == len(journal)
