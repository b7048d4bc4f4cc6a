"""Work that ran twice because the client lost sight of its first job."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from fakeslurm.audit.calls import Call
from fakeslurm.audit.history import NOISY_FAULTS, History, has_failed, is_over
from fakeslurm.audit.kinds import Finding, found
from fakeslurm.audit.submissions import (
    PARTS,
    Retry,
    Submissions,
    came_after,
    reply_was_lost,
    sound_jobs,
    tell_baseline,
    tell_submission,
    work_key,
)
from fakeslurm.audit.wording import first_lines, name_jobs, tell_answer, tell_call

_RECENT = 20  # how many earlier submissions of the same work a retry is compared with


class Suspect(NamedTuple):
    retry: Retry
    first: Call
    second: Call


def duplicates(history: History) -> Iterator[Finding]:
    submissions = Submissions(history)
    for chain in _chains(submissions):
        ids = [call.submitted for call in chain if call.submitted]
        if reply_was_lost(chain[0]):
            why = f"{chain[0].command} failed after creating job {ids[0]}, and the client tried again"
            fix = ""
        else:
            why = f"the client gave up on job {ids[0]}, which had not failed"
            fix = "Submit work again only after Slurm has said that its job failed for good."
        times = "twice" if len(ids) == 2 else f"{len(ids)} times"
        yield found(
            "duplicate-submit",
            f"The same work was submitted {times}, as {name_jobs(ids)}: {why}.",
            ids,
            first_lines(_evidence(submissions, chain)),
            fix,
        )


def repeated_submissions(history: History) -> list[list[Call]]:
    """Each submission with its retries, if more than one of their jobs was let run."""
    return _chains(Submissions(history))


def needs_baseline(history: History) -> bool:
    return any(_suspects(Submissions(history)))


def _chains(submissions: Submissions) -> list[list[Call]]:
    history = submissions.history
    by_last_call: dict[int, list[Call]] = {}
    for _, first, second in sorted(_retries(submissions), key=lambda suspect: suspect.second.id):
        by_last_call[second.id] = chain = by_last_call.pop(first.id, [first])
        chain.append(second)
    chains = sorted(by_last_call.values(), key=lambda chain: chain[0].id)
    survivors = ([call for call in chain if call.submitted not in history.withdrawn] for chain in chains)
    return [chain for chain in (_overlapping(submissions, chain) for chain in survivors) if chain]


def _retries(submissions: Submissions) -> Iterator[Suspect]:
    """The surest first, with at most one retry for each submission and one original for each retry."""
    history = submissions.history
    surplus = _surplus(history)
    firsts, seconds = set(), set()
    for suspect in sorted(_suspects(submissions), key=lambda suspect: -suspect.retry):
        is_believed = suspect.retry >= Retry.LIKELY if surplus is None else surplus > 0
        is_free = suspect.first.id not in firsts and suspect.second.id not in seconds
        if is_free and is_believed:
            firsts.add(suspect.first.id)
            seconds.add(suspect.second.id)
            if surplus is not None:
                surplus -= len(submissions.jobs(suspect.second))
            yield suspect


def _surplus(history: History) -> int | None:
    """How many more jobs the client ran than it does without faults, if that can be told."""
    if history.baseline is None:
        return None
    surplus = sound_jobs(history) - history.baseline
    # A run that stopped early, or lost jobs, can have a duplicate and yet no more jobs than usual.
    is_whole = history.exit and history.exit.status == 0
    has_lost_jobs = any(has_failed(job.truth) and not job.cancelled for job in history.jobs.values())
    return surplus if surplus > 0 or (is_whole and not has_lost_jobs) else None


def _suspects(submissions: Submissions) -> Iterator[Suspect]:
    """Each submission is set against the one before it, and against earlier ones of the same work."""
    simulated = submissions.history.header.simulated
    previous: dict[Hashable, Call] = {}
    lost: dict[Hashable, deque[Call]] = defaultdict(deque)
    recent: dict[Hashable, deque[Call]] = defaultdict(lambda: deque(maxlen=_RECENT))
    for second in submissions.accepted:
        caller = (second.client, second.inside)
        # A simulated client keeps its tags, and reports its other resubmissions itself.
        work = (caller, second.fingerprint if simulated else work_key(second, *PARTS))
        earlier = [first for first in lost.get(work, ()) if came_after(second, first)][:1]
        if earlier:
            lost[work].remove(earlier[0])
        if not simulated:
            earlier += [*reversed(recent[work]), *([previous[caller]] if caller in previous else [])]
        for first in {call.id: call for call in earlier}.values():
            if retry := _judge(submissions, first, second):
                yield Suspect(retry, first, second)
        previous[caller] = second
        if reply_was_lost(second):
            lost[work].append(second)
        elif not simulated:
            recent[work].append(second)


def _judge(submissions: Submissions, first: Call, second: Call) -> Retry:
    if not came_after(second, first):
        return Retry.NO
    judge = _after_lost_reply if reply_was_lost(first) else _after_good_reply
    retry = judge(submissions, first, second)
    if not retry or _tasks(submissions, first).isdisjoint(_tasks(submissions, second)):
        return Retry.NO
    return min(retry, submissions.likeness(first, second))


def _after_lost_reply(submissions: Submissions, first: Call, second: Call) -> Retry:
    answers = [answer for job in submissions.jobs(first) for answer in job.answers if answer.state]
    looks = [a.first for a in answers if a.first.id < second.id and a.first.ended <= second.time]
    was_given_up = first.status is None and first.id not in submissions.history.faults_by_call
    if submissions.had_failed(first, second) and (looks or was_given_up):
        return Retry.NO
    if was_given_up:  # with nothing wrong, so the client may have read the id and meant to go on
        return Retry.NO if _was_followed(submissions, first, second) else Retry.LIKELY
    # A listing that had the job in it proves little. A client that found the job goes on to ask about it.
    if looks and (submissions.history.header.simulated or _was_followed(submissions, first, second)):
        return Retry.UNLIKELY if work_key(first, *PARTS) == work_key(second, *PARTS) else Retry.NO
    return Retry.LIKELY


def _after_good_reply(submissions: Submissions, first: Call, second: Call) -> Retry:
    history, jobs = submissions.history, submissions.jobs(first)
    if work_key(first, "program") != work_key(second, "program") or submissions.had_failed(first, second):
        return Retry.NO
    if query := submissions.misleading_query(first, second):
        is_live = not all(is_over(job.truth_at(second.time)) for job in jobs)
        is_in_passing = not query.asked and _was_followed(submissions, first, second)
        return Retry.LIKELY if is_live and not is_in_passing else Retry.UNLIKELY
    # A banner or an error line can hide the id; a requeue or a late file can make a job look failed.
    has_waited = bool(first.said) or any(a.first.id < second.id for job in jobs for a in job.answers)
    was_struck = not NOISY_FAULTS.isdisjoint(history.causes(first)) or (
        has_waited and any(job.label in history.faults_by_job for job in jobs)
    )
    return Retry.UNLIKELY if was_struck and not _was_followed(submissions, first, second) else Retry.NO


def _was_followed(submissions: Submissions, first: Call, second: Call) -> bool:
    """The client named the first's job in a call after the second."""
    return any(job.last_named > second.id for job in submissions.jobs(first))


def _tasks(submissions: Submissions, call: Call, *, cancelled_too: bool = True) -> set[str]:
    jobs = submissions.jobs(call)
    return {job.task for job in jobs if cancelled_too or not job.cancelled}


def _overlapping(submissions: Submissions, chain: list[Call]) -> list[Call]:
    """The submissions with a job, or an array task, that another of them ran as well."""
    tasks = [_tasks(submissions, call, cancelled_too=False) for call in chain]
    copies = Counter(task for each in tasks for task in each)
    return [call for call, each in zip(chain, tasks, strict=True) if any(copies[task] > 1 for task in each)]


def _evidence(submissions: Submissions, chain: list[Call]) -> Iterator[str]:
    history = submissions.history
    for call, retry in zip(chain, [*chain[1:], None], strict=True):
        yield tell_submission(history, call)
        if retry and (query := submissions.misleading_query(call, retry)):
            job = submissions.jobs(call)[0]
            answers = (answer for answer in job.answers if answer.last.id == query.id)
            yield next((tell_answer(history, job, answer) for answer in answers), tell_call(history, query))
    is_plain = reply_was_lost(chain[0]) and len({call.fingerprint for call in submissions.all}) == 1
    if not is_plain:
        yield from tell_baseline(history)
