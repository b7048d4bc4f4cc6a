"""The report in headless Chromium: a script is appended to it, and what that returns is read back."""

import html
import json
import os
import re
import shutil

import pytest

from fakeslurm.audit.report import render_report
from tests.audit.stage import Stage
from tests.audit.test_report import HOSTILE, leak
from tests.shell import output

pytestmark = pytest.mark.browser

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1280,900",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
WATCH = "<script>const errors = []; onerror = (message) => errors.push(message);</script>"
PROBE = """<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((each) => each.textContent);
const type = (id, value) => Object.assign(byId(id), { value }).dispatchEvent(new Event("input"));
const mouse = (node, name, clientX) => node.dispatchEvent(new MouseEvent(name, { bubbles: true, clientX }));
let value = null;
try { value = (() => { SCRIPT })(); } catch (error) { errors.push(String(error)); }
document.body.replaceChildren(element("output", "", JSON.stringify({ value, errors })));
</script>"""


@pytest.fixture
def browse(tmp_path):
    def browse(results, script, *flags):
        page = render_report(results).replace("<body>", f"<body>{WATCH}") + PROBE.replace("SCRIPT", script)
        (tmp_path / "report.html").write_text(page, encoding="utf-8")
        chromium = shutil.which("chromium") or shutil.which("chromium-browser") or "google-chrome"
        profile = f"--user-data-dir={tmp_path / 'profile'}"
        dom = output(chromium, *FLAGS, *flags, profile, "--dump-dom", (tmp_path / "report.html").as_uri())
        answer = json.loads(html.unescape(re.search("<output>(.*)</output>", dom, re.DOTALL)[1]))
        assert answer["errors"] == []
        return answer["value"]

    return browse


@pytest.fixture(scope="module")
def misled():
    stage = Stage("accounting-lag:events=end,delay=1m", "accounting-outage:after=2s,duration=3s")
    stage.submit("-J", "fail")
    for _ in range(4):
        stage.run("squeue")
        stage.repeat(1, 4, "sacct")
    return stage.exit().result


def test_the_truth_stands_beside_what_was_told(browse, misled):
    script = """
        const rows = all(".lane .row").map((row) => [...row.querySelectorAll(".label, .bar")]);
        const left = (selector) => Math.round(all(selector)[0].getBoundingClientRect().left);
        return [
          rows.map((row) => row.map((each) => each.textContent)), texts(".lane .untrue"),
          left(".lane .window") < left(".lane .bad"), left(".lane .bad") < left(".lane .untrue"),
          all(".column").length,
        ];
    """
    assert browse([misled], script) == [
        [
            ["truth", "PENDING", "RUNNING", "FAILED (exit code 3)"],
            ["squeue", "RUNNING", "no row"],
            ["sacct", "RUNNING", "RUNNING"],
        ],
        ["RUNNING"],
        True,
        True,
        4,
    ]


def test_clicking_an_answer_opens_its_call(browse, misled):
    script = """
        const bar = all(".lane .untrue")[0], x = bar.getBoundingClientRect().left + 2;
        mouse(bar, "mousedown", x); mouse(bar, "mouseup", x);
        return texts("details[open] summary span");
    """
    assert browse([misled], script) == ["9", "12 s", "sacct", "exited 0; RUNNING: 1"]


def test_dragging_zooms_in_and_the_button_zooms_out(browse, misled):
    script = """
        const track = all(".track")[0], box = track.getBoundingClientRect(), ticks = [texts(".tick")];
        mouse(track, "mousedown", box.left + box.width / 2); mouse(track, "mouseup", box.right + 99);
        ticks.push(texts(".tick"));
        byId("zoom-out").click();
        return [...ticks, texts(".tick")];
    """
    whole, half, again = browse([misled], script)
    assert (whole[0], half[0], again) == ("0 s", "12 s", whole)


def test_the_page_opens_on_the_failing_scenario_and_names_stay_text(browse):
    stage = Stage()
    stage.submit("-J", "patient")
    stage.repeat(2, 15, "sacct")
    passing = stage.exit().result
    assert passing.verdict == "pass"
    script = """
        const first = texts(".job span");
        all("table a")[0].click();
        return [first, texts(".job span"), all("img").length];
    """
    assert browse([passing, leak(HOSTILE)], script) == [[HOSTILE.replace("\udce9", "\\xe9")], ["patient"], 0]


def test_thousands_of_jobs_are_paged_and_searched(browse):
    stage = Stage()
    for name in "abcde":
        stage.submit("--hold", "--array=0-999", "-J", name)
    stage.output("squeue")
    script = """
        const seen = [all("*").length < 3000, byId("job-pager").firstChild.data];
        all("#job-pager button")[1].click();
        seen.push(texts(".job b")[0]);
        type("job-filter", "5_999");
        return [...seen, texts(".job")];
    """
    assert browse([stage.exit().result], script) == [True, "1 to 50 of 5,000 jobs", "1_50", ["5_999e"]]


@pytest.mark.parametrize("dark", [False, True])
def test_text_is_legible_in_light_and_dark(browse, misled, dark):
    script = """
        const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
          .reduce((sum, part, index) => sum + [0.2126, 0.7152, 0.0722][index] * (part / 255) ** 2.2, 0.05);
        const behind = (node) => getComputedStyle(node).backgroundColor.startsWith("rgba")
          ? behind(node.parentNode) : getComputedStyle(node).backgroundColor;
        const contrasts = all("p, li, a, dt, .badge, .bar, .label, summary span").map((node) => {
          const pair = [getComputedStyle(node).color, behind(node)].map(luminance);
          return Math.max(...pair) / Math.min(...pair);
        });
        return [luminance(behind(document.body)), Math.min(...contrasts)];
    """
    page, contrast = browse([misled], script, f"--blink-settings=preferredColorScheme={int(not dark)}")
    assert (page < 0.5) == dark
    assert contrast >= 4.5
