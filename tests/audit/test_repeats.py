"""A poller repeats itself. The audit must spend little on a repeat, and conclude the same as without that."""

import gc
import tracemalloc
from random import Random

import pytest
from msgspec.structs import replace

from fakeslurm.audit import history, repeats
from fakeslurm.audit.calls import Call, Forms
from fakeslurm.audit.findings import Auditor, audit
from fakeslurm.audit.report import render_report
from fakeslurm.journal.records import Called
from tests.audit.stage import Stage
from tests.audit.test_history import ACTIONS, HONEST_FAULTS, SUBMISSIONS
from tests.test_scaling import lines_run

MISLEADING_FAULTS = ["accounting-lag:delay=20s,probability=0.3", "squeue-gap:probability=0.1"]


def test_a_kept_call_has_every_field_of_its_record():
    assert [name for name in Called.__struct_fields__ if not hasattr(Call, name)] == []


def conclusions(journal):
    result = audit(journal)
    known = result.history
    return result, render_report([result]), repr((known.jobs, known.single_polls, known.whole_lists))


@pytest.mark.parametrize("seed", range(4))
def test_knowing_a_repeat_changes_no_conclusion(seed, monkeypatch):
    random, stage = Random(seed), Stage(*HONEST_FAULTS, *MISLEADING_FAULTS, toml=f"seed = {seed}")
    ids = [stage.submit("--hold", "--array=0-20")]
    for _ in range(8):
        ids.append(stage.submit(*random.choice(SUBMISSIONS)))
        stage.run(*random.choice(ACTIONS), random.choice(ids))
        queries = ["squeue"], ["squeue", "-t", "all", "-j", ids[-1]], ["sacct", "-j", ",".join(ids)]
        for _ in range(20):
            stage.run(*random.choice(queries))
            stage.advance(random.choice([0, 0, 0, 1, 8]))
    stage.exit()
    read_whole, form_of = [], Forms.of
    monkeypatch.setattr(Forms, "of", lambda forms, call: read_whole.append(call) or form_of(forms, call))
    with_repeats = conclusions(stage.journal)
    assert len(with_repeats[0].history.calls) - len(read_whole) > 10
    monkeypatch.setattr(history, "_are_plainly_true", lambda _rows: False)
    assert with_repeats == conclusions(stage.journal)


def polled(jobs, *query):
    """An auditor that has seen the query thrice, and the last of those calls."""
    stage, auditor = Stage(), Auditor()
    stage.submit("--hold", f"--array=1-{jobs}")
    stage.repeat(3, 1, *query)
    for entry in stage.journal:
        auditor(entry)
    return auditor, stage.journal[-1]


def test_a_repeat_costs_nothing_for_each_job():
    auditor, call = polled(500, "squeue", "-j", "1")
    assert lines_run(lambda: auditor(replace(call, id=call.id + 1))) < 100


def test_a_repeat_takes_little_room():
    auditor, call = polled(1, "sacct", "-j", "1")
    gc.collect()
    tracemalloc.start()
    for number in range(1, 2001):
        auditor(replace(call, id=call.id + number, time=call.time + number, ended=call.time + number))
    gc.collect()  # which empties the interpreter's free lists, or they would count as kept
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert size < 160 * 2000


def test_queries_that_never_repeat_are_not_all_held_whole(monkeypatch):
    monkeypatch.setattr(repeats, "_MOST_BYTES", 8000)
    auditor, call = polled(200, "squeue")
    for number in range(1, 21):
        auditor(replace(call, id=call.id + number, argv=["squeue", f"--format=%i {number}"]))
    assert len(auditor.result().history._repeats._known) <= 5
