"""One run of a client under one scenario of the library, as the default `check` makes it."""

import contextlib
import sys
import tempfile
import threading
from pathlib import Path

from fakeslurm.live.server.options import ServerOptions
from fakeslurm.live.under_test.check_runs import Check, ScenarioRun
from fakeslurm.scenario import load_scenario

CLIENTS = Path(__file__).parent / "clients"
TIMEOUT = 300
PACES = (1, 30, 120)
INTERPRETERS = {".sh": ["bash"], ".py": [sys.executable, "-IS"]}


def source(client, edits=()):
    text = (CLIENTS / client.file).read_text()
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert text.count(old) == 1, f"{client.file} has {old!r} {text.count(old)} times"
        text = text.replace(old, new)
    return text


def check(client, pace, scenario, edits=()):
    """The result, and the end of the client's output."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        program = Path(folder, client.file)
        program.write_text(source(client, edits))
        argv = [*INTERPRETERS[program.suffix], str(program), str(pace), client.style]
        checker = Check(argv, ServerOptions(clock="virtual"), TIMEOUT, (), threading.Event(), keep=False)
        run = ScenarioRun(load_scenario(scenario), [], Path(folder, "log"), Path(folder, "journal"))
        return checker.run(run, lambda _news: None), run.tail()


def errors(result):
    return [finding.kind for finding in result.findings if finding.severity == "error"]
