"""A scenario on a manual clock, with the test as its client."""

import tomllib

from fakeslurm.audit.findings import audit
from fakeslurm.journal.records import Baseline, Closed, Exited, Reported
from fakeslurm.model.clock import Clock
from fakeslurm.model.running.memory_machine import MemoryMachine
from fakeslurm.scenario import amend, build, from_definition, parse_fault
from tests.harness import START, Harness

OUTCOMES = [
    {"job_name": "long*", "runtime": "1h"},
    {"job_name": "fail*", "runtime": "10s", "exit_code": 3},
    {"runtime": "10s"},
]


class Stage(Harness):
    """A job takes 10 s; one named long* takes an hour, and one named fail* exits 3."""

    def __init__(self, *faults, toml="", simulated=False):
        self.clock = Clock(START)
        self.machine = MemoryMachine(self.clock)
        self.journal = []
        scenario = amend(
            from_definition({"outcomes": OUTCOMES, **tomllib.loads(toml)}, "stage"), faults=faults
        )
        self.cluster, self.injector = build(
            scenario, self.clock, self.machine, self.journal.append, simulated=simulated
        )

    def inject(self, fault):
        return self.injector.inject(parse_fault(fault))

    def try_to_submit(self, *options):
        return self.run("sbatch", "--parsable", *options, "--wrap", "true")

    def repeat(self, times, pause, *argv, **how):
        for _ in range(times):
            self.run(*argv, **how)
            self.advance(pause)

    def report(self, job, state=None, exit_code=None, signal=None, **more):
        self.journal.append(Reported(self.clock.now, job, 0, state, exit_code, signal, **more))

    def exit(self, status=0, *, timed_out=False):
        self.journal.append(Exited(self.clock.now, status, timed_out))
        self.advance(5)
        self.journal.append(Closed(self.clock.now))
        return self

    def with_baseline(self, jobs):
        if jobs is not None:
            self.journal.append(Baseline(self.clock.now, jobs))
        return self

    @property
    def result(self):
        return audit(self.journal)

    @property
    def found(self):
        return [(finding.kind, *finding.jobs) for finding in self.result.findings]

    def finding(self, kind):
        (finding,) = (finding for finding in self.result.findings if finding.kind == kind)
        return finding
