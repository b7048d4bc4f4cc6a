"""The page as a file. test_report_in_browser.py has what its script makes of it."""

import json
import re
from html.parser import HTMLParser
from itertools import accumulate
from xml.etree import ElementTree

import pytest

from fakeslurm.audit.junit import render_junit
from fakeslurm.audit.report import calls, render_report, timeline
from fakeslurm.audit.report.links import Links
from tests.audit.stage import Stage

HOSTILE = "</script><img src=x onerror=alert(1)><!-- ]]> & \" ' \x1b[2J \x01 {{ 7*7 }} caf\udce9"


class Page(HTMLParser):
    def __init__(self, *results):
        super().__init__()
        self.tags, self.text, self.timelines = [], "", []
        self.source = render_report(results)
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.tags and self.tags[-1][1].get("type") == "application/json" and data.strip():
            self.timelines.append(json.loads(data))
        self.text += data


def leak(name):
    stage = Stage()
    stage.submit("--hold", "-J", name)
    stage.run("squeue", "--name", name)
    return stage.exit().result


def test_a_jobs_name_adds_no_markup():
    page = Page(leak(HOSTILE))
    assert page.tags == Page(leak("plain")).tags
    assert "job 1 (</script><img src=x onerror=alert(1)>" in page.text
    assert page.timelines[0]["jobs"][0]["name"].startswith("</script><img")


def test_it_refers_to_nothing_outside_itself():
    page = Page(leak("plain"))
    links = {
        value for _, attributes in page.tags for key, value in attributes.items() if key in ("src", "href")
    }
    assert links == {"#scenario=stage&jobs=1", "#scenario=stage&call=2"}
    assert "//" not in page.source.replace("// ", "")


def test_without_a_script_it_has_the_verdicts_and_then_each_run_with_failures_first():
    noisy = Stage()
    noisy.repeat(60, 0, "squeue")
    page = Page(noisy.exit().result, leak("plain"))
    assert "1 of 2 scenarios fails" in " ".join(page.text.split())
    runs = [attributes for _, attributes in page.tags if attributes.get("class") == "run"]
    assert [(run["data-address"], "hidden" in run) for run in runs] == [
        ("#scenario=stage~2", False),
        ("#scenario=stage", False),
    ]


def test_a_report_of_no_runs_says_so():
    assert "No scenario has a verdict" in Page().text


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("call 2 `sacct job 1` showed job 1_2 as FAILED", {"call 2": "call=2", "job 1_2": "jobs=1_2"}),
        ("as jobs 1_1, 1_2 and 1_5: 3 calls", {"jobs 1_1, 1_2 and 1_5": "jobs=1_1+1_2+1_5"}),
        ("jobs 1_1, 1_2 and 1,200 more", {"jobs 1_1, 1_2 and 1,200 more": "jobs=1_1-9"}),
        ("Job 1 and job 77, which is not one", {"Job 1": "jobs=1"}),
    ],
)
def test_the_jobs_and_calls_in_a_text_become_links(text, links):
    stage = Stage()
    stage.submit("--hold", "--array=1-9")
    result = stage.exit().result
    pieces = [*Links("x", result.history).within(text, result.findings[0])]
    assert "".join(piece for piece, _ in pieces) == text
    assert {piece: address.removeprefix("#scenario=x&") for piece, address in pieces if address} == links


def test_a_lane_has_the_truth_and_each_change_in_what_was_told():
    stage = Stage("accounting-lag:events=end,delay=8s")
    stage.submit()
    for _ in range(6):
        stage.output("squeue")
        stage.repeat(1, 4, "sacct")
    (lane,) = Page(stage.result).timelines[0]["jobs"]
    assert [change[:2] for change in lane["truth"]] == [[0, "PENDING"], [0, "RUNNING"], [10, "COMPLETED"]]
    assert [answer[:5] for answer in lane["told"]] == [
        ["squeue", 0, 8, "RUNNING", True],
        ["sacct", 0, 8, "RUNNING", True],
        ["squeue", 12, 12, None, True],
        ["sacct", 12, 16, "RUNNING", False],
        ["sacct", 20, 20, "COMPLETED", True],
    ]


def test_fault_windows():
    stage = Stage(
        "accounting-outage:after=5s,duration=3s", "squeue-gap:skip=1,times=2", "slow-command:after=1h"
    )
    stage.advance(1)
    stage.submit()
    stage.repeat(6, 2, "squeue")
    healed = stage.inject("port-exhaustion:after=1s,duration=forever")
    stage.advance(4)
    stage.injector.heal(healed)
    faults = Page(stage.exit().result).timelines[0]["faults"]
    assert [fault["window"] for fault in faults] == [[6, 9], [3, 5], None, [14, 17]]


@pytest.mark.parametrize("limit", ["MAX_CALLS", "MAX_TEXT"])
def test_past_its_limits_it_keeps_what_matters(monkeypatch, limit):
    stage = Stage("accounting-outage")
    for name in "a", "b", "c", "d", "long":
        stage.submit("-J", name)
    stage.advance(20)
    stage.run("sacct")
    stage.repeat(10, 1, "sinfo")
    result = stage.exit().result
    needed = sum(len(str(form)) for form in Page(result).timelines[0]["forms"][:6])
    monkeypatch.setattr(timeline, "MAX_LANES", 2)
    monkeypatch.setattr(calls, limit, {"MAX_CALLS": 6, "MAX_TEXT": needed}[limit])
    (data,) = Page(result).timelines
    assert ([job["id"] for job in data["jobs"]], data["jobCount"]) == (["5", "1"], 5)
    assert ([*accumulate(data["calls"][::4])], data["callCount"]) == ([*range(1, 7)], 16)
    assert sum(count for _, _, count in data["leftOut"]["counts"]) == 10


def test_a_repeated_call_takes_only_a_few_bytes():
    def size(rounds):
        stage = Stage()
        stage.submit("--hold", "--array=1-20")
        stage.repeat(rounds, 30, "squeue", "-r", "--states=PENDING,RUNNING")
        return len(render_report([stage.result]))

    assert size(220) - size(20) < 200 * 15


def test_a_command_line_that_is_cut_says_so():
    stage = Stage()
    stage.run("scancel", *map(str, range(1, 61)))
    (form,) = Page(stage.result).timelines[0]["forms"]
    assert (form["line"][-9:], form["details"]["asked about"]) == ("38 39 ...", "1-60")


def test_no_call_goes_wrong_under_the_words_that_none_failed():
    stage = Stage("slow-command:commands=sinfo,delay=1m")
    stage.run("squeue", "-j", "9")
    stage.run("sinfo").runner.abandon()
    text = Page(stage.exit().result).text
    assert ["Failed calls" in text, "Refused calls1" in text, "Killed calls1" in text] == [False, True, True]


def test_junit_has_a_case_for_each_verdict_and_keeps_text_as_text():
    passing, idle = Stage(), Stage("lost-reply")
    passing.repeat(60, 0, "squeue")
    cases = [(leak(HOSTILE), [HOSTILE, "\0\uffff"]), (passing.exit().result, ["unasked"]), (idle.result, [])]
    (suite,) = ElementTree.fromstring(render_junit(cases))
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["3", "1", "1"]
    assert [[part.tag for part in case] for case in suite] == [
        ["failure", "system-out"],
        ["system-out"],
        ["skipped"],
    ]
    failure, output = suite[0]
    assert failure.get("type") == "leaked-job"
    assert "job 1 (</script><img src=x onerror=alert(1)><!-- ]]> &" in failure.text
    assert output.text.endswith("\\x1b[2J \\x01 {{ 7*7 }} caf\\udce9\n\\x00\\uffff")
    assert suite[1][0].text.startswith("warning poll-storm")


def test_junit_has_only_the_attributes_that_the_xunit_schema_of_jenkins_allows():
    totals = {"name", "tests", "failures", "errors", "time"}
    allowed = {
        "testsuites": totals,
        "testsuite": totals | {"skipped"},
        "testcase": {"name", "classname", "time"},
        "failure": {"type", "message"},
        "skipped": {"message"},
        "system-out": set(),
    }
    root = ElementTree.fromstring(render_junit([(leak("job"), ["said"]), (Stage("lost-reply").result, [])]))
    assert {element.tag: set(element.attrib) for element in root.iter()} == allowed
    assert all(re.fullmatch(r"[0-9]+\.[0-9]{3}", element.get("time", "0.000")) for element in root.iter())
