"""Rewrites the tables of docs/real-clients.md. Run install.sh first."""

import json
import os
import re
import subprocess
import sys
import tempfile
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
SCENARIOS = [
    "healthy",
    "accounting-lag",
    "accounting-outage",
    "no-accounting",
    "port-exhaustion",
    "stale-id",
    "controller-timeout",
    "squeue-gap",
    "lost-reply",
    "submit-banner",
]
TIMEOUT = "3m"
DRIVERS_AT_ONCE = 4  # they mostly sleep, but a starved client polls too slowly to run out of ports


def check(driver, scenarios):
    """The results as JSON has them."""
    options = [word for scenario in scenarios for word in ("-s", scenario)]
    command = [sys.executable, "-m", "fakeslurm", "check", "--json", "--timeout", TIMEOUT, *options]
    with tempfile.TemporaryDirectory() as scratch:
        # The limit that counts is check's, so the driver's own is put out of reach.
        environment = os.environ | {"TMPDIR": scratch, "CLIENT_TIMEOUT": "3600"}
        done = subprocess.run(
            [*command, "--", HERE / f"{driver}.sh", "one"], env=environment, stdout=subprocess.PIPE
        )
    return json.loads(done.stdout)["results"]


def cell(result):
    errors = [finding["kind"] for finding in result["findings"] if finding["severity"] == "error"]
    return {"pass": "pass", "inconclusive": "-"}.get(result["verdict"]) or f"**{', '.join(errors)}**"


def versions(driver):
    pins = dict(
        line.split("==") for line in (HERE / f"pins/{driver}.txt").read_text().split() if "==" in line
    )
    return ", ".join(f"{package} {pins[package]}" for package in DRIVERS[driver])


def table(heading, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, ["---"] * len(heading), *rows])


def tables(results):
    verdicts = [
        [f"`{name}`", *(cell(results[driver][row]) for driver in DRIVERS)]
        for row, name in enumerate(SCENARIOS)
    ]
    details = []
    for driver in DRIVERS:
        healthy = results[driver][SCENARIOS.index("healthy")]
        warnings = ", ".join(finding["kind"] for finding in healthy["findings"]) or "none"
        details.append([driver, versions(driver), str(healthy["load"]["calls"]), warnings])
    return "\n".join(
        [
            table(["Scenario", *DRIVERS], verdicts),
            table(["Driver", "Version", "Calls when healthy", "Warnings when healthy"], details),
        ]
    )


def main():
    with ThreadPoolExecutor(DRIVERS_AT_ONCE) as pool:
        results = dict(zip(DRIVERS, pool.map(lambda driver: check(driver, SCENARIOS), DRIVERS), strict=True))
    generated = re.compile(r"(?<=<!-- tables -->\n).*(?=<!-- end of tables -->)", re.DOTALL)
    PAGE.write_text(generated.sub(lambda _: f"\n{tables(results)}\n", PAGE.read_text()))


if __name__ == "__main__":
    main()
