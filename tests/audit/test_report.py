"""The page as a file. test_report_in_browser.py has what its script makes of it."""

import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

from fakeslurm.audit import report
from fakeslurm.audit.junit import render_junit
from fakeslurm.audit.report import render_report
from tests.audit.stage import Stage

HOSTILE = "</script><img src=x onerror=alert(1)><!-- ]]> & \" ' \x1b[2J \x01 {{ 7*7 }} caf\udce9"


class Page(HTMLParser):
    def __init__(self, *results):
        super().__init__()
        self.tags, self.text = [], ""
        self.source = render_report(results)
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.tags and self.tags[-1][1].get("id") == "data" and data.strip():
            self.timelines = json.loads(data)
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
    assert links == {"#timeline", "#calls"}
    assert "//" not in page.source.replace("// ", "")


def test_findings_come_first_and_errors_before_warnings():
    noisy = Stage()
    noisy.repeat(60, 0, "squeue")
    text = Page(noisy.result, leak("plain")).text
    assert (
        text.index("leaked-job")
        < text.index("poll-storm")
        < text.index("Scenarios")
        < text.rindex("Timeline")
    )


def test_a_lane_has_the_truth_and_each_change_in_what_was_told():
    stage = Stage("accounting-lag:events=end,delay=8s")
    stage.submit()
    for _ in range(6):
        stage.output("squeue")
        stage.repeat(1, 4, "sacct")
    (lane,) = Page(stage.result).timelines[0]["jobs"]
    assert [change[:2] for change in lane["truth"]] == [[0, "PENDING"], [0, "RUNNING"], [10, "COMPLETED"]]
    assert [answer[:4] for answer in lane["told"]] == [
        ["squeue", 0, "RUNNING", True],
        ["sacct", 0, "RUNNING", True],
        ["squeue", 12, None, True],
        ["sacct", 12, "RUNNING", False],
        ["sacct", 20, "COMPLETED", True],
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


def test_past_its_limits_it_keeps_what_matters(monkeypatch):
    monkeypatch.setattr(report, "MAX_LANES", 2)
    monkeypatch.setattr(report, "MAX_CALLS", 6)
    stage = Stage("accounting-outage")
    stage.repeat(10, 1, "sinfo")
    for name in "a", "b", "c", "d", "long":
        stage.submit("-J", name)
    stage.advance(20)
    stage.run("sacct")
    (timeline,) = Page(stage.exit().result).timelines
    assert ([job["id"] for job in timeline["jobs"]], timeline["jobCount"]) == (["5", "1"], 5)
    assert ([call["id"] for call in timeline["calls"]], timeline["callCount"]) == ([*range(11, 17)], 16)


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
