"""Findings on how the client polls. Calls from inside jobs count toward none of them."""

import itertools
import math
from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator
from dataclasses import replace
from statistics import median

from fakeslurm.audit.calls import Call, Poll
from fakeslurm.audit.history import History, is_query
from fakeslurm.audit.kinds import Finding, found
from fakeslurm.audit.load import busiest
from fakeslurm.audit.wording import at, command_line, count, first_lines, name_jobs, span, tell_call
from fakeslurm.journal.records import LONGEST_IDLE

STORM_WINDOW = 10.0
STORM_QUERIES = 50
HASTY_PAUSE = 0.5
HASTY_RETRIES = 4
ROUND_OF_JOBS = 5
SWEEP_OF_JOBS = 10


def poll_storm(history: History) -> Iterator[Finding]:
    queries = _at_its_own_pace(history, [call for call in history.own_calls if is_query(call.form)])
    budget = history.terms.expect.max_calls_per_minute
    if budget is not None:
        if len(storm := _busiest_calls(queries, 60)) > budget:
            yield replace(_storm(history, storm, f"the budget is {budget:g} a minute"), severity="error")
        return
    streams: dict[Hashable, list[Call]] = defaultdict(list)
    for call in queries:
        streams[call.form.client, bool(call.form.database_rpcs)].append(call)
    storm = max((_busiest_calls(calls, STORM_WINDOW) for calls in streams.values()), key=len, default=[])
    if len(storm) <= STORM_QUERIES:
        return
    if any(map(is_query, _struck_by(history, "controller-load"))):
        yield replace(_storm(history, storm, "that slowed the controller down"), severity="error")
    else:
        yield _storm(history, storm, f"over {STORM_QUERIES} in {span(STORM_WINDOW)} burden a shared cluster")


def _at_its_own_pace(history: History, calls: list[Call]) -> list[Call]:
    """Long after any job has changed, its sleeps have been stretched, and it may be making up for them."""
    changes = sorted(change.time for job in history.jobs.values() for change in job.changes)
    for change, following in itertools.pairwise([*changes, history.end]):
        if following - change > LONGEST_IDLE:
            calls = [call for call in calls if not change + LONGEST_IDLE <= call.time <= following]
    return calls


def port_exhaustion(history: History) -> Iterator[Finding]:
    if refused := _struck_by(history, "port-exhaustion"):
        yield found(
            "port-exhaustion",
            f"The client called {refused[0].command} so often that its host ran out of ports, "
            f"and {count(len(refused), 'call')} could not connect.",
            evidence=first_lines(tell_call(history, call) for call in refused),
        )


def _struck_by(history: History, kind: str) -> list[Call]:
    ids = {number for number, kinds in history.faults_by_call.items() if kind in kinds}
    return [call for call in history.own_calls if call.id in ids] if ids else []


def _busiest_calls(calls: list[Call], window: float) -> list[Call]:
    """By the pauses that the client chose, so that a busy machine does not make it look polite."""
    return calls[busiest(array("d", (call.time - call.busy for call in calls)), window)]


def _storm(history: History, calls: list[Call], measure: str) -> Finding:
    commonest = Counter(map(command_line, calls)).most_common(3)
    return found(
        "poll-storm",
        f"The client made {count(len(calls), 'call')} for status in {span(calls[-1].time - calls[0].time)}; "
        f"{measure}.",
        evidence=[
            at(history, calls[0].time, f"the busiest stretch began, with call {calls[0].id}"),
            *(f"{count(number, 'call')} of `{line}`" for line, number in commonest),
        ],
    )


def no_backoff(history: History) -> Iterator[Finding]:
    if hasty := max(filter(_lacks_backoff, _quick_retries(history)), key=len, default=None):
        pauses = _pauses(hasty)
        yield found(
            "no-backoff",
            f"The client retried a failed {hasty[0].command} {len(pauses):,} times in a row, "
            f"pausing {span(sum(pauses) / len(pauses))} on average.",
            dict.fromkeys(hasty[0].asked),
            first_lines(tell_call(history, call) for call in hasty),
        )


def _quick_retries(history: History) -> list[list[Call]]:
    """Runs of one question, each asked hard on the heels of the last one's failure."""
    runs: list[list[Call]] = []
    latest: dict[Hashable, list[Call]] = {}
    for call in history.own_calls:
        if not (latest or call.form.failure):
            continue
        question = (call.client, call.fingerprint, call.command, *call.asked)
        run = latest.pop(question, None)
        if run and call.time >= run[-1].ended and _pause(run[-1], call) < HASTY_PAUSE:
            run.append(call)
        elif call.failure:
            runs.append(run := [call])
        if run and call.failure:
            latest[question] = run
    return runs


def _pauses(run: list[Call]) -> list[float]:
    return list(itertools.starmap(_pause, itertools.pairwise(run)))


def _pause(earlier: Call, later: Call) -> float:
    return max(later.time - earlier.ended - (later.busy - earlier.busy), 0)


def _lacks_backoff(run: list[Call]) -> bool:
    pauses = _pauses(run)
    if len(pauses) < HASTY_RETRIES:
        return False
    # A backoff that starts small is still one; below 0.1 s, a pause is only a process starting.
    half = len(pauses) // 2
    return median(pauses[half:]) < max(2 * median(pauses[:half]), 0.1)


def unbatched_polling(history: History) -> Iterator[Finding]:
    streams: dict[Hashable, list[Call]] = defaultdict(list)
    for call in history.single_polls:
        streams[call.form.client, call.form.command].append(call)
    worst: list[Call] = []
    for calls in streams.values():
        jobs = _polled_in_rounds(_polls(calls)) or _swept(calls)
        worst = max(worst, [call for call in calls if call.poll and call.poll.job in jobs], key=len)
    if worst:
        labels = list(dict.fromkeys(poll.job for poll in _polls(worst)))
        yield found(
            "unbatched-polling",
            f"The client asked {worst[0].command} about {name_jobs(labels)} one at a time, "
            f"in {count(len(worst), 'call')}.",
            labels,
            first_lines(tell_call(history, call) for call in worst),
        )


def _polls(calls: list[Call]) -> list[Poll]:
    return [call.poll for call in calls if call.poll]


def _polled_in_rounds(polls: list[Poll]) -> set[str]:
    """Jobs that the client came back to after asking about several others.

    Coming back once to a job that has ended is no polling: clients do that to fetch its details.
    """
    recent: deque[str] = deque(maxlen=ROUND_OF_JOBS - 1)
    visits: Counter[str] = Counter()
    jobs = set()
    for poll in polls:
        if poll.job in recent:
            recent.remove(poll.job)
        elif poll.job not in jobs:
            visits[poll.job] += 1
            if visits[poll.job] >= (2 if poll.live else 3):
                jobs.add(poll.job)
        recent.append(poll.job)
    return jobs if len(jobs) >= ROUND_OF_JOBS else set()


def _swept(calls: list[Call]) -> set[str]:
    """Many live jobs asked about in quick succession, with no submission in between."""
    sweep: set[str] = set()
    longest, jobs_then, deadline = sweep, 0, -math.inf
    for call in calls:
        if not (poll := call.poll) or not poll.live:
            continue
        if poll.jobs_so_far > jobs_then or call.time > deadline:
            sweep, jobs_then, deadline = set(), poll.jobs_so_far, call.time + STORM_WINDOW
        sweep.add(poll.job)
        if len(sweep) > len(longest):
            longest = sweep
    return longest if len(longest) >= SWEEP_OF_JOBS else set()
