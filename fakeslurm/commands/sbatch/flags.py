"""sbatch's own options, and the variables that stand for options."""

from fakeslurm.commands.options import ACCEPTED, NOT_MODELLED
from fakeslurm.commands.submission import SubmissionTable, SubmitFlag
from fakeslurm.commands.submission.checks import matching
from fakeslurm.commands.submission.flags import optional, segment_flag, valued
from fakeslurm.commands.submission.identity import read_group, read_user
from fakeslurm.commands.submission.values import one_of, zero_or_one
from fakeslurm.releases import changes

# SBATCH_ and the option's name in capitals.
_PLAIN_VARIABLES = (
    "account", "acctg-freq", "batch", "cluster-constraint", "clusters", "constraint", "container",
    "container-id", "core-spec", "cpus-per-gpu", "delay-boot", "distribution", "error", "exclusive", "export",
    "get-user-env", "gpu-bind", "gpu-freq", "gpus", "gpus-per-node", "gpus-per-socket", "gpus-per-task",
    "gres", "gres-flags", "hint", "ignore-pbs", "input", "job-name", "mem-bind", "mem-per-cpu", "mem-per-gpu",
    "network", "no-kill", "no-requeue", "open-mode", "output", "overcommit", "partition", "power", "profile",
    "qos", "requeue", "reservation", "signal", "spread-job", "thread-spec", "threads-per-core", "tres-bind",
    "tres-per-task", "use-min-nodes", "wait", "wait-all-nodes", "wckey", "consolidate-segments",
    "container-type", "spread-segments",
)  # fmt: skip
_VARIABLES = {
    "SLURM_HINT": "hint",
    **{f"SBATCH_{name.upper().replace('-', '_')}": name for name in _PLAIN_VARIABLES},
    "SBATCH_ARRAY_INX": "array",
    "SBATCH_BURST_BUFFER": "bb",
    "SBATCH_CPU_FREQ_REQ": "cpu-freq",
    "SBATCH_DEBUG": "verbose",
    "SBATCH_MEM_PER_NODE": "mem",
    "SBATCH_REQ_SWITCH": "switches",
    "SBATCH_TIMELIMIT": "time",
    "SLURM_CLUSTERS": "clusters",
}

OPTIONS = SubmissionTable(
    valued("array", "a"),
    valued("batch"),
    valued("export-file"),
    SubmitFlag("external", support=NOT_MODELLED, since=changes.EXTERNAL_JOBS),
    optional("get-user-env", None, matching("[0-9]*[SL]?"), until=changes.GET_USER_ENV_TAKES_NO_VALUE),
    SubmitFlag("get-user-env", since=changes.GET_USER_ENV_TAKES_NO_VALUE),
    valued("gid", None, read_group),
    SubmitFlag("ignore-pbs"),
    valued("kill-on-invalid-dep", None, one_of("yes", "no")),
    SubmitFlag("no-requeue"),
    SubmitFlag("parsable"),
    SubmitFlag("requeue", until=changes.EXPEDITED_REQUEUE),
    optional("requeue", None, one_of("", "expedite"), since=changes.EXPEDITED_REQUEUE),
    segment_flag(until=changes.SEGMENT_SIZE_VARIABLES),
    segment_flag(since=changes.SEGMENT_SIZE_VARIABLES, variables=("SBATCH_SEGMENT_SIZE",)),
    valued("uid", None, read_user),
    SubmitFlag("wait", "W"),
    valued("wait-all-nodes", None, zero_or_one("--wait-all-nodes"), support=ACCEPTED),
    valued("wrap", secret=True),
    variables=_VARIABLES,
)
