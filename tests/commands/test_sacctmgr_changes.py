"""What sacctmgr's changes do beyond the recorded cases: files as people save them, and callers at once."""

import pytest

from fakeslurm.releases import RELEASES
from tests.harness import Harness

SETUP = (
    "add qos high priority=3 maxwall=90 maxtrespu=cpu=4,mem=1500",
    "add account science description=a:b fairshare=4 grptres=mem=3G qos=normal,high defaultqos=high",
    "add account physics parent=science maxjobs=2 fairshare=parent",
    "add user ada account=physics,science adminlevel=operator qos-=normal",
    "add user ada account=physics partition=debug maxwall=10",
    "add coordinator account=physics names=ada",
)


def manage(slurm, *commands):
    return [slurm.output("sacctmgr", "-iP", *command.split()) for command in commands]


def listings(slurm):
    shown = manage(slurm, "show assoc", "show user withcoord", "show account")
    return [sorted(text.splitlines()) for text in shown]


@pytest.mark.parametrize("version", RELEASES)
@pytest.mark.parametrize(
    "save", [str, lambda text: "\ufeff" + text.replace("\n", " \r\n")], ids=["as-dumped", "on-windows"]
)
def test_a_dump_loads_into_the_same_database(version, save):
    first, second = Harness(version), Harness(version)
    manage(first, *SETUP, "dump fake file=site.cfg")
    second.machine.files["site.cfg"] = save(first.machine.files["site.cfg"])
    manage(second, SETUP[0], "load site.cfg")
    assert listings(second) == listings(first)
    assert "Nothing new added" in manage(second, "load site.cfg")[0]


@pytest.mark.parametrize("line", ["Account - bad:Colour=red", "Account - ''", "User - ''", "User -"])
def test_a_file_with_a_wrong_line_changes_nothing(line):
    slurm = Harness()
    before = listings(slurm)
    slurm.machine.files["site.cfg"] = f"Cluster - fake\nParent - root\nAccount - good\n{line}\n"
    assert slurm.run("sacctmgr", "-i", "load", "site.cfg").status == 1
    assert listings(slurm) == before


def test_an_account_cannot_move_below_itself():
    slurm = Harness()
    manage(slurm, *SETUP)
    before = listings(slurm)
    assert slurm.run("sacctmgr", "-i", "modify", "account", "science", "set", "parent=physics").status == 1
    assert listings(slurm) == before


@pytest.mark.parametrize("doomed", ["qos normal", "user root", "user root account=root"])
def test_the_commands_still_answer_once_what_was_always_there_is_deleted(doomed):
    slurm = Harness()
    manage(slurm, f"delete {doomed}")
    slurm.submit()
    for listing in "sshare -al", "sacct -o qos,qosraw", "squeue -t all -o %all", "sacctmgr -s show user":
        slurm.output(*listing.split())
    assert slurm.output("sacct", "-nXP", "-o", "state") == "COMPLETED\n"
