import json
import os
import subprocess
import sys
from pathlib import Path

from common import BIN, ONE, WORK, accounted, main, same

CONFIG = {
    "systems": [
        {
            "name": "ci",
            "hostnames": [".*"],
            "partitions": [
                {"name": "batch", "scheduler": "slurm", "launcher": "srun", "environs": ["plain"]}
            ],
        }
    ],
    "environments": [{"name": "plain"}],
    "logging": [
        {
            "handlers": [{"type": "stream", "name": "stdout", "level": "info", "format": "%(message)s"}],
            "handlers_perflog": [{"type": "filelog", "prefix": "perf", "level": "info"}],
        }
    ],
}


def reframe(*selection):
    """Runs the chosen checks; returns ReFrame's report on each, by name."""
    (WORK / "rfm_site.py").write_text(f"site_configuration = {CONFIG!r}\n")
    env = dict(os.environ, ONE_COMMAND=ONE, RFM_ENABLE_RESULTS_STORAGE="0", RFM_AUTODETECT_FQDN="0")
    subprocess.run(
        [
            sys.executable,  # its #! line breaks on a path with a space
            BIN / "reframe",
            "-C",
            "rfm_site.py",
            "--system=ci",
            "-c",
            Path(__file__).with_name("reframe_checks.py"),
            f"--prefix={WORK}",
            "--report-file=report.json",
            "--nocolor",
            "--flex-alloc-nodes=all",
            f"--exec-policy={os.environ['REFRAME_POLICY']}",
            *selection,
            "-r",
        ],
        env=env,
    )
    return {
        case["name"]: case for case in json.loads((WORK / "report.json").read_text())["runs"][0]["testcases"]
    }


def passed(case):
    same(f"{case['name']} ({case['fail_reason'] or 'no failure'})", case["result"], "pass", "success")


def full():
    cases = reframe("-x", "^One$")
    for name in "Ranks", "Exit3", "Array", "EveryNode":
        passed(cases[name])
    same("held job", cases["Held"]["result"], "fail", "failure")
    same("held job in accounting", accounted(cases["Held"]["jobid"])[0], "CANCELLED")


def one():
    passed(reframe("-n", "^One$")["One"])


main(full=full, one=one)
