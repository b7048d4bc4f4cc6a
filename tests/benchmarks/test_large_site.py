"""A large site's start, against the default cluster's."""

import sys
from pathlib import Path

import pytest

from tests.shell import output

NODES, ACCOUNTS, USERS = 10_000, 500, 4_500


def write_site(folder):
    """A line for each node, as a site's tools write them, and 5,000 associations."""
    lines = ["AccountingStorageType=accounting_storage/slurmdbd", "AccountingStorageEnforce=limits"]
    lines += (
        f"NodeName=n{n:05} Sockets=2 CoresPerSocket=32 RealMemory=250000 Features=rack{n // 100}"
        for n in range(NODES)
    )
    lines += ["PartitionName=all Nodes=ALL Default=YES", "PartitionName=half Nodes=n[00000-04999]"]
    (folder / "slurm.conf").write_text("\n".join(lines))
    accounts = (f'{{ name = "a{n}", grp_tres = "cpu=1000" }},' for n in range(ACCOUNTS))
    users = (f'{{ name = "u{n}", accounts = ["a{n % ACCOUNTS}"] }},' for n in range(USERS))
    (folder / "accounts.toml").write_text(
        "\n".join(["[cluster]", "accounts = [", *accounts, "]", "users = [", *users, "]"])
    )


@pytest.mark.parametrize("side", ["ours", "theirs"])
@pytest.mark.parametrize("form", ["slurm.conf", "scenario"])
def test_start(benchmark, row, work, form, side):
    fakeslurm = Path(sys.executable).with_name("fakeslurm")
    write_site(work)
    options = ["--site", "slurm.conf", "-s", "accounts.toml"]
    if form == "scenario":
        (work / "site.toml").write_text(output(fakeslurm, "site", "slurm.conf"))
        options[1] = "site.toml"
    benchmark.pedantic(output, (fakeslurm, "run", *(options if side == "ours" else ()), "squeue"), rounds=10)
    row(f"start 10,000 nodes, 5,000 associations ({form})", 5, side)
