"""The examples of the README and the manual do what they show.

On each page, in one empty folder: a block after `<!-- file: NAME -->` is saved under that name, `toml`
blocks load as scenarios, `console` blocks run in one Bash, and `python` blocks run on a cluster.
In what a `console` block shows as output, `...` matches anything.
"""

import os
import re
import runpy
import shlex
import sys
from pathlib import Path

import pytest

from fakeslurm.commands import COMMANDS
from fakeslurm.scenario import load_scenario
from tests.shell import FAKESLURM, ROOT, output, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n+)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
SEPARATOR = "--- next command ---"


def blocks(page, language):
    return [text for name, tag, text in BLOCK.findall(page.read_text()) if tag == language and not name]


def pages_with(language):
    return pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, language)], ids=lambda p: p.name)


@pytest.fixture
def reader(page, work, monkeypatch):
    """A folder with the page's files, and a PATH with fakeslurm and no real Slurm."""
    for name, _, text in BLOCK.findall(page.read_text()):
        if name:
            (work / name).parent.mkdir(parents=True, exist_ok=True)
            (work / name).write_text(text)
            (work / name).chmod(0o755)
    (guard := work / ".guard").mkdir()
    for command in COMMANDS:
        (guard / command).symlink_to(ROOT / "tests/conformance/not-provided")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{guard}:{os.environ['PATH']}")
    monkeypatch.setenv("COLUMNS", "110")


def matches(shown, actual):
    def trimmed(text):
        return "\n".join(line.rstrip() for line in text.strip("\n").splitlines())

    return re.fullmatch(".*".join(map(re.escape, trimmed(shown).split("..."))), trimmed(actual), re.DOTALL)


@pages_with("console")
@pytest.mark.usefixtures("reader")
def test_console_examples(page):
    _, *parts = COMMAND.split("".join(blocks(page, "console")))
    commands, shown = parts[::2], parts[1::2]
    script = "trap '[ -z \"$FAKESLURM_CLUSTER\" ] || fakeslurm stop &>/dev/null' EXIT\nexec 2>&1\n"
    script += "".join(f"{command}\nlast=$?; echo '{SEPARATOR}'; (exit $last)\n" for command in commands)
    actual = run("bash", "-c", script).stdout.split(f"{SEPARATOR}\n")
    for command, expected, got in zip(commands, shown, actual[:-1], strict=True):
        assert matches(expected, got), f"$ {command}\n{got}\nbut the page shows:\n{expected}"


@pages_with("python")
@pytest.mark.usefixtures("reader")
def test_python_examples(page, work):
    texts = blocks(page, "python")
    for number, text in enumerate(texts):
        has_tests = "def test_" in text
        (work / f"{'test' if has_tests else 'example'}_{number}.py").write_text(text)
        if not has_tests:
            output(*FAKESLURM, "run", "--", sys.executable, f"example_{number}.py")
    if any("def test_" in text for text in texts):
        (work / "pytest.ini").touch()
        output(sys.executable, "-m", "pytest", "-q")


@pages_with("toml")
def test_scenario_examples_load(page, work):
    for text in blocks(page, "toml"):
        (work / "example.toml").write_text(text)
        assert load_scenario("example.toml").name == "example.toml"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_the_page(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
    assert page.name == "README.md" or f"(docs/{page.name})" in (ROOT / "README.md").read_text()


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_to_headings_find_them(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", page.read_text()):
        text = BLOCK.sub("", (page.parent / name if name else page).read_text())
        headings = re.findall(r"^#+ (.*)", text.lower(), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_the_page_of_commands_is_current():
    generator = runpy.run_path(ROOT / "docs/generate_commands.py")
    assert generator["PAGE"].read_text() == generator["render"](), "run: python docs/generate_commands.py"


@pytest.mark.parametrize("page", [ROOT / "docs/recipes.md"])
@pytest.mark.usefixtures("reader")
class TestRecipes:
    """Their shell lines, but for the one that installs."""

    def lines(self, name, before):
        found = re.findall(rf"^ *{before} (.*)", Path(name).read_text(), re.MULTILINE)
        return [line for line in found if not line.startswith("pip ")]

    def test_github_actions(self, work):
        env = {**os.environ, "GITHUB_PATH": "path", "GITHUB_ENV": "env"}
        *steps, always = self.lines(".github/workflows/test.yml", "- run:")
        try:
            for step in steps:
                output("bash", "-ec", step, env=env)
                env["PATH"] = ":".join([*(work / "path").read_text().splitlines(), os.environ["PATH"]])
                env.update(line.split("=", 1) for line in (work / "env").read_text().splitlines())
        finally:
            output("bash", "-ec", always, env=env)
        assert (work / "slurm-1.out").read_text() == "it works\n"
        assert not Path(env["FAKESLURM_CLUSTER"]).exists()

    def test_gitlab_ci(self, work):
        output("bash", "-ec", "\n".join(self.lines(".gitlab-ci.yml", "-")))
        assert "stepd-noise" in (work / "slurm.xml").read_text()

    def test_tox(self, work):
        [command] = self.lines("tox.ini", "commands =")
        output(*shlex.split(command))
        assert (work / "slurm-1.out").read_text() == "it works\n"
