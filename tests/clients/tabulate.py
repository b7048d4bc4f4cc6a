"""tabulate.py [DRIVER...]: renews these drivers, or all, in docs/real-clients.md. Run install.sh first.

Each driver's results, output and journals are kept in a temporary folder, so that its failures can be read.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
PAGE = HERE.parents[1] / "docs/real-clients.md"
# The packages whose versions matter, for each driver.
DRIVERS = {
    "aiida": ["aiida-core"],
    "cerulean": ["cerulean"],
    "dask-jobqueue": ["dask-jobqueue"],
    "reframe-3.11": ["reframe-hpc"],
    "reframe": ["reframe-hpc"],
    "snakemake": ["snakemake", "snakemake-executor-plugin-slurm"],
    "submitit": ["submitit"],
}
CHECKS_AT_ONCE = os.cpu_count() + 1
SLOWEST = ("aiida", "dask-jobqueue", "snakemake")  # they start first
# A client that spins is held to the wall clock, however many copies of it share the cores.
SPINNERS = {"reframe-3.11": ("--parallel", "4")}


def check(driver, scenarios, *options):
    """The results as JSON has them. No scenarios means the whole library."""
    chosen = [word for scenario in scenarios for word in ("-s", scenario)]
    command = [sys.executable, "-m", "fakeslurm", "check", "--json", *options, *chosen]
    with tempfile.TemporaryDirectory() as scratch:
        # The limit that counts is check's, so the driver's own is put out of reach.
        environment = os.environ | {"TMPDIR": scratch, "CLIENT_TIMEOUT": "inf"}
        done = subprocess.run(
            [*command, "--", HERE / f"{driver}.sh", "one"], env=environment, stdout=subprocess.PIPE
        )
    return json.loads(done.stdout)["results"]


def check_library(driver, kept):
    results = check(driver, [], *SPINNERS.get(driver, ()), "--keep", kept / driver)
    (kept / f"{driver}.json").write_text(json.dumps(results))
    return results


def cell(result):
    return {"pass": "pass", "inconclusive": "-"}.get(result["verdict"]) or f"**{result['cause']}**"


def versions(driver):
    pins = dict(
        line.split("==") for line in (HERE / f"pins/{driver}.txt").read_text().split() if "==" in line
    )
    return ", ".join(f"{package} {pins[package]}" for package in DRIVERS[driver])


def table(heading, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, ["---"] * len(heading), *rows])


def read_table(text):
    """By the first cell of each row, the row's cells by their heading."""
    heading, _, *rows = (line.strip("| ").split(" | ") for line in text.splitlines())
    return {row[0]: dict(zip(heading, row, strict=True)) for row in rows}


def tables(results, earlier):
    """Drivers that have no results keep their earlier cells."""
    verdicts, details = map(read_table, earlier.strip().split("\n\n"))
    for driver, outcomes in results.items():
        by_name = {f"`{result['scenario']}`": result for result in outcomes}
        blank = dict.fromkeys(DRIVERS, "?")
        verdicts = {
            name: {"Scenario": name, **blank, **verdicts.get(name, {}), driver: cell(result)}
            for name, result in by_name.items()
        }
        healthy = by_name["`healthy`"]
        details[driver] = {
            "Driver": driver,
            "Version": versions(driver),
            "Calls when healthy": str(healthy["load"]["calls"]),
            "Warnings when healthy": ", ".join(finding["kind"] for finding in healthy["findings"]) or "none",
        }
    rows = [[*each.values()] for each in (verdicts, details)]
    return "\n".join(table([*each[0]], [row.values() for row in each]) for each in rows)


def main(drivers):
    kept, started = Path(tempfile.mkdtemp(prefix="real-clients-")), time.monotonic()
    drivers = sorted(drivers, key=lambda name: name not in SLOWEST)
    with ThreadPoolExecutor(CHECKS_AT_ONCE) as pool:
        results = dict(zip(drivers, pool.map(lambda name: check_library(name, kept), drivers), strict=True))
    print(f"That took {(time.monotonic() - started) / 60:.1f} minutes. The runs are kept in {kept}")
    generated = re.compile(r"(?<=<!-- tables -->\n).*(?=<!-- end of tables -->)", re.DOTALL)
    PAGE.write_text(generated.sub(lambda old: f"\n{tables(results, old[0])}\n", PAGE.read_text()))


if __name__ == "__main__":
    main(sys.argv[1:] or list(DRIVERS))
