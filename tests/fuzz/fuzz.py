"""Coverage-guided fuzzing: pip install atheris; python -m tests.fuzz.fuzz TARGET -max_total_time=60

TARGET is one of TARGETS. It prints the first input for each place where the code broke, and goes on.
"""

import os
import shlex
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["fakeslurm"]):
    from fakeslurm.commands import MODELLED, find_command
    from fakeslurm.faults.notation import describe
    from fakeslurm.releases import RELEASES
    from fakeslurm.scenario import library
    from tests.fuzz import targets
    from tests.shell import ROOT

    for name in MODELLED:
        find_command(name)

STAGES = [targets.Stage(name) for name in RELEASES]


def command_line(data):
    """The release, the command, and its arguments between NULs."""
    if len(data) > 1:
        STAGES[data[0] % len(STAGES)].run(
            MODELLED[data[1] % len(MODELLED)], *os.fsdecode(data[2:]).split("\0")
        )


def script(data):
    STAGES[len(data) % len(STAGES)].run("sbatch", stdin=f"#!/bin/sh\n{os.fsdecode(data)}")


def lines_of_cases():
    for path in sorted(ROOT.glob("tests/conformance/cases/*.sh")):
        yield from path.read_text(errors="replace").splitlines()


def known_command_lines():
    for number, line in enumerate(lines_of_cases()):
        try:
            words = shlex.split(line)
        except ValueError:
            continue
        if start := next((i + 1 for i, word in enumerate(words) if word in MODELLED), None):
            args = "\0".join("2" if word.startswith("$") else word for word in words[start:])
            yield bytes([number % len(STAGES), MODELLED.index(words[start - 1])]) + args.encode()


def known_directives():
    return (line.encode() for line in lines_of_cases() if line.startswith(("#SBATCH", "#PBS", "#BSUB")))


def known_files(*patterns):
    return (path.read_bytes() for pattern in patterns for path in ROOT.glob(pattern))


TARGETS = {
    "syntax": (
        targets.syntax,
        lambda: (word for line in known_command_lines() for word in line.split(b"\0")),
    ),
    "command-line": (command_line, known_command_lines),
    "script": (script, known_directives),
    "scenario": (targets.scenario_file, lambda: known_files("scenarios/*.toml", "tests/scenario/*.toml")),
    "fault": (targets.fault_text, lambda: (describe(f).encode() for each in library() for f in each.faults)),
    "journal": (targets.journal_file, lambda: known_files("tests/audit/*.jsonl")),
}

if __name__ == "__main__":
    target, seeds = TARGETS[sys.argv[1]]
    crashes = targets.Crashes()

    def attempt(data):
        with crashes.noted(data):
            target(data)

    corpus = Path(tempfile.mkdtemp(prefix="fakeslurm-corpus-"))
    for number, seed in enumerate(dict.fromkeys(seeds())):
        (corpus / str(number)).write_bytes(seed)
    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={corpus}/", *sys.argv[2:]], attempt)
    atheris.Fuzz()
