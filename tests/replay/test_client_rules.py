"""Each of the reference client's rules is broken in turn, and a scenario must notice.

docs/client-rules.md names the same scenario for each rule.
"""

import dataclasses
import math
import re
from pathlib import Path

import pytest

from fakeslurm.client import calls, core, diagnosis, environment, evidence, refusals, submission, tracker
from fakeslurm.client.calls import SlurmCommands
from fakeslurm.client.core import ClientCore
from fakeslurm.client.effects import Sleep
from fakeslurm.client.evidence import FinalState, TrackedJob, TrackedTask
from fakeslurm.client.pacing import Backoff
from fakeslurm.client.submission import Submitter
from fakeslurm.client.tracker import Tracker
from fakeslurm.replay import reference
from fakeslurm.replay.login_node import USER, LoginNode
from fakeslurm.replay.simulation import SimulatedClient, replay
from fakeslurm.scenario import load_scenario

ROOT = Path(__file__).parents[2]
RULES = {}


def breaks(scenario, finding):
    def register(mutation):
        RULES[mutation.__name__] = (mutation, scenario, finding)
        return mutation

    return register


def wrap(patch, owner, name, wrapper):
    """`wrapper` gets the original function, then the arguments."""
    original = getattr(owner, name)
    patch.setattr(owner, name, lambda *args, **keys: wrapper(original, *args, **keys))


def giving(value):
    def steps(*_args, **_keys):
        yield Sleep(0)
        return value

    return steps


@breaks("purged-and-late", "wrong-outcome")
def any_row_is_final(patch):
    patch.setattr(TrackedTask, "_is_last_word", lambda task, row, *_: True)


@breaks("no-witness", "wrong-outcome")
def a_failed_query_is_an_empty_answer(patch):
    patch.setattr(refusals, "is_listing", lambda reply: True)


@breaks("squeue-gap", "wrong-outcome")
def absence_is_success(patch):
    wrap(
        patch,
        TrackedTask,
        "verdict",
        lambda f, task, *a: f(task, *a) if task.listed else FinalState("COMPLETED", 0),
    )


@breaks("odd-state", "wrong-outcome")
def the_list_of_live_states_is_closed(patch):
    patch.setattr(evidence, "is_final", lambda state: state not in ("PENDING", "RUNNING", "COMPLETING"))
    patch.setattr(evidence, "USAGE_WAIT", 0)  # or waiting for sacct's figures outlasts the odd state


@breaks("node-failure-requeue", "wrong-outcome")
def accounting_beats_a_live_row(patch):
    def verdict(original, task, *args):
        final = task.recorded and evidence.is_final(task.recorded.state)
        return FinalState.of(task.recorded) if final else original(task, *args)

    patch.setattr(TrackedTask, "needs_accounting", lambda task, now: True)
    patch.setattr(evidence, "_is_earlier_attempt", lambda row, seen: False)
    wrap(patch, TrackedTask, "verdict", verdict)


@breaks("gap-and-requeue", "wrong-outcome")
def preempted_is_final(patch):
    patch.setattr(TrackedTask, "_is_last_word", lambda task, row, *_: evidence.is_final(row.state))


@breaks("gap-and-old-id", "wrong-outcome")
def rows_are_matched_by_id_alone(patch):
    patch.setattr(TrackedJob, "_is_this_job", lambda job, row: True)


@breaks("no-accounting", "client-timeout")
def only_accounting_settles_a_job(patch):
    wrap(patch, TrackedTask, "verdict", lambda f, task, *a: f(task, *a) if task.recorded else None)


@breaks("purged-and-late", "wrong-outcome")
def only_the_controller_settles_a_job(patch):
    patch.setattr(SlurmCommands, "sacct", giving([]))


@breaks("purged-and-late", "wrong-outcome")
def it_gives_up_on_accounting_at_once(patch):
    wrap(patch, evidence, "Patience", lambda f, seconds, now: f(0, now))


@breaks("no-witness", "wrong-outcome")
def cannot_know_is_failed(patch):
    patch.setattr(evidence, "UNKNOWN", "FAILED")


@breaks("lost-reply", "duplicate-submit")
def it_retries_without_looking(patch):
    patch.setattr(Submitter, "search", giving(None))
    patch.setattr(Tracker, "_cancel_surplus_copies", giving(None))


@breaks("lost-request", "client-failed")
def it_never_submits_again(patch):
    patch.setattr(Submitter, "_reason_to_give_up", giving("no job was found"))


@breaks("lost-and-forgotten", "duplicate-submit")
def it_lets_a_job_run_that_could_be_forgotten(patch):
    patch.setattr(Submitter, "_forgets_quickly", lambda submitter: False)


def miss_the_first_job(patch):
    patch.setattr(Submitter, "search", giving(None))


@breaks("lost-reply", "duplicate-submit")
def a_surplus_job_is_left_to_run(patch):
    miss_the_first_job(patch)
    patch.setattr(Tracker, "discard", lambda tracker, job: None)


@breaks("submit-banner", "wrong-outcome")
def the_first_number_is_the_id(patch):
    patch.setattr(submission, "job_id_in", lambda stdout: re.search(r"\d+", stdout)[0])


@breaks("submit-limit", "client-failed")
def a_submit_limit_is_fatal(patch):
    patch.setattr(refusals, "submit_limit_in", lambda result: "")


@breaks("call-budget", "poll-storm")
def each_job_has_its_own_query(patch):
    patch.setattr(calls, "QUERY_CHUNK", 1)


@breaks("call-budget", "poll-storm")
def the_interval_has_no_floor(patch):
    wrap(patch, tracker, "Backoff", lambda f, floor, random: f(0, random))


@breaks("outage-budget", "poll-storm")
def failures_are_not_backed_off_from(patch):
    wrap(patch, Backoff, "next", lambda f, backoff, ceiling, growth=1.0: f(backoff, ceiling, growth))


@breaks("hung-call", "client-timeout")
def calls_have_no_time_limit(patch):
    wrap(patch, calls, "RunCommand", lambda f, argv, limit, *rest: f(argv, math.inf, *rest))


@breaks("host-budget", "poll-storm")
def processes_share_no_budget(patch):
    patch.setattr(LoginNode, "reserve", lambda host, daemon, rate: 0)


@breaks("purged-and-late", "wrong-outcome")
def the_users_variables_reach_the_queries(patch):
    patch.setattr(environment, "query_environment", dict)


@breaks("cancel-fails", "unmet-expectation")
def scancel_is_sent_once(patch):
    def send_once(original, self):
        yield from original(self)
        for job in self.tracked_jobs:
            for task in job.tasks.values():
                task.cancel_wanted = False

    wrap(patch, Tracker, "_send_cancels", send_once)


def crash_after_submitting(patch):
    patch.setattr(ClientCore, "advance", lambda *args: 1 / 0)


@breaks("healthy", "leaked-job")
def nothing_is_cancelled_on_the_way_out(patch):
    crash_after_submitting(patch)
    patch.setattr(ClientCore, "close", giving(None))


@breaks("job-crash", "wrong-outcome")
def noise_is_a_cause(patch):
    def blame_noise(original, *args):
        found = original(*args)
        return dataclasses.replace(found, transient=found.transient or bool(found.harmless))

    patch.setattr(diagnosis, "needs_output", lambda outcome: True)
    wrap(patch, diagnosis, "diagnose", blame_noise)


@breaks("job-crash", "unmet-expectation")
def a_crash_is_not_transient(patch):
    patch.setattr(diagnosis, "_TRANSIENT", frozenset())


@breaks("crashes-again", "unmet-expectation")
def resubmission_has_no_bound(patch):
    wrap(
        patch, core, "Submission", lambda f, job, request, copies, retries: f(job, request, copies, math.inf)
    )


@breaks("slow-names", "unmet-expectation")
def owners_are_looked_up_for_each_job(patch):
    patch.setattr(SlurmCommands, "everyones_jobs", lambda slurm: slurm.show_jobs(None))


def errors(name):
    path = ROOT / "examples/rules" / f"{name}.toml"
    scenario = load_scenario(path if path.exists() else name)
    result = replay(scenario, SimulatedClient(reference.run, hung_after=5000))
    assert result.verdict != "inconclusive"
    return [finding.kind for finding in result.findings if finding.severity == "error"]


@pytest.fixture(autouse=True)
def a_user_with_preferences(monkeypatch):
    env = {**USER.env, "SLURM_TIME_FORMAT": "relative", "SQUEUE_PARTITION": "debug"}
    monkeypatch.setattr(reference, "USER", dataclasses.replace(USER, env=env))


@pytest.mark.parametrize("name", sorted({scenario for _, scenario, _ in RULES.values()}))
def test_the_unbroken_client_passes(name):
    assert errors(name) == []


@pytest.mark.parametrize("rule", RULES)
def test_a_broken_rule_is_noticed(rule, monkeypatch):
    mutation, scenario, finding = RULES[rule]
    mutation(monkeypatch)
    assert finding in errors(scenario)


def test_a_surplus_job_is_cancelled_when_the_search_has_missed_it(monkeypatch):
    miss_the_first_job(monkeypatch)
    assert errors("lost-reply") == []


def test_a_crash_leaks_no_job(monkeypatch):
    crash_after_submitting(monkeypatch)
    assert "leaked-job" not in errors("healthy")


def test_the_guide_names_each_scenario():
    guide = (ROOT / "docs/client-rules.md").read_text()
    assert [name for _, name, _ in RULES.values() if not re.search(f"[`/]{name}[`.]", guide)] == []
