"""`fakeslurm audit` of a long journal, against release 0.1.0."""

import json
import subprocess

import msgspec
import pytest
from msgspec.structs import replace

from fakeslurm.client import crowd
from fakeslurm.journal.records import Called
from fakeslurm.replay.simulation import CLIENTS, replay
from fakeslurm.scenario import from_definition
from tests.benchmarks.released import python_of
from tests.benchmarks.test_live import both_sides

JOBS, NODES, MEGABYTES = 2000, 500, 480
# The kernel's own count for a child would start from the size of this process.
WITH_PEAK_MEMORY = """
import atexit, runpy, sys
atexit.register(lambda: sys.stderr.write(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]))
runpy.run_module("fakeslurm", run_name="__main__")
"""


def later(record, seconds, calls):
    moved = replace(record, time=record.time + seconds)
    if isinstance(record, Called):
        moved.ended, moved.id = record.ended + seconds, record.id + calls
    return moved


@pytest.fixture(scope="module", params=CLIENTS)
def journal(request, tmp_path_factory):
    """A short replay's, with one round of polls repeated as if the jobs ran for longer.

    The reference client makes thousands of calls for all its jobs, and the naive one millions for one each.
    """
    definition = {
        "cluster": {"nodes": [{"names": f"node[1-{NODES}]"}]},
        "workload": [{"count": JOBS, "runtime": "4m"}],
    }
    records, encode = [], msgspec.json.Encoder().encode_lines
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(crowd, "SMALLEST", JOBS + 1)  # so that every round lists every job
        replay(from_definition(definition, "long"), CLIENTS[request.param], records.append)
    calls = [(place, record) for place, record in enumerate(records) if isinstance(record, Called)]
    submitted = max(place for place, call in calls if call.submitted)
    start, end = [place for place, call in calls if place > submitted and call.command == "squeue"][1:3]
    polls, seconds = records[start:end], records[end].time - records[start].time
    assert all(isinstance(record, Called) for record in polls)
    path, rounds = tmp_path_factory.mktemp("journal") / "long.jsonl", 0
    with path.open("wb") as file:
        file.write(encode(records[:end]))
        while file.tell() < MEGABYTES * 1e6:
            rounds += 1
            file.write(encode(later(poll, rounds * seconds, rounds * len(polls)) for poll in polls))
        file.write(encode(later(record, rounds * seconds, rounds * len(polls)) for record in records[end:]))
    yield request.param, path
    path.unlink()


@both_sides
def test_audit(benchmark, row, side, journal, tmp_path_factory):
    client, path = journal
    argv = (*python_of(side, tmp_path_factory), "-c", WITH_PEAK_MEMORY, "audit", path, "--json")
    done = benchmark.pedantic(subprocess.run, (argv,), {"capture_output": True, "check": True})
    assert json.loads(done.stdout)["results"][0]["load"]["jobs"] == JOBS
    title = f"audit of {MEGABYTES} MB, {client} client, against 0.1.0"
    row(title, 1 / 3, side)
    if client == "naive":  # with the other, both sides need little more than Python itself
        row(f"{title}: memory", 1 / 3, side, int(done.stderr) / 1000, "MB")
