"""Gives every option, variable, field and keyword each awkward value: python -m tests.fuzz.sweep [COMMAND...]

It prints one call for each place where the code broke, and exits 1 if there is any.
"""

import importlib
import itertools
import sys

from fakeslurm.commands import MODELLED
from fakeslurm.commands.options import Support
from fakeslurm.releases import RELEASES
from fakeslurm.syntax.getopt import Argument
from tests.fuzz.targets import Crashes, Stage

HUGE = "99999999999999999999"
VALUES = (
    *("", "0", "-1", "2147483647", HUGE, "9" * 5000, "\udcff\u00e9", "\u00b2", "1e999", ",", "1_", "2.", "%"),
    *(
        "n[1-99999999999]",
        f"%{HUGE}j",
        "%999999999j",
        f"jobid%{HUGE}",
        f"gpu:{HUGE}",
        f"1-{HUGE}",
        "(" * 5000,
    ),
    *("99999-01-01", "9999-12-31T23:59:59", "0001-01-01", f"now+{HUGE}weeks", "now-99999999days", f"{HUGE}T"),
)
AFTER = {"sbatch": ["--wrap", "true"], "srun": ["true"], "scancel": ["2"], "sacctmgr": ["show", "qos"]}
AFTER |= {"scontrol": ["show", "job"], "seff": ["1"]}
UPDATED = {"job": ["jobid=2", "jobid=3"], "step": ["stepid=2.batch"], "node": ["nodename=node1"]}
UPDATED["partition"] = ["partitionname=batch"]
VARIABLES = (
    *("TZ", "SLURM_TIME_FORMAT", "SLURM_BITSTR_LEN", "SLURM_JOB_ID", "SLURM_UMASK", "SLURM_HOSTFILE"),
    *("SLURM_EXIT_ERROR", "SLURM_NODELIST", "SLURM_STEP_GRES", "SLURM_DIST_PLANESIZE", "SACCT_FORMAT"),
)


def calls(command, value):
    """Each call's arguments and environment."""
    tables = importlib.import_module(f"fakeslurm.commands.{command}").TABLES
    after = AFTER.get(command, [])
    places = [{}, {"SLURM_JOB_ID": "2"}] if command == "srun" else [{}]
    for env in places:
        yield [value], env
        for name in VARIABLES:
            yield after or ["-l"], {**env, name: value}
        for flag in tables["Options"].flags:
            if flag.support is not Support.NOT_MODELLED and flag.argument is not Argument.NONE:
                yield [f"--{flag.long}={value}" if flag.long else f"-{flag.short}{value}", *after], env
    for keyword in tables.get("Commands", ()):
        yield from (([keyword, *words], {}) for words in ([value], [value, "2"], ["2", value]))
    for entity in tables.get(f"{command} show", ()):
        yield from ((["show", entity, word], {}) for word in (value, f"format={value}", f"name={value}"))
    for entity, names in UPDATED.items():
        for name, key in itertools.product(names, tables.get(f"scontrol update {entity}", ())):
            yield from ((["update", name, f"{key}{sign}{value}"], {}) for sign in ("=", "+="))
    if fields := tables.get("Fields"):
        option, mark = ("-O", ":") if command in ("sinfo", "squeue") else ("--format", "%")
        spec = ",".join(f"{field}{mark}{value[:30]}" for field in fields)
        yield (["show", "assoc", f"format={spec}"] if command == "sacctmgr" else [option, spec]), {}


def main(commands):
    stages = itertools.cycle([Stage(version) for version in RELEASES])
    crashes = Crashes()
    for command, value in itertools.product(commands, VALUES):
        for (args, env), stage in zip(calls(command, value), stages, strict=False):
            with crashes.noted((stage.release_name, command, env, args)):
                stage.run(command, *args, env=env)
    return bool(crashes.places)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or MODELLED))
