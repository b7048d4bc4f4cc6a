import re
import shlex
from importlib.metadata import version

import click
import pytest
from click.testing import CliRunner

from fakeslurm.cli import main
from tests.shell import ROOT

# The pages on which a reader of each command's --help would look.
PAGES = {
    "run": ["clusters"],
    "start": ["clusters"],
    "stop": ["clusters"],
    "status": ["clusters"],
    "inject": ["clusters"],
    "heal": ["clusters"],
    "advance": ["clusters"],
    "end": ["clusters"],
    "scenarios": ["scenarios"],
    "site": ["sites"],
    "check": ["checking", "clusters"],
    "claim": ["checking"],
    "audit": ["checking"],
    "replay": ["replay"],
    "explore": ["explore", "replay", "clusters"],
    "bench": ["benchmarks"],
}


def invoke(*args, **how):
    return CliRunner().invoke(main, args, prog_name="fakeslurm", **how)


def command_paths(command=main, path=()):
    yield path
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from command_paths(command.get_command(context, name), (*path, name))


def test_every_help_has_an_example_of_its_own_command():
    for path in command_paths():
        examples = invoke(*path, "--help").stdout.partition("Example")[2]
        assert shlex.join(["fakeslurm", *path]) in examples


def test_the_manual_names_every_command_and_option():
    for path in filter(None, command_paths()):
        manual = "".join((ROOT / f"docs/{page}.md").read_text() for page in PAGES[path[0]])
        assert re.search(rf"(`|fakeslurm ){' '.join(path)}\b", manual), path
        listed = re.findall(r"^  (?:(-\w), )?(--[\w-]+)", invoke(*path, "--help").stdout, re.MULTILINE)
        options = {option for spellings in listed for option in spellings} - {""}
        assert "--help" in options
        assert options - set(re.findall(r"(?<![\w-])--?[\w-]+", manual)) <= {"-h", "--help"}, path


def test_version():
    assert invoke("--version").stdout == f"fakeslurm {version('fakeslurm')}\n"


def test_a_misspelt_command_gets_the_near_match():
    result = invoke("senarios")
    assert result.exit_code == 2
    assert "Did you mean 'scenarios'?" in result.stderr


@pytest.mark.parametrize(
    ("words", "completion"),
    [
        ("fakeslurm sce", "plain,scenarios"),
        ("fakeslurm run -s many-u", "plain,many-users"),
        ("fakeslurm inject lost", "plain,lost-reply"),
    ],
)
def test_shell_completion(words, completion):
    env = {"_FAKESLURM_COMPLETE": "bash_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    assert invoke(env=env).stdout.strip() == completion


def test_a_printed_scenario_can_be_used_as_a_file(work):
    listing = dict(line.split(maxsplit=1) for line in invoke("scenarios").stdout.splitlines())
    text = invoke("scenarios", "lost-reply").stdout
    assert listing["lost-reply"] in text
    (work / "mine.toml").write_text(text)
    assert invoke("replay", "mine.toml").exit_code == 0
    assert "lost-reply" in invoke("scenarios", "lost-repy").stderr
