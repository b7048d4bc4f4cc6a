"""srun's own options, and the variables that stand for options."""

from fakeslurm.commands.options import ACCEPTED, NOT_MODELLED
from fakeslurm.commands.srun import values
from fakeslurm.commands.srun.binding import read_cpu_binding
from fakeslurm.commands.submission import SubmissionTable, SubmitFlag
from fakeslurm.commands.submission.checks import matching
from fakeslurm.commands.submission.flags import counted, optional, segment_flag, valued
from fakeslurm.commands.submission.identity import read_group, read_user
from fakeslurm.commands.submission.values import number
from fakeslurm.releases import changes

# SLURM_ and the option's name in capitals.
_PLAIN_VARIABLES = (
    "account", "acctg-freq", "bcast", "bcast-exclude", "clusters", "compress", "constraint", "core-spec",
    "cpu-bind", "cpus-per-gpu", "delay-boot", "dependency", "disable-status", "distribution", "epilog",
    "exact", "exclusive", "gpu-bind", "gpu-freq", "gpus", "gpus-per-node", "gpus-per-task", "gres",
    "gres-flags", "hint", "immediate", "job-name", "mem-bind", "mem-per-cpu", "mem-per-gpu", "network",
    "no-kill", "ntasks", "ntasks-per-core", "ntasks-per-gpu", "ntasks-per-node", "ntasks-per-socket",
    "open-mode", "overcommit", "overlap", "partition", "power", "profile", "prolog", "qos", "reservation",
    "resv-ports", "send-libs", "signal", "spread-job", "task-epilog", "task-prolog", "thread-spec", "threads",
    "threads-per-core", "tres-bind", "tres-per-task", "use-min-nodes", "wait", "wckey",
    "consolidate-segments", "spread-segments",
)  # fmt: skip
_VARIABLES = {
    "SLURM_NPROCS": "ntasks",
    **{f"SLURM_{name.upper().replace('-', '_')}": name for name in _PLAIN_VARIABLES},
    "SLURM_BURST_BUFFER": "bb",
    "SLURM_CPU_FREQ_REQ": "cpu-freq",
    "SLURM_DEBUG": "verbose",
    "SLURM_EXPORT_ENV": "export",
    "SLURM_JOB_ID": "jobid",
    "SLURM_JOB_NUM_NODES": "nodes",
    "SLURM_KILL_BAD_EXIT": "kill-on-bad-exit",
    "SLURM_LABELIO": "label",
    "SLURM_MEM_PER_NODE": "mem",
    "SLURM_MPI_TYPE": "mpi",
    "SLURM_OOM_KILL_STEP": "oom-kill-step",
    "SLURM_REMOTE_CWD": "chdir",
    "SLURM_REQ_SWITCH": "switches",
    "SLURM_STDERRMODE": "error",
    "SLURM_STDINMODE": "input",
    "SLURM_STDOUTMODE": "output",
    "SLURM_TIMELIMIT": "time",
    "SLURM_UNBUFFEREDIO": "unbuffered",
    "SLURM_WORKING_DIR": "chdir",
    "SLURMD_DEBUG": "slurmd-debug",
    "SRUN_CONTAINER": "container",
    "SRUN_CONTAINER_ID": "container-id",
    "SRUN_CONTAINER_TYPE": "container-type",
    "SRUN_ERROR": "error",
    "SRUN_EXPORT_ENV": "export",
    "SRUN_INPUT": "input",
    "SRUN_OUTPUT": "output",
}

OPTIONS = SubmissionTable(
    valued("accel-bind", None, matching(".*[gnv].*"), support=ACCEPTED),
    SubmitFlag("async", since=changes.ASYNC_STEPS),
    optional("bcast", support=ACCEPTED),
    valued("bcast-exclude", support=ACCEPTED),
    optional("compress", None, values.compression, support=ACCEPTED),
    valued("cpu-bind", None, read_cpu_binding, support=ACCEPTED),
    valued("cpu_bind", alias_of="cpu-bind", support=ACCEPTED),
    counted(
        "cpus-per-task", "c", variables=("SRUN_CPUS_PER_TASK",), until=changes.SRUN_INHERITS_CPUS_PER_TASK
    ),
    counted(
        "cpus-per-task", "c", variables=("SLURM_CPUS_PER_TASK",), since=changes.SRUN_INHERITS_CPUS_PER_TASK
    ),
    SubmitFlag("debugger-test", support=ACCEPTED),
    SubmitFlag("disable-status", "X"),
    valued("epilog", secret=True),
    SubmitFlag("exact"),
    SubmitFlag("external-launcher", since=changes.EXTERNAL_LAUNCHER),
    valued("gid", None, read_group, until=changes.SRUN_UID_AND_GID_REMOVED),
    valued("uid", None, read_user, until=changes.SRUN_UID_AND_GID_REMOVED),
    valued("het-group"),
    valued("ignore-signals", None, values.ignored_signals, since=changes.IGNORE_SIGNALS_OPTION),
    optional("immediate", "I", number("immediate"), bare=1),
    SubmitFlag("interactive", support=NOT_MODELLED),
    counted("jobid", until=changes.JOBID_TAKES_ARRAY_TASK),
    valued("jobid", None, values.job_id, since=changes.JOBID_TAKES_ARRAY_TASK),
    optional("kill-on-bad-exit", "K", number("--kill-on-bad-exit"), bare=1),
    SubmitFlag("label", "l"),
    valued("mpi", None, values.mpi_type, support=ACCEPTED),
    counted("msg-timeout", support=ACCEPTED),
    SubmitFlag("multi-prog"),
    SubmitFlag("no-allocate", "Z", support=NOT_MODELLED),
    SubmitFlag("overlap"),
    valued("pack-group", alias_of="het-group"),
    SubmitFlag("parsable", since=changes.ASYNC_STEPS),
    SubmitFlag("preserve-env", "E"),
    valued("prolog", secret=True),
    SubmitFlag("pty", until=changes.PTY_TAKES_DESCRIPTOR),
    optional("pty", since=changes.PTY_TAKES_DESCRIPTOR),
    SubmitFlag("quit-on-interrupt"),
    counted("relative", "r", least=0),
    optional("resv-ports", None, number("--resv-port"), bare=0, support=ACCEPTED),
    segment_flag(until=changes.SEGMENT_SIZE_VARIABLES),
    segment_flag(since=changes.SEGMENT_SIZE_VARIABLES, variables=("SRUN_SEGMENT_SIZE",)),
    optional("send-libs", None, matching("y|yes|n|no"), support=ACCEPTED),
    valued("slurmd-debug", None, values.debug_level, support=ACCEPTED),
    valued("task-epilog", secret=True),
    valued("task-prolog", secret=True),
    valued("threads", "T", values.thread_count, support=ACCEPTED),
    valued(
        "treewidth",
        None,
        matching("off|[0-9]+", "Invalid --treewidth value: {}"),
        support=ACCEPTED,
        since=changes.TREEWIDTH_OPTION,
    ),
    SubmitFlag("unbuffered", "u"),
    counted("wait", "W", least=0),
    SubmitFlag("wait-for-children", since=changes.WAIT_FOR_CHILDREN_OPTION),
    SubmitFlag("whole"),
    optional("x11", support=NOT_MODELLED),
    variables=_VARIABLES,
)
