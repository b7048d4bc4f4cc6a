"""salloc's own options, and the variables that stand for options."""

import signal

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.options import ACCEPTED, NOT_MODELLED
from fakeslurm.commands.submission import SubmissionTable, SubmitFlag
from fakeslurm.commands.submission.checks import matching
from fakeslurm.commands.submission.flags import optional, segment_flag, valued
from fakeslurm.commands.submission.identity import read_group, read_user
from fakeslurm.commands.submission.values import number, zero_or_one
from fakeslurm.releases import changes
from fakeslurm.syntax.signals import parse_signal

# SALLOC_ and the option's name in capitals.
_PLAIN_VARIABLES = (
    "account", "acctg-freq", "bell", "cluster-constraint", "clusters", "consolidate-segments", "constraint",
    "container", "container-id", "container-type", "core-spec", "cpus-per-gpu", "delay-boot", "exclusive",
    "gpu-bind", "gpu-freq", "gpus", "gpus-per-node", "gpus-per-socket", "gpus-per-task", "gres", "gres-flags",
    "hint", "immediate", "mem-bind", "mem-per-cpu", "mem-per-gpu", "network", "no-bell", "no-kill",
    "overcommit", "partition", "power", "profile", "qos", "reservation", "signal", "spread-job",
    "spread-segments", "thread-spec", "threads-per-core", "tres-bind", "tres-per-task", "use-min-nodes",
    "wait-all-nodes", "wckey",
)  # fmt: skip
_VARIABLES = {
    "SLURM_HINT": "hint",
    **{f"SALLOC_{name.upper().replace('-', '_')}": name for name in _PLAIN_VARIABLES},
    "SALLOC_BURST_BUFFER": "bb",
    "SALLOC_CPU_FREQ_REQ": "cpu-freq",
    "SALLOC_DEBUG": "verbose",
    "SALLOC_KILL_CMD": "kill-command",
    "SALLOC_MEM_PER_NODE": "mem",
    "SALLOC_REQ_SWITCH": "switches",
    "SALLOC_TIMELIMIT": "time",
    "SLURM_CLUSTERS": "clusters",
}


def _signal(call: Invocation, text: str) -> int:
    return parse_signal(text, release=call.release)


_REMOVED = changes.SALLOC_RUNS_ONLY_AS_CALLER
OPTIONS = SubmissionTable(
    SubmitFlag("bell", support=ACCEPTED),
    optional("get-user-env", None, matching("[0-9]*[SL]?"), support=ACCEPTED, until=_REMOVED),
    valued("gid", None, read_group, until=_REMOVED),
    optional("immediate", "I", number("immediate"), bare=1),
    optional("kill-command", "K", _signal, bare=int(signal.SIGTERM)),
    SubmitFlag("no-bell", support=ACCEPTED),
    SubmitFlag("no-shell"),
    segment_flag(until=changes.SEGMENT_SIZE_VARIABLES),
    segment_flag(since=changes.SEGMENT_SIZE_VARIABLES, variables=("SALLOC_SEGMENT_SIZE",)),
    valued("uid", None, read_user, until=_REMOVED),
    valued("wait-all-nodes", None, zero_or_one("--wait-all-nodes"), support=ACCEPTED),
    optional("x11", support=NOT_MODELLED),
    variables=_VARIABLES,
    without=("error", "export", "input", "open-mode", "output", "propagate", "test-only"),
)
