import os
import shlex
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fakeslurm.syntax.getopt import Argument, GetoptError, Option, Parser
from tests.syntax.properties import seeded

TIME = Option("time", "t", Argument.REQUIRED)
OPTIONS = [
    TIME,
    Option("time-min", None, Argument.REQUIRED),
    Option("test-only"),
    Option("hold", "H"),
    Option("exclusive", None, Argument.OPTIONAL),
    Option("exclude", "x", Argument.REQUIRED),
    Option("no-kill", "k", Argument.OPTIONAL),
    Option(None, "v"),
]
SUFFIX = {Argument.NONE: "", Argument.REQUIRED: ":", Argument.OPTIONAL: "::"}
WORDS = ["job.sh", "", "-", "--", "-H", "-vH", "-t", "-t5", "-Hvt", "-k", "-koff", "-Z", "-HZ", "-x=1", "-é"]
LONG = ["time", "tim", "time-", "t", "te", "hold", "h", "exclu", "exclus", "no", "nope", "-time", ""]

needs_getopt = pytest.mark.skipif(
    not shutil.which("getopt") or subprocess.run(["getopt", "-T"], capture_output=True).returncode != 4,
    reason="needs util-linux's getopt",
)
words = st.sampled_from(WORDS) | st.builds(
    "--{}{}".format, st.sampled_from(LONG), st.sampled_from(["", "", "=", "=a=b"])
)


def by_getopt(argv, permute):
    """The first error, or else the options and operands."""
    letters = "".join(o.short + SUFFIX[o.argument] for o in OPTIONS if o.short)
    names = ",".join(o.long + SUFFIX[o.argument] for o in OPTIONS if o.long)
    result = subprocess.run(
        ["getopt", "-n", "x", "-o", letters if permute else f"+{letters}", "-l", names, "--", *argv],
        env={"PATH": os.environ["PATH"]},
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
    )
    if result.stderr:
        return result.stderr.splitlines()[0].removeprefix("x: ")
    found, output = [], iter(shlex.split(result.stdout))
    for word in iter(output.__next__, "--"):
        [option] = [o for o in OPTIONS if word in (f"--{o.long}", f"-{o.short}")]
        found.append((option, "" if option.argument is Argument.NONE else next(output)))
    return found + [(None, operand) for operand in output]


def by_parser(argv, permute):
    try:
        return [(option, value or "") for option, value in Parser(OPTIONS).scan(argv, permute=permute)]
    except GetoptError as error:
        return str(error)


@needs_getopt
@settings(seeded, max_examples=300)
@given(st.lists(words, max_size=4), st.booleans())
def test_agrees_with_glibc(argv, permute):
    assert by_parser(argv, permute) == by_getopt(argv, permute)


def test_an_absent_optional_value_differs_from_an_empty_one():
    scanned = Parser(OPTIONS).scan(["--exclusive=", "--exclusive", "job.sh"], permute=False)
    assert [value for _, value in scanned] == ["", None, "job.sh"]


def test_options_come_before_a_later_error():
    scanned = Parser(OPTIONS).scan(["-t", "soon", "--nope"], permute=True)
    assert next(scanned) == (TIME, "soon")
    with pytest.raises(GetoptError, match="unrecognized option '--nope'"):
        next(scanned)


def test_a_prefix_of_aliases_is_not_ambiguous():
    job, jobs = Option("job", "j", Argument.REQUIRED), Option("jobs", "j", Argument.REQUIRED)
    assert list(Parser([job, jobs]).scan(["--jo=1"], permute=True)) == [(job, "1")]
