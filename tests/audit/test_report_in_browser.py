"""The report in headless Chromium, used as a person would. One browser serves all the tests."""

import shutil

import pytest
from click.testing import CliRunner

from fakeslurm.audit.report import calls, render_report
from fakeslurm.cli import main
from tests.audit.stage import Stage
from tests.audit.test_report import HOSTILE, leak
from tests.shell import PATIENCE

pytestmark = pytest.mark.browser

DAY = 86400
# On the screen, with nothing over it.
IS_SEEN = """(node) => {
  const box = node.getClientRects()[0];
  const top = document.elementFromPoint(box.left + Math.min(box.width / 2, 5), box.top + box.height / 2);
  return Boolean(top) && (node.contains(top) || top.contains(node) && top.matches(".track"));
}"""


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program).new_context(offline=True)


@pytest.fixture(scope="module")
def naive(tmp_path_factory):
    """The report on the naive client under the whole library."""
    path = tmp_path_factory.mktemp("naive") / "report.html"
    assert CliRunner().invoke(main, ["replay", "--client", "naive", "--report", str(path)]).exit_code == 1
    return path


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report's file, or a report of these results."""
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.set_default_timeout(1000 * PATIENCE)

    def show(report, address="", width=1280):
        if isinstance(report, list):
            (tmp_path / "report.html").write_bytes(render_report(report).encode(errors="backslashreplace"))
            report = tmp_path / "report.html"
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(report.as_uri() + address)
        return page

    yield show
    page.close()
    assert errors == []


@pytest.fixture(scope="module")
def misled():
    stage = Stage("accounting-lag:events=end,delay=1m", "accounting-outage:after=2s,duration=3s")
    stage.submit("-J", "fail")
    for _ in range(4):
        stage.run("squeue")
        stage.repeat(1, 4, "sacct")
    return stage.exit().result


@pytest.fixture(scope="module")
def days():
    """A job waits for three days, polled every ten minutes, and then fails after ten seconds."""
    stage = Stage()
    stage.submit("-J", "fail", "--begin=now+3days")
    stage.repeat(3 * 144, 600, "squeue")
    stage.repeat(4, 4, "squeue")
    return stage.exit().result


def texts(page, selector):
    return page.locator(f"{selector} >> visible=true").all_text_contents()


def is_seen(page, selector):
    return page.locator(f"{selector} >> visible=true").first.evaluate(IS_SEEN)


def box(page, selector):
    return page.locator(selector).first.bounding_box()


def row(label):
    return f".lane .row:has(.label:text-is('{label}'))"


def search(page, words):
    page.get_by_label("Filter calls").fill(words)
    return [int(number) for number in texts(page, "#call-list .number")]


def focused(page):
    return page.evaluate("document.activeElement.ariaLabel")


def go_back(page):
    page.evaluate("new Promise((done) => { addEventListener('popstate', done); history.back(); })")


# What failed, and why.


@pytest.mark.parametrize("width", [1280, 900, 380])
def test_the_first_screen_has_the_verdicts_and_their_causes(show, naive, width):
    page = show(naive, width=width)
    assert "scenarios fail, for" in " ".join(texts(page, "h1")[0].split())
    assert texts(page, "tbody h2")[0].startswith("The client probably")
    assert all(is_seen(page, each) for each in ("h1", "tbody h2", "td a", "td .fail", "td .kind"))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_every_failing_scenario_is_named_on_the_first_screen(show, naive):
    page = show(naive)
    named = page.locator("#overview > p a")
    assert named.all_text_contents() == texts(page, "tbody.error td a")
    assert named.last.evaluate(IS_SEEN)


def test_scenarios_stand_under_their_cause(show, naive):
    page = show(naive)
    assert "munge-down" in texts(page, "tbody:has(a:text-is('controller-down')) a")
    assert "stale-id" not in texts(page, "tbody:has(a:text-is('controller-down')) a")


@pytest.mark.parametrize("width", [1100, 900, 730])
def test_no_cell_breaks_inside_a_number(show, naive, width):
    lines = """(cells) => cells.filter((cell) => cell.textContent.trim()).map((cell) => {
      const range = new Range();
      range.selectNodeContents(cell);
      return new Set([...range.getClientRects()].map((line) => line.top)).size;
    })"""
    assert set(show(naive, width=width).locator("td.number >> visible=true").evaluate_all(lines)) == {1}


def test_a_scenarios_findings_and_its_fix_are_together_on_one_screen(show, naive):
    page = show(naive)
    page.locator("td").get_by_text("accounting-lag", exact=True).click()
    assert texts(page, "h1 span") == ["accounting-lag"]
    assert {"wrong-outcome", "stale-outcome", "poll-storm"} < set(texts(page, ".finding summary b"))
    assert all(each.evaluate(IS_SEEN) for each in page.locator(".finding summary >> visible=true").all())
    assert is_seen(page, ".why p:has-text('Fix: A job can leave squeue')")
    assert is_seen(page, "code:has-text('fakeslurm replay accounting-lag')")


# It does not mislead.


def test_the_truth_stands_beside_what_was_told(show, misled):
    page = show([misled])
    assert [texts(page, f"{row(label)} .state") for label in ("truth", "squeue", "sacct")] == [
        ["RUNNING", "FAILED (exit code 3)"],
        ["RUNNING", "no row"],
        ["RUNNING", "RUNNING: untrue"],
    ]
    assert box(page, ".lane .window")["x"] < box(page, ".lane .bad")["x"] < box(page, ".lane .untrue")["x"]


def test_the_calls_in_trouble_include_stale_answers_and_say_what_was_untrue(show, misled):
    page = show([misled])
    page.get_by_label("Only failed, untrue or struck").check()
    assert texts(page, "#call-list .number") == ["5", "9"]
    page.locator("#call-9 summary").click()
    assert "said RUNNING for 1, which was FAILED" in texts(page, "#call-9 dd")


def test_a_search_finds_every_job_of_a_call(show):
    stage = Stage()
    for _ in range(30):
        stage.submit("--hold")
    stage.submit("--hold", "--array=0-99")
    stage.run("squeue", "-r")
    stage.run("sacct", "-j", ",".join(map(str, range(1, 26))))
    page = show([stage.exit().result])
    found = {words: search(page, words) for words in ("job 24", "job 28", "31_77", "job 99", "sacct")}
    assert found == {
        "job 24": [24, 32, 33],
        "job 28": [28, 32],
        "31_77": [31, 32],
        "job 99": [],
        "sacct": [33],
    }
    assert texts(page, "#call-33 .outcome") == ["exited 0; PENDING: 1-25"]


def test_red_calls_are_counted_above_them(show, naive):
    page = show(naive, "#scenario=submit-limit&repeats=1")
    figures = dict(zip(texts(page, ".load dt"), texts(page, ".load dd"), strict=True))
    assert "Failed calls" not in figures
    assert int(figures["Refused calls"].split()[0]) == page.locator("#call-list .failing").count() > 0


def test_a_report_that_came_too_early_is_not_drawn_as_an_untrue_state(show):
    stage = Stage()
    stage.submit()
    stage.repeat(1, 2, "squeue")
    stage.report("1", "RUNNING")
    page = show([stage.exit().result])
    assert texts(page, ".claim") == ["RUNNING: too early, the job had not ended"]
    assert page.locator(".lane .untrue").count() == 0


def test_an_answer_is_a_bar_only_for_as_long_as_it_was_repeated(show):
    stage = Stage()
    stage.submit("-J", "long")
    stage.run("sacct")
    stage.repeat(2, 150, "squeue")
    page = show([stage.exit().result], "#linear=1")
    once, twice = (box(page, f"{row(command)} .bar")["width"] for command in ("sacct", "squeue"))
    assert once <= 6
    assert twice / (box(page, ".track .exit")["x"] - box(page, ".track")["x"]) == pytest.approx(
        150 / 300, abs=0.01
    )
    assert "once, at 0 s" in page.locator(f"{row('sacct')} .bar").get_attribute("title")


def test_calls_that_are_left_out_are_owned_up_to_and_still_count_in_the_rate(show, days, monkeypatch):
    monkeypatch.setattr(calls, "MAX_CALLS", 20)
    page = show([days], "#call=100")
    assert texts(page, "#call-note")[0].startswith(
        "Call 100 is not in this report. This report holds 20 of the 437"
    )
    titles = page.locator(".column").evaluate_all("(columns) => columns.map((each) => each.title)")
    assert sum(int(title.rpartition(" ")[2]) for title in titles) == 437


@pytest.mark.parametrize("width", [1280, 380])
def test_the_last_answer_has_room_for_its_name(show, width):
    stage = Stage("accounting-lag:events=end")
    stage.submit()
    stage.advance(20)
    stage.run("sacct")
    name = show([stage.result], width=width).locator(".alarming")
    assert name.evaluate("(node) => node.scrollWidth <= node.clientWidth")


# Finding one's way.


def test_a_findings_calls_and_jobs_are_links(show, naive):
    page = show(naive, "#scenario=accounting-lag")
    link = page.locator(".finding li a:has-text('call') >> visible=true").first
    number = link.text_content().split()[1]
    link.click()
    assert texts(page, "#call-list [open] .number") == [number]
    assert is_seen(page, "#call-list [open] summary")
    page.get_by_role("link", name="job 2", exact=True).first.click()
    assert texts(page, ".job b") == ["2"]
    assert is_seen(page, ".job b")


def test_a_call_is_found_by_its_number_though_it_is_a_repeat(show, days):
    page = show([days])
    assert [search(page, words) for words in ("call 250", "#250", "250", "call 1")] == [[250]] * 3 + [[1]]


def test_clicking_an_answer_opens_its_call(show, misled):
    page = show([misled], "#calls=sbatch")
    page.locator(".lane .untrue").click()
    assert texts(page, "#call-list [open] :is(.number, .when, .line)") == ["9", "12 s", "sacct"]


def test_filters_do_not_carry_over_to_the_next_scenario(show, naive):
    page = show(naive, "#scenario=accounting-lag&from=1&to=2")
    page.get_by_label("Filter jobs").fill("nothing")
    page.get_by_label("Only failed, untrue or struck").check()
    assert search(page, "nothing") == texts(page, ".job b") == []
    page.get_by_label("Scenario", exact=True).select_option("lost-reply (fail)")
    assert page.url.endswith("#scenario=lost-reply")
    assert page.locator("input").evaluate_all("(all) => all.some((each) => each.checked)") is False
    assert [each.input_value() for each in page.get_by_role("searchbox").all()] == ["", ""]
    assert (texts(page, ".job b")[0], texts(page, "#call-list .number")[0]) == ("1", "1")


def test_the_address_holds_the_view_through_back_and_reloading(show, naive):
    def view():
        shown = [texts(page, each) for each in ("h1", ".job", ".tick", "#call-list summary")]
        return shown, [each.input_value() for each in page.locator("select, [type=search]").all()]

    page = show(naive)
    page.locator("td").get_by_text("accounting-lag", exact=True).click()
    page.get_by_role("button", name="Zoom in").click()
    page.get_by_label("Filter jobs").fill("3")
    search(page, "sacct")
    before = view()
    page.get_by_label("Scenario", exact=True).select_option("stale-id (fail)")
    assert view() != before
    go_back(page)
    assert view() == before
    page.reload()
    assert view() == before
    go_back(page)
    go_back(page)
    assert (texts(page, ".lane"), page.locator("#overview").is_visible()) == ([], True)


def test_back_returns_to_the_place_that_a_link_was_followed_from(show, naive):
    page = show(naive)
    page.locator("td a").last.click()
    assert page.evaluate("scrollY") == 0
    go_back(page)
    assert page.wait_for_function(IS_SEEN, arg=page.locator("td a").last.element_handle())


@pytest.mark.parametrize(
    "address", ["#from=x&to=1e999&jobPage=-4&callPage=1e9&call=no&at=constructor", "#from=1e9&to=2e9", "#%"]
)
def test_a_mangled_address_still_shows_the_run(show, misled, address):
    assert texts(show([misled], address), ".job b") == ["1"]


@pytest.mark.parametrize("width", [1280, 380])
def test_the_legend_and_the_zoom_buttons_stay_in_reach(show, width):
    stage = Stage()
    stage.submit("--hold", "--array=1-50")
    stage.run("squeue")
    page = show([stage.exit().result], width=width)
    page.locator(".lane").nth(40).scroll_into_view_if_needed()
    assert not is_seen(page, ".lane")
    assert all(is_seen(page, each) for each in (".legend span", "text='Whole run'", ".tick", "nav a"))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_dragging_zooms_in_and_the_button_zooms_out(show, misled):
    page = show([misled], "#at=timeline")
    track, whole = box(page, ".lane .track"), texts(page, ".tick")
    page.mouse.move(track["x"] + track["width"] / 2, track["y"] + 5)
    page.mouse.down()
    page.mouse.move(track["x"] + track["width"] + 9, track["y"] + 5)
    page.mouse.up()
    assert (whole[0], texts(page, ".tick")[0]) == ("0 s", "12 s")
    page.get_by_label("Only in the zoomed stretch").check()
    assert texts(page, "#call-list .number") == ["8", "9"]
    page.get_by_role("button", name="Whole run").click()
    assert texts(page, ".tick") == whole


def test_the_keyboard_reaches_the_chart_and_steers_it(show, misled):
    page = show([misled])
    whole = texts(page, ".tick")
    page.get_by_role("button", name="Whole run").focus()
    page.keyboard.press("Tab")
    assert focused(page).startswith("Calls from 0 s")
    for key in [*["ArrowDown"] * 5, "ArrowRight"]:
        page.keyboard.press(key)
    answer = "Job 1: sacct said RUNNING once, at 12 s, in call 9. That was untrue"
    assert [focused(page)] == texts(page, "#readout") == [answer]
    seen = []
    for key in "+", "Shift+ArrowRight", "0":
        page.keyboard.press(key)
        seen.append(texts(page, ".tick"))
    assert whole != seen[0] != seen[1] != seen[2] == whole
    assert focused(page) == answer
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.parentNode.id") == "call-9"


# Long and large runs.


def test_ten_seconds_are_readable_beside_three_days(show, days):
    page = show([days])
    assert box(page, f"{row('truth')} .running")["width"] > 200
    assert texts(page, ".wait") == ["⋯ 3 days ⋯"]
    assert "3 d 10 s" in texts(page, ".tick")
    page.get_by_label("Draw long waits to scale").check()
    assert texts(page, ".tick")[:3] == ["0 s", "12 h", "1 d"]


def test_days_of_polling_take_a_few_rows(show, days):
    page = show([days])
    assert texts(page, "#call-list .times") == ["", "432×", "3×", ""]  # noqa: RUF001
    page.get_by_label("List every repeat").check()
    page.locator("#call-pager").get_by_text("Last").click()
    assert texts(page, "#call-pager span") == ["401 to 437 of 437 calls"]


def test_thousands_of_jobs_are_paged_and_searched(show):
    stage = Stage()
    for name in "abcde":
        stage.submit("--hold", "--array=0-999", "-J", name)
    stage.output("squeue")
    page = show([stage.exit().result])
    assert page.locator("*").count() < 3000
    assert texts(page, "#job-pager span") == ["1 to 50 of 5,000 jobs"]
    page.locator("#job-pager").get_by_text("Next").click()
    assert texts(page, ".job b")[0] == "1_50"
    page.get_by_label("Filter jobs").fill("5_999")
    assert texts(page, ".job") == ["5_999e"]


def test_an_answer_that_keeps_changing_draws_no_more_than_fits(show):
    stage = Stage("squeue-gap:probability=0.5,duration=forever")
    stage.submit("-J", "long")
    stage.repeat(3000, 1, "squeue")
    result = stage.exit().result
    assert len(result.history.jobs["1"].answers) > 1000
    assert 100 < show([result], width=380).locator(".lane .bar").count() < 300


# Text.


def test_names_stay_text(show):
    page = show([leak("plain"), leak(HOSTILE)], "#scenario=stage~2")
    assert texts(page, ".job span") == [HOSTILE.replace("\udce9", "\\xe9")]
    assert page.locator("img").count() == 0


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_is_legible_in_light_and_dark(show, misled, scheme):
    script = """() => {
      const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
        .reduce((sum, part, index) => sum + [0.2126, 0.7152, 0.0722][index] * (part / 255) ** 2.2, 0.05);
      const behind = (node) => getComputedStyle(node).backgroundColor.startsWith("rgba")
        ? behind(node.parentNode) : getComputedStyle(node).backgroundColor;
      const nodes = document.querySelectorAll("p, li, a, dt, td, span, .badge, .bar, .state, .label");
      const contrasts = [...nodes].map((node) => {
        const pair = [getComputedStyle(node).color, behind(node)].map(luminance);
        return Math.max(...pair) / Math.min(...pair);
      });
      return [luminance(behind(document.body)), Math.min(...contrasts)];
    }"""
    page = show([misled, leak("plain")], "#scenario=stage")
    page.emulate_media(color_scheme=scheme)
    background, contrast = page.evaluate(script)
    assert (background < 0.5) == (scheme == "dark")
    assert contrast >= 4.5
