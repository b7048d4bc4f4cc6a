"""slurm.conf as administrators write it. What real Slurm makes of such files is in the conformance cases."""

import os
import re
import warnings

import pytest

from fakeslurm.scenario import ScenarioError
from fakeslurm.scenario.format import ScenarioFile
from fakeslurm.scenario.hardware import site_of
from fakeslurm.scenario.sites import load_site
from fakeslurm.scenario.slurm_conf.lines import MAX_BYTES

pytestmark = pytest.mark.usefixtures("work")

CLEAN = """\
ClusterName=lab
KillWait=10
NodeName=n[1-2] CPUs=8 RealMemory=16000 Features=fast,new
PartitionName=main Nodes=n[1-2] Default=YES MaxTime=60
"""


def save(**files):
    for name, text in files.items():
        path = name.replace("__", "/") + ".conf"
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with open(path, "wb") as file:
            file.write(text if isinstance(text, bytes) else text.encode())


def read(text, **others):
    save(slurm=text, **others)
    return site_of(ScenarioFile(cluster=load_site("slurm.conf").cluster))


@pytest.mark.parametrize(
    "written",
    [
        re.sub(r"\w+=", lambda key: key[0].upper(), CLEAN).replace("YES", "yes"),
        b"\xef\xbb\xbf" + CLEAN.replace(" Real", " \\\n  Real").replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("=", " = ").replace("\n", " \t# so = it is\n\n"),
        CLEAN.replace(" ", "\t").rstrip(),
        CLEAN.replace(" ", "\u00a0"),
        b"# Ren\xe9's file\n" + CLEAN.encode(),
        CLEAN.replace("fast,new", '"fast,new"').replace("Features", "Feature").replace("CPUs", "Procs"),
        CLEAN.replace("fast,", "fast,\\  # and\n"),
        CLEAN.replace("NodeName=n[1-2]", "NodeName=DEFAULT") + "NodeName=n1\nNodeName=n2\n",
        CLEAN.replace("PartitionName=main", "PartitionName=default") + "PartitionName=main\n",
        "".join(reversed(CLEAN.splitlines(keepends=True))),
        "KillWait=99\n" + CLEAN.replace("MaxTime=60", "MaxTime=0-1"),
        CLEAN + "SlurmctldHost=head(10.0.0.1)\nFastSchedule=1\nMailProg=\nSlurmctldPort=6817-6820\n",
    ],
    ids=lambda _: "",
)
def test_any_way_of_writing_gives_the_same_site(written):
    clean = read(CLEAN)
    assert (clean.kill_wait, clean.nodes[1].memory, clean.partitions[0].max_time) == (10, 16000, 60)
    assert read(written) == clean


@pytest.mark.parametrize(
    "line",
    [
        "Include parts/lab.conf",
        "INCLUDE parts/%c.conf",
        "include parts/*.conf",
        "Include /nowhere/parts/lab.conf",
    ],
)
def test_include(line):
    first, *rest = CLEAN.splitlines(keepends=True)
    parts = {"parts__lab": "Include more/rest.conf", "parts__more__rest": "".join(rest)}
    assert read(first + line, **parts) == read(CLEAN)


def test_what_is_left_out_has_slurms_default():
    site = read("NodeName=n1\nPartitionName=p Nodes=n1\n")
    assert (site.nodes[0].cpus, site.nodes[0].memory) == (1, 1)
    assert (site.accounting, site.default_memory, site.max_job_count) == (False, None, 10_000)


def test_a_partition_without_nodes():
    site = read(CLEAN + 'PartitionName=a Nodes= MaxTime=5\nPartitionName=b Nodes=""\nPartitionName=c\n')
    assert [each.nodes for each in site.partitions[1:]] == [(), (), ()]
    assert site.partitions[1].max_time == 5


def test_a_node_set_has_its_nodes_and_those_with_its_feature():
    site = read(CLEAN + "NodeName=m[1-2]\nNodeSet=s Nodes=m2 Feature=new\nPartitionName=p Nodes=s\n")
    assert set(site.partitions[1].nodes) == {"m2", "n1", "n2"}


@pytest.mark.filterwarnings("ignore:.*not modelled")
def test_a_partition_keeps_odd_names_and_several_parameters():
    line = "PartitionName=a:b AllowAccounts=lab:dev,me@x SelectTypeParameters=CR_Core_Memory,CR_LLN\n"
    settings = read(CLEAN + line).partitions[1].settings
    assert (settings.allow_accounts, settings.select_parameters) == (
        ("lab:dev", "me@x"),
        "CR_CORE_MEMORY,CR_LLN",
    )


def test_an_alternate_that_does_not_exist_is_only_named():
    with pytest.warns(
        UserWarning, match="slurm.conf: the alternate of the partition p: unknown partition 'x'"
    ):
        assert read(CLEAN + "PartitionName=p Alternate=x\n").partitions[1].settings.alternate == "x"


def test_gres_conf_ties_gpus_to_sockets():
    node = "NodeName=g1 Sockets=2 CoresPerSocket=4 Gres=gpu:a:1,gpu:b:2,scratch:2G\n"
    gres = (
        "AutoDetect=off\nName=gpu Type=a File=/dev/a Cores=4-7\nName=gpu Type=b File=/dev/b[0-1] Cores=0,7\n"
    )
    found = read(CLEAN + node, gres=gres).nodes[-1].gres
    assert [(each.type, each.count, each.sockets) for each in found] == [
        ("a", 1, (1,)),
        ("b", 2, (0, 1)),
        (None, 2 << 30, ()),
    ]


def test_what_is_not_modelled_is_named_once_and_never_run(work):
    (work / "hook").write_text(f"#!/bin/sh\ntouch {work}/ran\n")
    (work / "hook").chmod(0o755)
    more = (
        f"Prolog={work}/hook\nPreemptMode=OFF\nTaskPlugin=task/affinity,task/cgroup\nJobSubmitPlugins=lua\n"
    )
    more += "NodeName=a CoreSpecCount=1\nNodeName=b CoreSpecCount=2\nAccountingStoragePass=hunter2\n"
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        site = read(CLEAN + more)
    assert [str(each.message).rpartition(": ")[2] for each in caught] == [
        "JobSubmitPlugins, Prolog, TaskPlugin=task/cgroup, CoreSpecCount"
    ]
    assert "hunter2" not in repr(site)
    assert not (work / "ran").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("KilWait=3", "line 5: KilWait: unknown setting 'KilWait'; did you mean 'KillWait'?"),
        ("KillWait=soon", "line 5: KillWait: expected a whole number, not 'soon'"),
        ("KillWait 3", "line 5: expected KEY=VALUE, not 'KillWait'"),
        ("RequeueExit=1,9-3", "line 5: RequeueExit: '9-3' is not a number from 0 to 9999, or a rising range"),
        ("RequeueExit=" + "0-9999," * 11, "line 5: RequeueExit: the list comes to more than 100000 numbers"),
        ("MaxArraySize=5000000", "line 5: MaxArraySize: must be from 0 to 4000001"),
        ("PrivateData=jobs,secrets", "line 5: PrivateData: unknown value 'secrets'"),
        ("SelectType=select/best", "line 5: SelectType: unknown plugin 'best'"),
        ("KillWait=3 NodeName=x", "line 5: NodeName: must start a line"),
        ("NodeName=n2", "line 5: NodeName: the node 'n2' is named twice"),
        ("NodeName=x[3-1]", "line 5: NodeName: invalid range '3-1'"),
        ("NodeName=x \\\n RealMemory=16G", "line 6: RealMemory: Slurm takes megabytes with no unit here"),
        ("NodeName=x \\\n \\\n Wieght=1", "line 7: Wieght: unknown key of a node 'Wieght'; did you mean"),
        ('NodeName=x Reason="no fan', "line 5: 'Reason' has quotes that do not match"),
        ("NodeName=x Reason=no fan", "line 5: expected KEY=VALUE, not 'fan'; a value with blanks needs"),
        ("NodeName=x Gres=gpu:a:b:2", "line 5: Gres: 'gpu:a:b:2' is not a resource"),
        ("NodeName=x State=asleep", "line 5: State: unknown value 'asleep'"),
        ("NodeName=x[1-20000]", "line 5: NodeName: a cluster can have at most 20000 nodes"),
        ("NodeName=x[1-60000]y[1-60000]", "line 5: NodeName: the host list names more than"),
        ("PartitionName=main", "line 5: PartitionName: there is already a partition main"),
        ("PartitionName=p Nodes=n3", "line 5: Nodes: unknown node 'n3'"),
        ("PartitionName=p MaxTime=1h", "line 5: MaxTime: expected a time such as"),
        ("PartitionName=DEFAULT State=shut\nPartitionName=p", "line 5: State: unknown value 'shut'"),
        (
            "PartitionName=p TRESBillingWeights=gold=1",
            "line 5: TRESBillingWeights: 'gold=1' is not the weight",
        ),
        ("Include gone.conf", "line 5: Include: there is no file 'gone.conf'"),
        ("Include /dev/zero", "line 5: Include: there is no file '/dev/zero'"),
        ("Include slurm.conf", "line 5: Include: this is a loop: slurm.conf includes slurm.conf"),
        ("#" * MAX_BYTES, "a site's files can have at most 8 MB together"),
        ("\n" * 200_000, "a site's files can have at most 200000 lines together"),
        ("\0", "this is not plain text; save the file as UTF-8"),
    ],
    ids=lambda text: text[:20].replace("\0", "NUL"),
)
def test_a_mistake_names_the_file_and_the_line(line, message):
    with pytest.raises(ScenarioError) as error:
        read(CLEAN + line)
    assert str(error.value).startswith(f"slurm.conf: {message}")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"a": "\nInclude b.conf", "b": "Include a.conf"},
            "b.conf: line 1: .* a.conf includes b.conf includes a",
        ),
        ({"a": "\nMaxJobCount=many"}, "a.conf: line 2: MaxJobCount"),
        ({"a": "", "gres": "Name=gpu\nName=gpu Typ=a"}, "gres.conf: line 2: Typ"),
        ({"a": "Include b.conf\n" * 40, "b": "Include c.conf\n" * 40, "c": ""}, ".* at most 1000 files"),
    ],
)
def test_a_mistake_in_another_file(files, message):
    with pytest.raises(ScenarioError, match=f"^{message}"):
        read(CLEAN + "Include a.conf", **files)


def test_a_file_that_is_only_a_part():
    with pytest.raises(ScenarioError, match="has no nodes; is this a whole"):
        read("ClusterName=lab\n")


@pytest.mark.parametrize(("key", "kills"), [("DependencyParameters", True), ("SchedulerParameters", False)])
def test_kill_invalid_depend_counts_only_among_the_dependency_parameters(key, kills):
    assert read(f"{CLEAN}{key}=kill_invalid_depend\n").kill_on_invalid_dependency is kills
