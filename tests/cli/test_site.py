"""`fakeslurm site`, and --site."""

import json
import os
import shutil
import tomllib

import pytest

from fakeslurm.scenario import load_scenario
from tests.real_cluster import real_cluster
from tests.shell import FAKESLURM, ROOT, fakeslurm, output

CLUSTERS = ROOT / "tests/conformance/clusters"
# Real sinfo gives a node's partitions in no fixed order, unless it is told to sort by them.
LISTINGS = "sinfo; sinfo -N -S N,P -o '%N %P %c %z %m %d %w %f %G'"
LISTINGS += "; scontrol -a show partition; sacctmgr -P show qos"
CONF = "Prolog=/bin/false\nClusterName=ours\n"
CONF += "NodeName=w[1-2] RealMemory=99\nPartitionName=p Nodes=ALL Default=YES\n"
PEOPLE = """
[cluster]
caller = "me"
accounting_enforce = ["qos"]
down_nodes = [{ names = "node4", state = "drain", reason = "ask zelda" }]
qos = [{ name = "high", description = "for zelda", max_wall = "1h", max_tres_per_user = "cpu=2,mem=1G" }]
accounts = [
    { name = "science", grp_jobs = 7 },
    { name = "physics", parent = "science", description = "zelda's", qos = ["normal", "high"] },
    { name = "bio", parent = "science" },
    { name = "zelda-lab" },
]
users = [{ name = "me", accounts = ["physics", "bio"] }, { name = "zelda", accounts = ["zelda-lab", "bio"] }]
"""


def test_the_variable_selects_a_site(work):
    (work / "slurm.conf").write_text(CONF)
    env = {**os.environ, "FAKESLURM_SITE": "slurm.conf"}
    assert output(*FAKESLURM, "run", "--", "sinfo", "-ho", "%P %N %m", env=env) == "p* w[1-2] 99\n"


def test_a_partitions_binding_is_shown_in_slurms_words(work):
    (work / "slurm.conf").write_text(CONF.replace("Default=YES", "CpuBind=Core,v"))
    shown = output(*FAKESLURM, "run", "--site", "slurm.conf", "--", "scontrol", "show", "partition")
    assert " CpuBind=verbose,cores " in shown


def test_check_runs_each_scenario_on_the_site_and_warns_once(work):
    (work / "slurm.conf").write_text(CONF)
    client = "sbatch -W -w w2 --wrap true; exit 1"
    arguments = "--site", "slurm.conf", "-s", "healthy", "-s", "job-crash", "--json"
    result = fakeslurm("check", *arguments, "--keep", "logs", "--", "sh", "-c", client)
    assert result.stderr.count("Prolog") == 1
    assert len(json.loads(result.stdout)["results"]) == 2
    assert "--site slurm.conf" in result.stdout
    assert all("Submitted batch job" in log.read_text() for log in work.glob("logs/*.log"))
    assert len(list(work.glob("logs/*.log"))) == 2


def test_no_output_replaces_a_file_of_the_site(work, invoke):
    (work / "slurm.conf").write_text(f"{CONF}Include empty.conf\n")
    (work / "empty.conf").touch()
    result = invoke("replay", "healthy", "--site", "slurm.conf", "--journal", "empty.conf")
    assert (result.exit_code, "would overwrite the site" in result.output) == (2, True)


def test_a_slurm_conf_is_printed_as_its_release_reads_it(work, invoke):
    (work / "slurm.conf").write_text(CONF)
    (work / "ours.toml").write_text(invoke("site", "slurm.conf", "--slurm-version", "22.05").stdout)
    cluster = load_scenario("ours.toml").cluster
    assert (cluster.slurm_version, cluster.allocation_unit) == ("22.05", "node")
    assert "needs a FILE" in invoke("site", "--slurm-version", "22.05").stderr


def test_a_survey_keeps_odd_names(work):
    script = 'sacctmgr -i add account lab:dev; sacctmgr -i add user root account=lab:dev; "$@" >ours.toml'
    output(*FAKESLURM, "run", "--", "sh", "-c", script, "sh", *FAKESLURM, "site")
    assert "lab:dev" in [account.name for account in load_scenario("ours.toml").cluster.accounts]


def test_a_survey_keeps_a_partitions_qos_that_sacctmgr_hides(work):
    (work / "s.toml").write_text("[cluster]\nqos.name = 'q'\npartitions = { name = 'p', qos = 'q' }")
    survey = output(*FAKESLURM, "run", "-s", "s.toml", "--fault", "hidden-accounts", "--", *FAKESLURM, "site")
    assert tomllib.loads(survey)["cluster"]["qos"] == [{"name": "q"}]


def test_without_a_slurm_it_says_so(work):
    result = fakeslurm("site", env={**os.environ, "PATH": str(work)})
    assert (result.returncode, result.stdout) == (2, "")
    assert "there is no scontrol on PATH" in result.stderr


def test_a_survey_only_reads_and_keeps_no_other_person(work):
    (work / "people.toml").write_text(PEOPLE)
    survey = output(*FAKESLURM, "run", "-s", "people.toml", "--journal", "calls", "--", *FAKESLURM, "site")
    assert "zelda" not in survey
    calls = [line for line in map(json.loads, (work / "calls").read_text().splitlines()) if "argv" in line]
    assert ["show" in call["argv"] for call in calls] == [True] * 6
    (work / "ours.toml").write_text(survey)
    script = (
        f"{LISTINGS}; sacctmgr -P show assoc account=science,physics format=account,parentname,qos,grpjobs"
    )
    script += "; sbatch -QH --wrap true; squeue -o '%a %q'"
    before, after = (
        output(*FAKESLURM, "run", "--site", name, "--", "sh", "-c", script)
        for name in ("people.toml", "ours.toml")
    )
    assert after == before


@pytest.mark.real_slurm
@pytest.mark.skipif(bool(os.geteuid()) or not shutil.which("slurmctld"), reason="needs root and Slurm")
@pytest.mark.parametrize("site", ["campus", "all-settings"])
def test_a_survey_of_real_slurm_lists_the_same(site, work, monkeypatch):
    monkeypatch.setenv("SITE", str(CLUSTERS / site / "slurm.conf"))
    with real_cluster() as (_, env):
        for words in (
            "add qos long MaxWall=7-0 MaxTRESPerUser=cpu=64,mem=100G,gres/gpu=2 Flags=DenyOnLimit Priority=5",
            "add qos scavenge UsageFactor=0.5 MaxSubmitJobsPerUser=9 GraceTime=90 PreemptMode=requeue",
            "modify qos normal set Preempt=scavenge GrpJobs=100",
        ):
            output("sacctmgr", "-i", *words.split(), env=env)
        real = output("sh", "-c", LISTINGS, env=env)
        (work / "ours.toml").write_text(output(*FAKESLURM, "site", env=env))
    assert output(*FAKESLURM, "run", "--site", "ours.toml", "--", "sh", "-c", LISTINGS) == real
