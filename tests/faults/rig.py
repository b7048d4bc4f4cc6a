"""The harness, built from a scenario and with its injector at hand."""

from fakeslurm.journal.records import Fired
from fakeslurm.model.clock import Clock
from fakeslurm.model.running.memory_machine import MemoryMachine
from fakeslurm.scenario import amend, build, from_definition, parse_fault
from tests.harness import OUTCOMES, START, Harness

SCRIPTED = [{"job_name": o.job_name, "runtime": o.runtime, "exit_code": o.exit_code} for o in OUTCOMES]


class Rig(Harness):
    def __init__(self, *faults, version=None, speed=None, seed=None, scenario=None, **tables):
        scenario = scenario or from_definition({"outcomes": SCRIPTED, **tables}, "rig")
        scenario = amend(scenario, faults=faults, slurm_version=version, speed=speed, seed=seed)
        self.clock = Clock(START, scenario.cluster.speed)
        self.machine = MemoryMachine(self.clock)
        self.journal = []
        self.cluster, self.injector = build(scenario, self.clock, self.machine, self.journal.append)

    def inject(self, fault):
        fault_id = self.injector.inject(parse_fault(fault))
        self.clock.advance(0)
        return fault_id

    def heal(self, which=None):
        self.injector.heal(which)
        self.clock.advance(0)

    def finish(self, *argv, **how):
        """Run a command to its end. Gives its result, and the seconds that it took."""
        began, result = self.clock.now, self.run(*argv, **how)
        while result.status is None:
            assert self.clock.next_due() < began + 86400, "the command hangs"
            self.clock.run_until(self.clock.next_due())
        return result, round(self.clock.now - began, 3)

    def queue(self, columns="%i %T"):
        return self.output("squeue", "-h", "-S", "i", "-o", columns).splitlines()

    def accounted(self, job="1", *options, fields="state"):
        return self.output("sacct", "-nP", "-j", job, "-o", fields, *(options or ["-X"])).splitlines()

    def truth(self, job=1):
        return self.cluster.controller.jobs[job].state

    def log(self, job=1):
        return self.machine.files.get(f"/home/work/slurm-{job}.out")

    def firings(self):
        return [record for record in self.journal if isinstance(record, Fired)]
