"""How a client's run goes with nothing wrong, so that faults can be aimed at the moments that matter."""

import statistics
from dataclasses import dataclass
from itertools import pairwise

from fakeslurm.audit.history import History, is_over
from fakeslurm.journal.records import POLLING, SAME_ROUND


@dataclass(frozen=True)
class Pace:
    """Times are whole seconds, so that the machine's load does not change what a seed draws."""

    jobs: int = 1
    runtime: int = 8  # of its first job
    pause: int = 1  # between its rounds of polling
    polls_sacct: bool = True  # as opposed to asking it once at the end, or never


def pace_of(history: History) -> Pace:
    jobs, usual = [*history.jobs.values()], Pace()
    ran = (job.changes[-2:] for job in jobs if is_over(job.truth))
    runtime = next((end.time - start.time for start, end in ran), usual.runtime)
    polls = [call for call in history.own_calls if call.purpose in POLLING]
    pauses = [pause for one, then in pairwise(polls) if (pause := then.time - one.ended) > SAME_ROUND]
    # A client that polls only once has waited that long for it.
    first = history.since_start(polls[0].time) if polls else usual.pause
    pause = max(int(statistics.median(pauses or [first])), 1)
    polls_sacct = sum(call.purpose == "accounting" for call in polls) > len(jobs)
    return Pace(max(len(jobs), 1), int(runtime), pause, polls_sacct)
