import json
import sys
import tomllib
from pathlib import Path

import jsonschema
import pytest
from msgspec.structs import replace

from fakeslurm.scenario import (
    ScenarioError,
    amend,
    from_definition,
    library,
    library_text,
    load_scenario,
    to_definition,
    to_toml,
)
from fakeslurm.scenario.hardware import site_of
from fakeslurm.scenario.schema import json_schema
from fakeslurm.site.description import Gres, NodeConfig, Outcome, PartitionConfig, Site
from tests.shell import ROOT, fakeslurm, output

SAMPLE = Path(__file__).with_name("format-1.toml")
SCHEMA = ROOT / "docs/scenario.schema.json"


def load(work, content):
    (work / "s.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_scenario("s.toml")


def test_format_1_is_read_as_it_always_was():
    scenario = load_scenario(SAMPLE)
    definition = to_definition(scenario)
    del definition["cluster"]["nodes"], definition["cluster"]["partitions"]
    assert definition == {
        "format": 1,
        "description": "Café's cluster",
        "source": "https://example.org/report/1",
        "seed": 7,
        "cluster": {
            "name": "alps",
            "slurm_version": "22.05",
            "speed": 2.5,
            "accounting": False,
            "extern_step": True,
            "first_job_id": 1000,
            "min_job_age": 600,
            "max_submit_jobs": 100,
        },
        "background": {"users": 20, "jobs": 50, "lookup_delay": 0.002},
        "outcomes": [{"job_name": "cp2k*", "runtime": 5400, "exit_code": 9}],
        "faults": [
            {
                "kind": "accounting-lag",
                "events": ["start", "end"],
                "delay": 45,
                "job_name": "cp2k*",
                "after": 10,
                "duration": "forever",
                "skip": 1,
                "probability": 0.5,
                "times": 3,
            },
            {"kind": "controller-outage", "commands": ["squeue"], "mode": "timeout"},
        ],
        "workload": [
            {
                "clients": 2,
                "job_name": "cp2k",
                "count": 10,
                "runtime": 28,
                "exit_code": 9,
                "array": "0-3%2",
                "nodes": 2,
                "time_limit": 300,
                "retries": 1,
                "cancel_after": 20,
                "list_jobs": True,
            }
        ],
        "expect": {
            "states": {"FAILED": 80},
            "max_detection_delay": 120,
            "max_calls_per_minute": 60,
            "client_exit": "any",
        },
    }
    config = site_of(scenario)
    assert config.nodes[1:] == (
        NodeConfig("gpu02", 8, 65536, (Gres("gpu", "a100", 2),), ("ib",)),
        NodeConfig("cpu1", 4, 8000),
    )
    names = ("gpu01", "gpu02", "cpu1")
    assert config.partitions == (PartitionConfig("main", names, True, 1440), PartitionConfig("all", names))
    assert config.outcomes == (Outcome("cp2k*", 5400, 9),)


def test_an_empty_file_is_the_default_cluster(work):
    with pytest.warns(UserWarning, match="the file is empty"):
        scenario = load(work, "")
    assert site_of(scenario) == site_of(load_scenario(None)) == Site()


def test_nodes_without_partitions_give_one_default_partition(work):
    config = site_of(load(work, '[cluster]\nnodes = [{ names = "n[1-2]" }]'))
    assert config.partitions == (PartitionConfig("batch", ("n1", "n2"), default=True),)


def test_what_is_written_reads_back_the_same():
    for scenario in [load_scenario(SAMPLE), *library()]:
        assert from_definition(tomllib.loads(to_toml(scenario)), scenario.name) == replace(
            scenario, path=None
        )


def test_a_scenarios_name_finds_it_again(work):
    (work / "healthy").write_text("seed = 5")
    for given in None, "healthy", "./healthy", Path("healthy"), SAMPLE:
        scenario = load_scenario(given)
        assert load_scenario(scenario.name) == scenario
    assert (load_scenario("healthy").seed, load_scenario("./healthy").seed) == (0, 5)


@pytest.mark.parametrize("newline", [b"\r\n", b"\r"])
def test_a_byte_order_mark_and_line_ends_change_nothing(work, newline):
    saved = load(work, b"\xef\xbb\xbf" + SAMPLE.read_bytes().replace(b"\n", newline))
    assert to_definition(saved) == to_definition(load_scenario(SAMPLE))


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("[cluster]\nslurm_version = 22.05", "[cluster]\nslurm_version = '22.05'"),
        ("[cluster]\nslurm_version = '22.05.8'", "[cluster]\nslurm_version = '22.05'"),
        ("[Cluster]\nMin-Job-Age = 00:01:30", "[cluster]\nmin_job_age = 90"),
        ("[cluster]\naccounting = 'No'\nspeed = '2,5'", "[cluster]\naccounting = false\nspeed = 2.5"),
        (
            "[cluster.nodes]\nnames = ['a', 'b']\nfeatures = 'x, y'",
            "[[cluster.nodes]]\nnames = 'a,b'\nfeatures = ['x', 'y']",
        ),
        ('[cluster]\nname = " alps\\n"', "[cluster]\nname = 'alps'"),
        ("[background]\nusers = '2,000'\njobs = 5e3", "[background]\nusers = 2000\njobs = 5000"),
        (
            "[faults]\nkind = ' Accounting_Lag'\nevents = 'END'",
            "[[faults]]\nkind = 'accounting-lag'\nevents = ['end']",
        ),
        ("faults = ['job-crash:probability=5%']", "[[faults]]\nkind = 'job-crash'\nprobability = 0.05"),
        ("[expect]\nstates = { oom = 1 }", "[expect]\nstates = { OUT_OF_MEMORY = 1 }"),
    ],
)
def test_as_people_type_it(work, typed, clean):
    assert load(work, typed) == load(work, clean)


@pytest.mark.parametrize(
    ("table", "typed", "clean"),
    [
        ("[[cluster.partitions]]\nname = 'p'\nnodes", "'all'", "'node[1-4]'"),
        ("[[cluster.down_nodes]]\nnames", "'All'", "'node[1-4]'"),
        ("[[cluster.partitions]]\nname = 'p'\nbilling_weights", "'cpu = 1, mem=0.25G'", "'cpu=1,mem=0.25G'"),
        ("[[cluster.partitions]]\nname = 'p'\nbilling_weights", "['cpu=1', 'mem=1']", "'cpu=1,mem=1'"),
        ("[[cluster.nodes]]\nnames = 'n'\ngres", "['gpu:2', 'nic']", "'gpu:2,nic'"),
        ("[[cluster.nodes]]\nnames = 'n'\ngres", "'nvme:100G'", f"'nvme:{100 << 30}'"),
        ("[[cluster.nodes]]\nnames = 'n'\ngres", "'gpu:16gb'", "'gpu:16gb:1'"),
        ("[[cluster.nodes]]\nnames = 'n'\ngres", "'GPU:16gb'", "'GPU:16gb:1'"),
        ("[[cluster.qos]]\nname = 'q'\nmax_tres", "['cpu=1', 'mem=1G']", "'cpu=1,mem=1G'"),
        ("[cluster]\nlicenses", "['a:2', 'b']", "'a:2,b'"),
        ("[cluster]\nextra_tres", "['gres/gpu', 'gres/nic']", "'gres/gpu,gres/nic'"),
    ],
)
def test_natural_spellings_give_the_same_site(work, table, typed, clean):
    assert site_of(load(work, f"{table} = {typed}")) == site_of(load(work, f"{table} = {clean}"))


def test_a_node_may_be_called_all(work):
    site = site_of(load(work, "[cluster]\nnodes.names = 'all,b'\npartitions = { name = 'p', nodes = 'all' }"))
    assert site.partitions[0].nodes == ("all",)


def test_a_gpus_type_may_be_a_mig_profile(work):
    site = site_of(load(work, "[[cluster.nodes]]\nnames = 'n'\ngres = 'gpu:a100_1g.10gb+me:2(S:0-1)'"))
    assert site.nodes[0].gres == (Gres("gpu", "a100_1g.10gb+me", 2, sockets=(0, 1)),)


def test_an_alternate_that_does_not_exist_is_named(work):
    with pytest.warns(UserWarning, match="alternate of the partition p: .*'lnog'; did you mean 'long'"):
        load(work, "[cluster]\npartitions = [{ name = 'p', alternate = 'lnog' }, { name = 'long' }]")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[clustr]", "unknown key 'clustr'; did you mean 'cluster'?"),
        ("[cluster]\nsped = 2", "cluster: unknown key 'sped'; did you mean 'speed'?"),
        ("speed = 2", "unknown key 'speed'; it belongs under [cluster]"),
        (
            "[[faults]]\nkind = 'lost-reply'\nseed = 1",
            "faults[0]: unknown lost-reply key 'seed'; it belongs at the top of the file",
        ),
        ("format = 2\nnew = 1", "format: this fakeslurm reads format 1, not 2"),
        ("cluster = 3", "cluster: expected a table such as { name = ... }, not 3"),
        ('[cluster]\nnodes = "n[1-3]"', "expected a table such as { names = ... }"),
        ("[cluster]\nspeed = 0", "cluster.speed: must be from 0.001 to 1000000, not 0"),
        ("[cluster]\nspeed = nan", "cluster.speed: must be from 0.001 to 1000000, not nan"),
        ("[cluster]\nspeed = true", "cluster.speed: expected a number, not true"),
        (
            "[cluster]\nslurm_version = '23.02'",
            "cluster.slurm_version: unknown Slurm version '23.02'; choose from 22.05, 24.11",
        ),
        (
            "[cluster]\nmin_job_age = '10:00'",
            'cluster.min_job_age: \'10:00\' is ambiguous: write "10m0s" or "10h0m"',
        ),
        ("[cluster]\nname = 'my cluster'", "cluster.name: 'my cluster' is not a name"),
        ("[[cluster.nodes]]\ncpus = 2", "cluster.nodes[0]: the key names is missing"),
        (
            "[[cluster.nodes]]\nnames = 'n[1-99999999999]'",
            "cluster.nodes[0].names: the range '1-99999999999' has more than",
        ),
        ("[[cluster.nodes]]\nnames = 'n[1-9999][1-9999]'", "at most 20000 nodes"),
        ("[[cluster.nodes]]\nnames = 'n[1-20001]'", "at most 20000 nodes"),
        ("[[cluster.nodes]]\nnames = 'n[2-1]'", "cluster.nodes[0].names: invalid range '2-1'"),
        ("[[cluster.nodes]]\nnames = 'n1,n[1-2]'", "the node n1 is named twice"),
        (
            "[[cluster.nodes]]\nnames = 'n'\nmemory = '8 bits'",
            "cluster.nodes[0].memory: '8 bits' is not a size",
        ),
        (
            "[[cluster.nodes]]\nnames = 'n'\ngres = 'gpu=2'",
            "cluster.nodes[0].gres: 'gpu=2' is not a resource",
        ),
        (
            "[[cluster.nodes]]\nnames = 'n'\ngres = 'gpu:2(S:4)'",
            "cluster.nodes[0].gres: '4' is not a socket from 0 to 3",
        ),
        (
            "[cluster]\nqos.name = 'short'\npartitions = { name = 'p', qos = 'shrot' }",
            "cluster.partitions[0].qos: unknown QOS 'shrot'; did you mean 'short'?",
        ),
        (
            "[[cluster.partitions]]\nname = 'p'\nnodes = 'node5'",
            "unknown node 'node5'; the nodes are 'node[1-4]'",
        ),
        (
            "[cluster]\npartitions = [{ name = 'p' }, { name = 'p' }]",
            "cluster.partitions[1].name: there is already",
        ),
        pytest.param(
            "[[cluster.nodes]]\nnames = 'n[1-2001]'\n"
            + "".join(f"[[cluster.partitions]]\nname = {n}\n" for n in range(100)),
            "cluster.partitions[99].nodes: the partitions' sizes add up to more than 200000",
            id="memberships",
        ),
        ("[background]\njobs = 999999999", "background.jobs: must be from 0 to 200000, not 999999999"),
        ("[[outcomes]]\nexit_code = 256", "outcomes[0].exit_code: must be from 0 to 255, not 256"),
        ("[[faults]]\ndelay = 1", "faults[0]: the key kind is missing"),
        (
            "[[faults]]\nkind = 'acounting-lag'",
            "faults[0].kind: unknown fault kind 'acounting-lag'; did you mean 'accounting-lag'?",
        ),
        ("[[workload]]\narray = 5", "workload[0].array: 5 is ambiguous"),
        (
            "[[workload]]\narray = '0-99999999999'",
            "workload[0].array: '0-99999999999' is not a list of indices",
        ),
        ("[[workload]]\nclients = 1000\ncount = 10000", "workload: comes to more than 1000000 jobs"),
        (
            "[expect]\nstates = { FAILD = 1 }",
            "expect.states: unknown final state 'FAILD'; did you mean 'FAILED'?",
        ),
        ("[expect]\nstates = { FAILED = -1 }", "expect.states: FAILED: must be from 0 to"),
        ("seed = 1\n[cluster]\nmin_job_age = 5m", "line 3: not valid TOML"),
        ("[cluster]\nmin_job_age = 5m", 'text needs quotes, as in min_job_age = "5m"'),
        ("```toml\nseed = 1\n```", "remove the ``` lines"),
        ("seed =\u00a01", "it holds a no-break space"),
        ("description = \u201cnice\u201d", "use straight quotes"),
        pytest.param("\ndescription = 'é'".encode("latin-1"), "line 2 is not UTF-8", id="latin-1"),
        pytest.param("seed = 1".encode("utf-16"), "line 1 is not UTF-8", id="utf-16"),
        pytest.param("#" * 2**22 + "\n", "at most 4 MB", id="huge"),
        pytest.param("seed = " + "[" * 5000, "nested too deeply", id="deep"),
        pytest.param("seed = " + "9" * 5000, "digits", id="long-number"),
        pytest.param("[cluster]\nspeed = 0x" + "f" * 5000, "over 30 digits", id="long-hex"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_cause(work, content, message):
    with pytest.raises(ScenarioError) as error:
        load(work, content)
    assert str(error.value).startswith("s.toml: ")
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("helthy", "unknown scenario 'helthy'; did you mean 'healthy'?"),
        ("missing.toml", "missing.toml: No such file or directory"),
        (".", r"\.: Is a directory"),
        ("/dev/zero", "at most 4 MB"),
    ],
)
def test_a_scenario_that_cannot_be_had(work, name, message):
    with pytest.raises(ScenarioError, match=message):
        load_scenario(name)


def test_a_bad_scenario_exits_2_before_anything_starts(work):
    (work / "s.toml").write_text("[[cluster.nodes]]\nnames = 'n[1-99999999999]'")
    result = fakeslurm("run", "-s", "s.toml", "--", "touch", "ran")
    assert (result.returncode, result.stdout, (work / "ran").exists()) == (2, "", False)
    assert "s.toml: cluster.nodes[0].names" in result.stderr


def test_amending_adds_faults_and_replaces_only_what_is_given():
    sample = load_scenario(SAMPLE)
    amended = amend(sample, faults=["squeue-gap"], seed=0, speed=None, slurm_version="24.11")
    assert [fault.kind for fault in amended.faults] == ["accounting-lag", "controller-outage", "squeue-gap"]
    assert (amended.seed, amended.cluster.speed, amended.cluster.slurm_version) == (0, 2.5, "24.11")
    with pytest.raises(ScenarioError, match="speed: must be from"):
        amend(sample, speed=-1)


def test_the_committed_schema_is_current():
    """To renew it: python -m tests.scenario.test_files"""
    assert json.loads(SCHEMA.read_text()) == json_schema()


def test_the_schema_takes_good_files_and_refuses_bad_ones():
    validator = jsonschema.Draft202012Validator(json_schema())
    validator.check_schema(json_schema())
    for text in [SAMPLE.read_text(encoding="utf-8"), *(library_text(each.name) for each in library())]:
        validator.validate(tomllib.loads(text))
    for bad in {"sede": 1}, {"faults": [{"kind": "job-crash", "commands": ["sacct"]}]}, {"faults": [{}]}:
        assert not validator.is_valid(bad)


def test_loading_a_scenario_imports_nothing_heavy():
    code = "import sys, fakeslurm.scenario as s; s.load_scenario('accounting-lag'); print(*sys.modules)"
    assert {"faker", "tomli_w", "difflib"}.isdisjoint(output(sys.executable, "-c", code).split())


if __name__ == "__main__":
    SCHEMA.write_text(json.dumps(json_schema(), indent=2) + "\n")
