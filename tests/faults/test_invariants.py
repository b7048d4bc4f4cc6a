"""Whatever is submitted, cancelled, injected and healed, in whatever order, the cluster stays sound."""

import math
from collections import Counter

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from fakeslurm.faults import KINDS_WITHOUT_REST, why_futile
from fakeslurm.journal.records import Changed
from fakeslurm.releases import RELEASES
from fakeslurm.scenario import parse_fault
from fakeslurm.vocabulary.states import TRANSITIONS, State
from tests.faults.rig import Rig

DELAYS = ["delay=0s", "delay=7s", "delay=5m", "delay=forever"]
EVICTIONS = [*DELAYS, "at=5s", "requeue=true", "requeue=false"]
OWN_KEYS = {
    "accounting-lag": [*DELAYS, "events=end,stale_reads=2", "stale_reads=1", "events=submit+start"],
    "accounting-outage": ["mode=hung", "mode=empty", "mode=database"],
    "port-exhaustion": ["ports=1"],
    "controller-outage": [*DELAYS, "mode=timeout", "mode=timeout,delay=forever", "mode=auth"],
    "lost-reply": [*DELAYS, "commands=scancel", "effect=false"],
    "slow-command": DELAYS,
    "squeue-gap": [],
    "submit-noise": ["cluster_suffix=true"],
    "stepd-noise": ["when=failure"],
    "job-crash": ["at=5s", "per=node"],
    "node-failure": EVICTIONS,
    "preemption": EVICTIONS,
    "prolog-failure": EVICTIONS,
    "out-of-memory": ["at=5s", "kill=false"],
    "slow-completing": DELAYS,
    "odd-state": [*DELAYS, "state=RD", "state=NEW"],
    "stale-id": DELAYS,
    "late-output": DELAYS,
    "late-files": DELAYS,
    "queue-wait": DELAYS,
    "maintenance": DELAYS,
    "never-starts": [*DELAYS, "state=DEADLINE"],
    "suspension": [*DELAYS, "at=5s"],
    "job-exit": ["at=5s"],
    "time-limit": ["at=5s"],
    "admin-cancel": ["at=5s"],
    "client-interrupt": [],
    "controller-restart": ["state=false"],
    "controller-load": ["rpcs=1"],
    "rate-limit": ["bucket=1"],
    "submit-refusal": ["reason=unsaved", "reason=table-full,delay=0"],
    "config-error": [],
    "hidden-accounts": [],
}
TRIGGERS = ["times=1", "times=3", "skip=1", "probability=0.5", "after=5s,duration=1m", "duration=20s"]
SHAPES = [(), ("-N", "4"), ("-n", "6"), ("--mem", "5G"), ("-a", "0-3%2"), ("-t", "1"), ("--no-requeue",)]


@st.composite
def faults(draw):
    kind = draw(st.sampled_from(sorted(KINDS_WITHOUT_REST)))
    keys = [draw(st.sampled_from(["", *choices])) for choices in (OWN_KEYS[kind], TRIGGERS)]
    if kind == "controller-restart" and "duration" not in keys[1]:  # it takes no other triggers
        keys.pop()
    if "min_calls" in KINDS_WITHOUT_REST[kind].__struct_fields__ and "stale_reads" not in keys[0]:
        keys.append(draw(st.sampled_from(["", "min_calls=2"])))
    fault = f"{kind}:{','.join(filter(None, keys))}"
    return kind if why_futile(parse_fault(fault)) else fault


class FaultyCluster(RuleBasedStateMachine):
    rig = None

    @initialize(
        first=st.lists(faults(), max_size=3),
        version=st.sampled_from(list(RELEASES)),
        extern=st.booleans(),
    )
    def start(self, first, version, extern):
        self.rig = Rig(*first, version=version, cluster={"min_job_age": "forever", "extern_step": extern})
        self.rig.clock.patience = math.inf
        self.calls = []

    def call(self, *argv):
        self.calls.append(self.rig.run(*argv))

    @rule(name=st.sampled_from(["quick", "minute", "fail", "long"]), shape=st.sampled_from(SHAPES))
    def submit(self, name, shape):
        self.call("sbatch", "-J", name, *shape, "--wrap", "true")

    @precondition(lambda self: self.rig.cluster.controller.jobs)
    @rule(data=st.data(), verb=st.sampled_from(["scancel", "scancel", "requeue", "suspend", "hold"]))
    def cancel_or_disturb(self, data, verb):
        job = data.draw(st.sampled_from([job.label for job in self.rig.cluster.controller.jobs.values()]))
        self.call(*(["scancel"] if verb == "scancel" else ["scontrol", verb]), job)

    @rule(command=st.sampled_from(["sacct", "squeue", "sinfo"]))
    def look(self, command):
        self.call(command)

    @rule(seconds=st.sampled_from([1, 6, 30, 130]))
    def advance(self, seconds):
        self.rig.advance(seconds)

    @rule(fault=faults())
    def inject(self, fault):
        self.rig.inject(fault)

    @precondition(lambda self: self.rig.injector.active())
    @rule(data=st.data())
    def heal(self, data):
        self.rig.heal(data.draw(st.sampled_from(self.rig.injector.active())).id)

    @invariant()
    def only_legal_transitions(self):
        states = {}
        for change in self.rig.journal:
            if isinstance(change, Changed):
                assert change.state in TRANSITIONS[states.get(change.job, State.PENDING)]
                states[change.job] = State(change.state)

    @invariant()
    def no_node_is_overcommitted(self):
        cpus, memory = Counter(), Counter()
        for job in self.rig.cluster.controller.jobs.values():
            for share in () if job.finished else job.allocation:
                cpus[share.node] += 0 if job.state is State.SUSPENDED else share.cpus
                memory[share.node] += share.memory
        for node in self.rig.cluster.inventory.nodes.values():
            assert node.used_cpus == cpus[node] <= node.config.cpus
            assert node.used_memory == memory[node] <= node.config.memory

    def teardown(self):
        if not (rig := self.rig):
            return
        rig.heal()
        self.accounting_is_the_truth()
        assert [call.stderr for call in self.calls if call.status in (None, 70)] == []
        assert not any(node.down or node.drained for node in rig.cluster.inventory.nodes.values())
        assert not any(job.false_state or job.completing for job in rig.cluster.controller.jobs.values())
        rig.advance(10**6)
        self.accounting_is_the_truth()
        self.only_legal_transitions()
        self.no_node_is_overcommitted()

    def accounting_is_the_truth(self):
        for job in self.rig.cluster.controller.jobs.values():
            attempt = self.rig.cluster.accounting.attempts[job.id][-1]
            row = attempt.row
            assert (row.state, row.restarts, row.end_time) == (job.state, job.restarts, job.end_time)
            assert {step.id for step in attempt.steps.values() if step.end_time is None} == {
                step.id for step in job.steps
            }


TestFaultyCluster = FaultyCluster.TestCase
TestFaultyCluster.settings = settings(
    max_examples=60,
    stateful_step_count=30,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
