"""A bare number is seconds in a scenario, and minutes in slurm.conf."""

import json
import re
import tomllib

import pytest
from click.testing import CliRunner

from fakeslurm import Cluster
from fakeslurm.cli import main
from fakeslurm.scenario import from_definition, load_scenario, to_definition, to_toml

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

PLACES = {
    "cluster.partitions[0].max_time": '[cluster.partitions]\nname = "p"\ndefault = true\nMax-Time = {}',
    "workload[0].time_limit": "[[workload]]\ntime_limit = {}",
}


@pytest.fixture(params=PLACES)
def key(request):
    return request.param


@pytest.fixture
def file_with(work, key):
    def write(limit):
        (work / "s.toml").write_text(PLACES[key].format(limit))
        return "s.toml"

    return write


def limit_of(scenario):
    return scenario.workload[0].time_limit if scenario.workload else scenario.cluster.partitions[0].max_time


@pytest.mark.parametrize(
    ("written", "number"),
    [("30", "30"), ('" 30 "', "30"), ("90.0", "90"), ("0.5", "0.5"), ("10_081", "10081")],
)
def test_a_bare_limit_that_is_not_whole_minutes_is_refused(key, file_with, written, number):
    with pytest.raises(ValueError, match=re.escape(f"s.toml: {key}: {number} is ambiguous")) as refusal:
        Cluster(file_with(written))
    assert f'"{number}m" or "{number}s"' in str(refusal.value)


@pytest.mark.parametrize("written", ["120", '"120"', "120.0"])
def test_whole_minutes_stay_seconds_and_the_user_is_told(key, file_with, written):
    with pytest.warns(
        UserWarning, match=re.escape(f"s.toml: {key}: 120 was read as seconds, which is 2 minutes")
    ):
        assert limit_of(load_scenario(file_with(written))) == 120


def test_the_command_line_tells_in_one_line_on_stderr(file_with):
    result = CliRunner().invoke(main, ["replay", "--json", file_with(60)])
    assert json.loads(result.stdout)["results"][0]["verdict"] == "pass"
    assert re.fullmatch(r'Warning: s.toml: \S+ 60 was read as seconds.*"1m".*"60m".*\n', result.stderr)


@pytest.mark.parametrize(
    ("written", "seconds"),
    [('"30s"', 30), ('"30m"', 1800), ('"2h"', 7200), ("00:01:30", 90), ("0", 0), ('"forever"', float("inf"))],
)
def test_a_clear_limit_is_read_in_silence_and_so_is_what_we_write_of_it(work, file_with, written, seconds):
    scenario = load_scenario(file_with(written))
    (work / "saved.toml").write_text(to_toml(scenario))
    in_a_journal = to_definition(scenario)
    for each in scenario, load_scenario("saved.toml"), from_definition(in_a_journal, "journal"):
        assert limit_of(each) == seconds


def test_a_journals_definition_has_seconds(key):
    definition = tomllib.loads(PLACES[key].format(90))
    scenario = from_definition(definition, "journal")
    assert limit_of(scenario) == 90
    assert re.search(r'_time": 90\b|_limit": 90\b', json.dumps(to_definition(scenario)))


def test_other_bare_durations_are_seconds_as_in_slurm(work):
    (work / "s.toml").write_text("[cluster]\nmin_job_age = 30")
    assert load_scenario("s.toml").cluster.min_job_age == 30
