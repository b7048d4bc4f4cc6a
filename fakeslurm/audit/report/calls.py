"""The data for a run's list of calls.

A poller repeats itself, so what calls have in common is written once, as a form. A call is then four
whole numbers: how far its id and its start lie past those of the call before, how long it took, and its form.
"""

import shlex
from collections import Counter
from collections.abc import Hashable, Iterator
from operator import attrgetter
from typing import Any

from fakeslurm.audit.calls import Call
from fakeslurm.audit.history import History
from fakeslurm.audit.job_lists import as_ranges, job_lists
from fakeslurm.audit.wording import result_of
from fakeslurm.journal.records import POLLING, Called

MAX_CALLS = 100_000
MAX_TEXT = 4_000_000  # characters in the forms of one run
_BINS = 2_000  # for counting the calls that are left out


def call_table(history: History) -> dict[str, Any]:
    places: dict[Hashable, int] = {}
    forms: list[dict[str, Any]] = []
    held: list[tuple[Call, int]] = []
    left_out: list[Call] = []
    room = MAX_TEXT
    for call in _most_telling_first(history):
        place = places.get(key := _form_key(history, call)) if len(held) < MAX_CALLS else None
        if place is None and room > 0 and len(held) < MAX_CALLS:
            place = places[key] = len(forms)
            forms.append(_form(history, call))
            room -= len(str(forms[-1]))
        if place is None:
            left_out.append(call)
        else:
            held.append((call, place))
    held.sort(key=lambda pair: pair[0].id)
    return {
        "callCount": len(history.calls),
        "forms": forms,
        "calls": [*_numbers(history, held)],
        "leftOut": _tally(history, left_out),
    }


def _most_telling_first(history: History) -> list[Call]:
    """Those that changed what the client knew; then those that went wrong; and of each, the latest first."""
    answers = (answer for job in history.jobs.values() for answer in job.answers)
    news = {call.id for answer in answers for call in (answer.first, answer.last)}
    telling, troubled, others = [], [], []
    for call in sorted(history.calls, key=attrgetter("id"), reverse=True):
        form = call.form
        if call.id in news or form.submitted or form.cancelled:
            telling.append(call)
        elif form.status != 0 or call.id in history.faults_by_call or call.id in history.untruths:
            troubled.append(call)
        else:
            others.append(call)
    return telling + troubled + others


def _numbers(history: History, held: list[tuple[Call, int]]) -> Iterator[int]:
    last_id = last_start = 0
    for call, form in held:
        start, end = _milliseconds(history, call.time), _milliseconds(history, call.ended)
        yield from (call.id - last_id, start - last_start, end - start, form)
        last_id, last_start = call.id, start


def _milliseconds(history: History, time: float) -> int:
    """An edited journal can hold a time that would overflow."""
    return round(1000 * max(-1e300, min(history.since_start(time), 1e300)))


def _tally(history: History, calls: list[Call]) -> dict[str, Any] | None:
    """The call rate counts these too."""
    width = max(history.since_start(history.end), 1) / _BINS
    bins = Counter((history.since_start(call.time) // width, _series(call.form)) for call in calls)
    counts = [[round(place * width, 3), series, number] for (place, series), number in bins.items() if series]
    return {"width": width, "counts": counts} if calls else None


def _series(call: Called) -> str | None:
    if not (call.controller_rpcs or call.database_rpcs):
        return None
    return "failed" if call.failure else "slurmdbd" if call.database_rpcs else "slurmctld"


def _form_key(history: History, call: Call) -> Hashable:
    """All that `_form` reads. The history gives equal lists one identity, which is quicker to compare."""
    whole, untrue, form = history.whole_lists.get(call.id), history.untruths.get(call.id, {}), call.form
    return (
        *map(id, (form.argv, form.asked, form.said, form.hidden, form.cancelled)),
        whole and (whole.asked, *whole.said.values(), whole.hidden, whole.cancelled),
        (*untrue, *map(tuple, untrue.values())),
        *(form.status, form.purpose, form.failure, form.unsupported, form.submitted, form.fingerprint),
        *(form.inside, form.client, form.controller_rpcs, form.database_rpcs, form.lookups),
        *history.faults_by_call.get(call.id, ()),
    )


def _form(history: History, call: Call) -> dict[str, Any]:
    lists = history.whole_lists.get(call.id) or job_lists(call)
    untruths = [
        f"{f'said {said}' if said else 'had no row'} for {_listed(as_ranges(jobs))}, which "
        f"{'was' if len(jobs) == 1 else 'were'} {truth}"
        for (said, truth), jobs in history.untruths.get(call.id, {}).items()
    ]
    said = "; ".join(f"{state}: {_listed(jobs)}" for state, jobs in lists.said.items())
    details = {
        "untrue": "; ".join(untruths),
        "faults": ", ".join(history.causes(call)),
        "not modelled": call.unsupported,
        "created": call.submitted,
        "fingerprint": call.fingerprint,
        "asked about": _listed(lists.asked),
        "said": said or ("no job" if call.status == 0 and call.purpose in POLLING else ""),
        "left out": _listed(lists.hidden),
        "cancelled": _listed(lists.cancelled),
        "RPCs": call.controller_rpcs + call.database_rpcs,
        "name lookups": call.lookups,
        "inside job": call.inside,
        "client": None if call.client is None else str(call.client),
    }
    return {
        "line": shlex.join(call.argv),
        "result": result_of(call),
        "failed": call.status != 0,
        "series": _series(call.form),
        "details": {name: value for name, value in details.items() if value},
    }


def _listed(ranges: str) -> str:
    return ranges.replace(" ", ", ")
