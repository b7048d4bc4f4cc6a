"""The client's core on a simulated host, one call at a time."""

import re
from dataclasses import replace
from random import Random

from fakeslurm.client import effects
from fakeslurm.client.core import ClientCore
from fakeslurm.client.pacing import ClientSettings
from fakeslurm.journal.records import Called
from fakeslurm.model.clock import Clock
from fakeslurm.replay.login_node import HOME, USER, LoginNode
from fakeslurm.replay.simulation import EPOCH
from fakeslurm.replay.workloads import SleepingMachine, script
from fakeslurm.scenario import amend, build, from_definition, parse_fault

DAY = 86400


class Simulated:
    def __init__(self, *faults, settings=None, background=None, env=None, **cluster):
        definition = {"cluster": cluster, "background": background or {}}
        scenario = amend(from_definition(definition, "test"), faults=faults)
        self.clock = Clock(EPOCH)
        self.journal = []
        machine = SleepingMachine(self.clock)
        self.cluster, self.injector = build(scenario, self.clock, machine, self.journal.append)
        self.host = LoginNode(self.cluster, machine.files)
        self.core = ClientCore(settings or ClientSettings(), replace(USER, env=env or USER.env), Random(1))
        self.stand_ins = {}

    @property
    def elapsed(self):
        return self.clock.now - EPOCH

    def inject(self, fault):
        return self.injector.inject(parse_fault(fault))

    def stand_in(self, *words):
        """Decorates a generator that answers, in Slurm's place, the commands that have all these words."""
        return lambda answer: self.stand_ins.__setitem__(words, answer)

    def rewrite(self, *words, old, new):
        """Change what the commands that have all these words print."""

        @self.stand_in(*words)
        def answer(command):
            result = yield command
            return replace(result, stdout=re.sub(old, new, result.stdout, flags=re.MULTILINE))

    def _with_stand_ins(self, steps):
        answer = None
        while True:
            try:
                effect = steps.send(answer)
            except StopIteration as stop:
                return stop.value
            argv = set(getattr(effect, "argv", ()))
            found = next((each for words, each in self.stand_ins.items() if argv.issuperset(words)), None)
            answer = (yield from found(effect)) if found else (yield effect)

    def do(self, steps):
        """Run one of the core's generators to its end, and give its result or raise its error."""
        result = []

        def program():
            result.append((yield from self._with_stand_ins(steps)))

        self.host.spawn(program())
        assert self.host.run(lambda: EPOCH + 3 * DAY), "it hangs"
        if self.host.errors:
            raise self.host.errors.pop()
        return result[0]

    def command(self, *argv, stdin=""):
        def steps():
            return (yield effects.RunCommand(argv, 60, USER.env, stdin))

        return self.do(steps())

    def submit(self, runtime=10, exit_code=0, *options, **how):
        return self.do(self.core.submit(script(runtime, exit_code), options=options, cwd=HOME, **how))

    def wait(self, *jobs):
        outcomes = []
        for outcome in self.core.results(jobs):
            if outcome is None:
                self.do(self.core.advance())
            else:
                outcomes.append(outcome)
        return outcomes

    def calls(self, command=None):
        calls = (entry for entry in self.journal if isinstance(entry, Called))
        return [call for call in calls if command in (None, call.argv[0])]

    def true_states(self):
        return {job.label: str(job.state) for job in self.cluster.controller.jobs.values()}
