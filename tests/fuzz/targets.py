"""What the fuzzers aim at. Each target returns, or raises because it has found a bug."""

import contextlib
import os
import re
import resource
import signal
import tempfile
import traceback
from datetime import UTC

import msgspec

from fakeslurm.audit.findings import audit
from fakeslurm.audit.report import render_report
from fakeslurm.audit.terms import check_definition
from fakeslurm.journal.file import JournalError, read_journal
from fakeslurm.scenario import ScenarioError, load_scenario, parse_fault, to_definition, to_toml
from fakeslurm.site.description import Gres, NodeConfig
from fakeslurm.syntax import (
    arrays,
    dependencies,
    durations,
    features,
    filenames,
    gres,
    hostlist,
    moments,
    signals,
    sizes,
    times,
    zones,
)
from tests.harness import START, Harness

MEMORY_CAP = 2 << 30
NODES = tuple(NodeConfig(f"node{n}", gres=(Gres("gpu", "a100", 2),), features=("ib",)) for n in range(1, 5))
READERS = ("sacct", "sacctmgr", "sinfo", "squeue")
# What a call has left in the cluster must not break the next one.
WITNESSES = (
    ("squeue", "-t", "all", "-o", "%all"),
    ("squeue", "--start"),
    ("squeue", "-s"),
    ("scontrol", "-d", "show", "job"),
    ("scontrol", "show", "node"),
    ("scontrol", "show", "partition"),
    ("sinfo", "-o", "%all"),
    ("sacct", "-P", "-o", "ALL"),
)


class Hang(BaseException):
    """Not an Exception, which the session would report as an internal error."""


@contextlib.contextmanager
def cpu_limit(seconds):
    def expire(*_):
        raise Hang

    previous = signal.signal(signal.SIGPROF, expire)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


class Crashes:
    """Prints the first input that breaks each place in the code."""

    def __init__(self):
        self.places = set()
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))

    @contextlib.contextmanager
    def noted(self, what):
        try:
            with cpu_limit(3):
                yield
        except (Exception, Hang):
            report = traceback.format_exc().strip()
            place = re.findall(r'File ".*/fakeslurm/(.*)', report)[-1:]
            error = report.splitlines()[-1]
            if (key := (*place, error.partition(":")[0])) not in self.places:
                self.places.add(key)
                print(f"CRASH {what!a:.600}", *place, f"{error!a:.200}", sep="\n    ", flush=True)


class Stage:
    """Job 1 has ended, 2 runs, 3 is held and 4 is a held array. A cluster that has changed is rebuilt."""

    def __init__(self, version):
        self.release_name = version
        self._harness = None

    def _build(self):
        harness = Harness(self.release_name, nodes=NODES)
        for options in (), ("-J", "long", "-n", "2"), ("-H", "-J", "minute"), ("-H", "--array", "1-3"):
            harness.submit(*options)
        return harness

    def run(self, *argv, **how):
        harness, self._harness = self._harness or self._build(), None
        harness.journal.clear()
        result = _run_soundly(harness, argv, **how)
        if argv[0] in READERS or (result.status and len(harness.journal) == 1):
            self._harness = harness if result.status is not None else None
        else:
            _run_soundly(harness, ("scontrol", "release", "3"))
            harness.advance(61)
            for witness in WITNESSES:
                _run_soundly(harness, witness)
            harness.advance(86400)
        msgspec.json.encode(harness.journal)
        return result


def _run_soundly(harness, argv, **how):
    result = harness.run(*argv, **how)
    assert "internal error" not in result.stderr, f"{argv[0]}: {result.stderr}"
    os.fsencode(result.stdout + result.stderr)
    return result


@contextlib.contextmanager
def _saved(data):
    with tempfile.NamedTemporaryFile() as file:
        file.write(data)
        file.flush()
        yield file.name


def scenario_file(data):
    with _saved(data) as path, contextlib.suppress(ScenarioError):
        scenario = load_scenario(path)
        msgspec.json.encode(to_definition(scenario))
        to_toml(scenario)


def fault_text(data):
    with contextlib.suppress(ScenarioError):
        msgspec.json.encode(parse_fault(os.fsdecode(data)).definition())


def journal_file(data):
    with _saved(data) as path, contextlib.suppress(JournalError):
        render_report([audit(read_journal(path, lambda _message: None, check_definition))])


def syntax(data):
    """A parser may refuse with ValueError; what only formats must take anything."""
    text = os.fsdecode(data).replace("\0", "")
    for parse in (
        lambda text: arrays.format_stepped(arrays.parse_array(text, 1001).indices),
        dependencies.parse_dependency,
        lambda text: durations.format_duration(durations.parse_seconds(text)),
        lambda text: features.parse_constraint(text, len),
        gres.parse_gres,
        lambda text: hostlist.fold(sorted(hostlist.expand(text)[:100], key=hostlist.sort_key)),
        lambda text: moments.parse_moment(text, START, UTC),
        signals.parse_signal,
        sizes.parse_megabytes,
        sizes.parse_count,
    ):
        with contextlib.suppress(ValueError):
            parse(text)
    filenames.expand_pattern(text, {"j": 1, "x": "name"})
    times.moment_formatter(text, zones.zone_from_tz(text), START)(START)
