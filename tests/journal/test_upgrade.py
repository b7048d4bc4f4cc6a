"""A journal of the first release is judged as one of today's would be."""

import pytest
from msgspec.structs import replace

from fakeslurm.audit.history import is_query
from fakeslurm.journal.records import Called
from fakeslurm.journal.upgrade import upgrade_call
from tests.harness import Harness


def last_call(*argv):
    slurm = Harness()
    slurm.submit("-J", "long")
    slurm.run(*argv)
    return [entry for entry in slurm.journal if isinstance(entry, Called)][-1]


@pytest.mark.parametrize(
    ("line", "purpose"),
    [
        ("squeue -j 1", "queue"),
        ("scontrol -o show job 1", "queue"),
        ("scontrol show config", "config"),
        ("scontrol show node", "read"),
        ("scontrol ping", "read"),
        ("scontrol hold 1", "change"),
        ("scontrol hold name=nothing", "change"),
        ("scontrol show hostnames a", None),
        ("sacct -s running", "accounting"),
        ("sacct --no-such-option", "accounting"),
        ("sacctmgr show qos", "database"),
        ("sinfo", "read"),
        ("scancel -n nothing", "signal"),
        ("sbatch --wait --wrap true", "submit"),
        ("sbatch --no-such-option", "submit"),
        ("sbatch --version", None),
    ],
)
def test_a_call_without_a_purpose_gets_the_one_that_its_requests_give(line, purpose):
    call = last_call(*line.split())
    stored = replace(call, purpose=None, by_state=False)
    upgrade_call(stored)
    assert (call.purpose, stored) == (purpose, call)


def test_a_query_is_known_by_its_requests_and_not_by_its_words():
    assert is_query(last_call("scontrol", "-M", "fake", "show", "job", "1"))
    assert not is_query(last_call("scontrol", "-M", "fake", "hold", "1"))
