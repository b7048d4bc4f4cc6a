"""JSON and YAML as text, and the versions that are asked for."""

import json

import pytest
import yaml

from tests.harness import Harness

NAMES = ['a "b" \\ /c', "é😀", "two\nlines\t", "true", "007", "- x: [y", "\x01\x7f"]


@pytest.mark.parametrize("name", NAMES)
def test_users_text_stays_text_in_both_languages(name):
    harness = Harness("26.05")
    harness.submit("--hold", "-J", name, "--comment", name)
    as_json, as_yaml = harness.output("squeue", "--json"), harness.output("squeue", "--yaml")
    (job,) = json.loads(as_json)["jobs"]
    assert job["name"] == job["comment"] == name
    assert yaml.load(as_yaml, yaml.CSafeLoader)["jobs"] == [job]


def test_bytes_that_are_not_utf8_pass_through_json_and_do_not_break_yaml():
    harness = Harness()
    harness.submit("--hold", "-J", "caf\udce9")
    assert '"name": "caf\udce9"' in harness.output("squeue", "--json")
    assert "!!str name: !!str caf?" in harness.output("squeue", "--yaml")


@pytest.mark.parametrize(
    ("version", "command", "feature"),
    [
        ("22.05", "squeue --json", "--json"),
        ("22.05", "sacct --yaml", "--yaml"),
        ("24.11", "sinfo --json=v0.0.42+complex", "--json with +complex"),
        ("26.05", "scontrol --json show config", "--json show config"),
        ("26.05", "sacctmgr --yaml show config", "--yaml show configuration"),
    ],
)
def test_documents_that_are_not_modelled_say_so(version, command, feature):
    result = Harness(version).run(*command.split())
    assert (result.status, result.stdout) == (70, "")
    assert result.stderr.endswith(f"fakeslurm does not model {feature}\n")


def test_one_document_leaves_no_trace_in_the_next():
    harness = Harness()
    harness.submit("--hold", "--comment", "first", "--time=5")
    harness.submit("--hold")
    both = json.loads(harness.output("squeue", "--json"))["jobs"]
    assert [*json.loads(harness.output("squeue", "--json", "-j", "2"))["jobs"]] == both[1:]
    assert [(job["comment"], job["time_limit"]["infinite"]) for job in both] == [("first", False), ("", True)]
