"""A scenario on a site, and the sites of the library."""

import os
import tomllib

import pytest

from fakeslurm.replay.simulation import CLIENTS, replay
from fakeslurm.scenario import ScenarioError, amend, from_definition, library, load_scenario, to_toml
from fakeslurm.scenario.files import library_site_paths
from fakeslurm.scenario.sites import load_site
from tests.shell import ROOT

CAMPUS = ROOT / "tests/conformance/clusters/campus"
SITES = list(library_site_paths())


def on(site, name=None, **more):
    return amend(load_scenario(name), site=site, **more).cluster


def test_a_scenario_keeps_its_own_settings_but_not_its_nodes():
    campus = load_site(CAMPUS).cluster
    assert on(CAMPUS) == campus
    assert on(CAMPUS, "early-purge").min_job_age == load_scenario("early-purge").cluster.min_job_age < 300
    assert on(CAMPUS, "early-purge").kill_wait == 2
    assert (on(CAMPUS, "job-crash").nodes, on(CAMPUS, "job-crash").partitions) == (
        campus.nodes,
        campus.partitions,
    )


def test_a_release_that_is_named_beats_the_sites(work):
    (work / "ours").write_text('[cluster]\nslurm_version = "22.05"\n')
    assert on("ours").slurm_version == "22.05"
    assert on("ours", "slurm-24.11").slurm_version == "24.11"
    assert on("ours", "slurm-26.05", slurm_version="24.11").slurm_version == "24.11"


@pytest.mark.parametrize(
    "text", ["[cluster]\nname = 'piped'", "ClusterName=piped\nNodeName=n\nPartitionName=p"]
)
def test_a_site_can_come_through_a_pipe(text):
    reader, writer = os.pipe()
    with open(reader), open(writer, "w") as pipe:
        pipe.write(text)
        pipe.close()
        assert load_site(f"/dev/fd/{reader}").cluster.name == "piped"


def test_without_a_select_type_the_release_decides(work):
    (work / "slurm.conf").write_text("NodeName=n1\nPartitionName=p Nodes=n1\n")
    assert [on(work, slurm_version=each).allocation_unit for each in ("22.05", "24.11")] == ["node", "core"]


def test_a_scenario_adds_accounts_to_a_slurm_conf(work):
    (work / "slurm.conf").write_text("NodeName=n1\nPartitionName=p Nodes=n1 QOS=a\nPartitionName=q QOS=b\n")
    (work / "s.toml").write_text('[cluster]\naccounting = true\nqos = [{ name = "b", priority = 3 }]\n')
    cluster = on("slurm.conf", "s.toml")
    assert (cluster.accounting, [(qos.name, qos.priority) for qos in cluster.qos]) == (
        True,
        [("a", 0), ("b", 3)],
    )


def test_without_accounting_nothing_is_enforced():
    assert on("gpu-cluster").accounting_enforce
    assert not on("gpu-cluster", "no-accounting").accounting_enforce


def test_an_unknown_site_gets_the_near_match(work):
    with pytest.raises(ScenarioError, match="did you mean 'gpu-cluster'"):
        load_site("gpu-clustr")


@pytest.mark.filterwarnings("ignore:.*not modelled")
@pytest.mark.parametrize("site", [*SITES, CAMPUS, CAMPUS.with_name("as-written")], ids=str)
def test_what_is_printed_reads_back_the_same(site):
    scenario = amend(load_scenario(None), site=site)
    assert from_definition(tomllib.loads(to_toml(scenario)), "again").cluster == scenario.cluster


@pytest.mark.parametrize("site", SITES)
def test_a_good_client_passes_on_a_site_of_the_library(site):
    assert replay(amend(load_scenario("healthy"), site=site), CLIENTS["reference"]).verdict == "pass"


@pytest.mark.slow
@pytest.mark.parametrize("site", SITES)
def test_every_scenario_runs_on_a_site(site):
    loaded = load_site(site)
    results = {each.name: replay(amend(each, site=loaded), CLIENTS["reference"]) for each in library()}
    assert {name: result.findings for name, result in results.items() if result.verdict == "fail"} == {}


def test_a_workload_is_cut_to_the_sites_default_partition():
    sizes = {each.nodes for each in amend(load_scenario("job-crash"), site="small-lab").workload}
    assert max(sizes) == 3


def test_without_accounting_jobs_are_not_purged_early():
    assert on("small-lab", "early-purge").min_job_age == 300


@pytest.mark.fake_slurm(site="gpu-cluster")
def test_the_marker_takes_a_site(fake_slurm):
    assert fake_slurm.command("sinfo", "-hp", "interactive", "-o", "%N %G").stdout == "viz[1-2] gpu:l4:2\n"
