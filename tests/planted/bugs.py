"""Bugs to plant, one at a time, in the correct clients of `clients/`, and a scenario that catches each."""

from typing import NamedTuple


class Client(NamedTuple):
    file: str
    style: str

    def __str__(self):
        return f"{self.file}-{self.style}"


SQUEUE, SQUEUE_ALL, SACCT, SCONTROL, WAIT = SHELL = [
    Client("one_job.sh", style) for style in ("squeue", "squeue-all", "sacct", "scontrol", "wait")
]
JOBS, ARRAY, RETRYING = PYTHON = [Client("many_jobs.py", style) for style in ("jobs", "array", "retrying")]
CORRECT = SHELL + PYTHON


class Bug(NamedTuple):
    name: str
    client: Client
    scenario: str
    finding: str
    edits: tuple[str, ...]  # a text of the client's, and what replaces it; and so on


BUGS: list[Bug] = []


def plant(name, client, scenario, finding, *edits):
    BUGS.append(Bug(name, client, scenario, finding, edits))


def before(anchor, new):
    return anchor, new + anchor


def after(anchor, new):
    return anchor, anchor + new


FAILED, HUNG, LEAKED, MISSED = "client-failed", "client-timeout", "leaked-job", "missed-failure"
DUPLICATE, OVERLOOKED = "duplicate-submit", "overlooked-end"

# Places in one_job.sh.
LEFT_QUEUE = '    is_final "$state" && break\n'
VERDICT = "[[ $state == COMPLETED ]]\n"
SQUEUE_FAILED = "  [[ $state == *'Invalid job id'* ]] && state=\n"
SACCT_FAILED = "    [[ $row == *'storage is disabled'* ]] && ask_scontrol\n"
SACCT_ANSWERED = '  [[ $row == "$name|"* ]] || return 0\n'
IS_LISTED = "      [[ $state ]] && return 1\n"
SBATCH_FAILED = "    find_job && return\n"
GIVES_UP = "    ((SECONDS - ${gone_since:=$SECONDS} < patience)) || stop 1\n"
IS_LIVE = "    gone_since=\n  fi\n"
SBATCH = """--wrap 'sleep 8') || [["""
TAKES_ID = "      id=${said##*$'\\n'}\n"


def on_sbatch_error(words, action):
    return (
        SBATCH,
        SBATCH.replace(")", " 2>error)"),
        *before(SBATCH_FAILED, f"grep -q '{words}' error && {action}\n"),
    )


# fmt: off
# Accounting that is late, away or someone else's.
plant("stale-row-is-failure", SQUEUE, "accounting-lag", FAILED, LEFT_QUEUE, "break\n")
plant("stale-row-is-success", SQUEUE, "lag-hides-failure", MISSED,
      *after(LEFT_QUEUE, "[[ $state == RUNNING ]] && exit 0\n"))
plant("stale-row-is-success-after-purge", SQUEUE_ALL, "lag-hides-failure", MISSED,
      *after(LEFT_QUEUE, "[[ $state == RUNNING ]] && exit 0\n"))
plant("asks-sacct-three-times", SCONTROL, "purged-and-lagging", FAILED,
      GIVES_UP, "((++tries < 3)) || stop 1\n")
plant("waits-a-minute-for-sacct", SQUEUE, "purged-and-lagging", FAILED, "patience=900", "patience=60")
plant("assumes-success-in-the-end", SQUEUE, "lag-hides-failure", MISSED,
      GIVES_UP, "((++tries < 10)) || exit 0\n")
plant("assumes-success-of-a-lost-job", SQUEUE, "requeued-for-ever", MISSED, "|| stop 1", "|| exit 0")
plant("waits-for-sacct-for-ever", SQUEUE, "requeued-for-ever", HUNG, GIVES_UP, "")
plant("no-row-is-resubmitted", SACCT, "accounting-no-row", DUPLICATE,
      *before(SACCT_ANSWERED, "[[ $row ]] || ((again++)) || submit\n"))
plant("no-row-is-failure", SQUEUE_ALL, "purged-and-unreachable", FAILED,
      *before(SACCT_ANSWERED, "[[ $row ]] || stop 1\n"))
plant("no-row-is-success", SQUEUE, "no-row-hides-failure", MISSED,
      *before(SACCT_ANSWERED, "[[ $row ]] || exit 0\n"))
plant("matches-by-id-alone", SQUEUE, "stale-id-hides-failure", MISSED, SACCT_ANSWERED, "")
plant("sacct-error-is-fatal", SQUEUE, "accounting-outage", FAILED,
      *before(SACCT_FAILED, "[[ $row == *refused* ]] && stop 1\n"))
plant("gives-up-after-five-sacct-errors", SACCT, "accounting-outage", FAILED,
      *before(SACCT_FAILED, "((++errors < 5)) || stop 1\n"),
      "ask_scontrol || return\n        [[", "state=; [[")
plant("sacct-error-is-success", SQUEUE, "outage-hides-failure", MISSED,
      *before(SACCT_FAILED, "[[ $row == *refused* ]] && exit 0\n"))
plant("stops-polling-after-an-error", SQUEUE, "accounting-outage", HUNG,
      *before(SACCT_FAILED, "[[ $row == *refused* ]] && sleep infinity\n"))
plant("needs-accounting", SQUEUE, "no-accounting", FAILED, SACCT_FAILED, "")
plant("no-accounting-is-success", SQUEUE, "no-accounting-hides-failure", MISSED,
      "disabled'* ]] && ask_scontrol", "disabled'* ]] && exit 0")
plant("asks-for-reserved", SQUEUE, "slurm-24.11", FAILED,
      "JobName,State", "JobName,State,Reserved",
      "state=${row#*|}", "state=${row#*|}; state=${state%|*}")
plant("asks-for-planned", SQUEUE, "slurm-22.05", FAILED,
      "JobName,State", "JobName,State,Planned",
      "state=${row#*|}", "state=${row#*|}; state=${state%|*}")
plant("polls-sacct-without-a-pause", SACCT, "port-exhaustion", "port-exhaustion",
      '  fi\n  sleep "$poll"\ndone', "  fi\ndone")
plant("polls-squeue-without-a-pause", SQUEUE, "controller-load", "poll-storm",
      '  fi\n  sleep "$poll"\ndone', "  fi\ndone")

# A controller that is away, forgetful or odd.
plant("failed-squeue-is-success", SQUEUE, "controller-timeout", LEAKED,
      *before(SQUEUE_FAILED, "[[ $state == *timed* ]] && exit 0\n"))
plant("munge-error-is-fatal", SQUEUE, "munge-down", FAILED,
      *before(SQUEUE_FAILED, "[[ $state == *authentication* ]] && stop 1\n"))
plant("gives-up-after-five-errors", SQUEUE, "controller-down", FAILED,
      *before(SQUEUE_FAILED, "((++errors < 5)) || stop 1\n"))
plant("gives-up-after-ten-errors", SQUEUE, "long-outage", FAILED,
      *before(SQUEUE_FAILED, "((++errors <= 10)) || stop 1\n"))
plant("reset-connection-is-fatal", SQUEUE, "controller-restart", FAILED,
      *before(SQUEUE_FAILED, "[[ $state == *reset* ]] && stop 1\n"))
plant("failed-scontrol-is-the-end", SCONTROL, "controller-down", FAILED,
      "*'Invalid job id'* ]]; return; }", "*'Invalid job id'* ]] || exit 1; return; }")
plant("purged-job-is-an-outage", SQUEUE, "early-purge", HUNG, SQUEUE_FAILED, "false\n")
plant("purged-job-is-success", SQUEUE_ALL, "lag-hides-failure", MISSED,
      "id'* ]] && state=\n", "id'* ]] && exit 0\n")
plant("two-misses-are-the-end", SQUEUE, "squeue-gap", LEAKED,
      *after(IS_LISTED, "((++misses < 2)) && return 1; exit 0\n"))
plant("bad-configuration-is-fatal", SQUEUE, "config-unreadable", FAILED,
      *before(SQUEUE_FAILED, "[[ $state == *fatal:* ]] && stop 1\n"))
plant("impatient-call-is-fatal", SQUEUE, "rate-limit", FAILED,
      '$(squeue -h "$@" -j', '$(timeout 15 squeue -h "$@" -j',
      *before(SQUEUE_FAILED, "[[ $state ]] || stop 1\n"))
for state, scenario in {
    "RESV_DEL_HOLD": "odd-state",
    "CONFIGURING": "rare-states",
    "STAGE_OUT": "rare-states",
    "SUSPENDED": "suspended",
    "COMPLETING": "slow-completing",
}.items():
    plant(f"{state}-is-failure", SQUEUE, scenario, FAILED,
          *before(IS_LISTED, f"[[ $state == {state} ]] && stop 1\n"))
plant("COMPLETING-is-success", SQUEUE, "completing-hides-failure", MISSED,
      *before(IS_LISTED, "[[ $state == COMPLETING ]] && exit 0\n"))
plant("PREEMPTED-is-the-end", SACCT, "preemption", LEAKED, " || $state == PREEMPTED ]]", " ]]")
plant("NODE_FAIL-is-the-end", SACCT, "node-failure-requeue", LEAKED, "$state == NODE_FAIL || ", "")
plant("held-after-a-requeue-is-failure", SQUEUE, "prolog-failure", FAILED,
      "-o %T 2>&1", "-o '%T %r' 2>&1", *before(IS_LISTED, "[[ $state == *held* ]] && stop 1\n"))

# Long waits.
plant("gives-up-after-ten-minutes", SQUEUE, "queue-wait", FAILED,
      *before(IS_LIVE, "((SECONDS < 600)) || stop 1\n"))
plant("gives-up-after-an-hour-of-polls", SQUEUE, "queue-wait", FAILED,
      *before(IS_LIVE, "((++polls * poll < 3600)) || stop 1\n"))
plant("gives-up-after-two-hours", SQUEUE, "queue-wait", FAILED,
      *before(IS_LIVE, "((SECONDS < 7200)) || stop 1\n"))
for words, scenario in {"UnavailableNodes": "nodes-unavailable", "maintenance": "maintenance"}.items():
    plant(f"cancels-on-{words}", SQUEUE, scenario, FAILED,
          "-o %T 2>&1", "-o '%T %r' 2>&1",
          *before(IS_LISTED, f"[[ $state == *{words}* ]] && stop 1\n"))

# Each final state.
for state, scenario in {
    "FAILED": "job-fails",
    "CANCELLED": "admin-cancel",
    "TIMEOUT": "time-limit",
    "NODE_FAIL": "node-failure",
    "PREEMPTED": "preemption-final",
    "OUT_OF_MEMORY": "out-of-memory",
    "DEADLINE": "deadline",
}.items():
    plant(f"{state}-is-success", SQUEUE, scenario, MISSED,
          VERDICT, f"[[ $state == COMPLETED || $state == {state} ]]\n")
    if state in ("NODE_FAIL", "PREEMPTED"):  # to wait a while after these is no mistake, but for ever is
        plant(f"{state}-is-unknown", SQUEUE, scenario, HUNG, f" | {state}", "", GIVES_UP, "")
    else:
        plant(f"{state}-is-unknown", SQUEUE, scenario, OVERLOOKED, f" | {state}", "")
plant("CANCELLED-by-is-unknown", SQUEUE_ALL, "cancelled-in-queue", OVERLOOKED, "  state=${state%% *}\n", "")
plant("goes-by-the-exit-code", SQUEUE, "time-limit", MISSED,
      VERDICT, "sacct -nXP -j $id -o ExitCode | grep -qx 0:0\n")
plant("any-step-will-do", SQUEUE, "job-fails", MISSED,
      VERDICT, "sacct -nP -j $id -o State | grep -q COMPLETED\n")
plant("goes-by-the-batch-step", SQUEUE, "cancelled-in-queue", MISSED,
      VERDICT, "! sacct -nP -j $id.batch -o JobID,State | grep batch | grep -qv COMPLETED\n")
plant("believes-sbatch-wait", WAIT, "cancelled-in-queue", MISSED,
      *before(TAKES_ID, "((! $?)) && [[ ! $(sacct -nP -j $said -o ExitCode | grep -v 0:0) ]] && exit 0\n"))
plant("never-asks-how-it-ended", SQUEUE, "job-fails", MISSED, *after(IS_LISTED, "exit 0\n"))
plant("lost-job-is-success", SCONTROL, "controller-loses-jobs", MISSED,
      "*'Invalid job id'* ]]; return; }", "*'Invalid job id'* ]] && exit 0; return; }")

# Submitting.
plant("retries-blindly", SQUEUE, "lost-reply", DUPLICATE, SBATCH_FAILED, "")
plant("never-retries", SQUEUE, "lost-request", FAILED, "{1..8}", "1")
plant("looks-only-for-live-jobs", SQUEUE, "lost-reply-late", DUPLICATE, "-h -t all -n", "-h -n")
plant("failed-search-finds-nothing", SQUEUE, "lost-reply-then-outage", DUPLICATE,
      '''until id=$(squeue -h -t all -n "$name" -o %i); do sleep "$poll"; done''',
      '''id=$(squeue -h -t all -n "$name" -o %i)''')
plant("found-job-is-success", SQUEUE, "lost-reply-hides-failure", MISSED,
      SBATCH_FAILED, "find_job && { ask_squeue; [[ $state ]] || exit 0; return; }\n")
plant("knows-one-wording", SQUEUE, "lost-reply-unexpected", FAILED, *on_sbatch_error("Unexpected", "exit 1"))
plant("submit-limit-is-fatal", SQUEUE, "submit-limit-shared", FAILED, *on_sbatch_error("QOS", "exit 1"))
plant("submit-outage-is-fatal", SQUEUE, "submit-outage", FAILED,
      *on_sbatch_error("connect failure", "exit 1"))
plant("unreadable-configuration-is-fatal", SQUEUE, "config-unreadable", FAILED,
      *on_sbatch_error("fatal", "exit 1"))
plant("waits-for-an-unsaved-job", SQUEUE, "script-unsaved", "phantom-job", *on_sbatch_error("I/O", "return"))
plant("first-number-is-the-id", SQUEUE, "submit-banner", FAILED,
      TAKES_ID, "[[ $said =~ [0-9]+ ]]; id=$BASH_REMATCH\n")
plant("last-word-is-the-id", SQUEUE, "submit-cluster-suffix", FAILED,
      "--parsable ", "",
      TAKES_ID, "id=${said##* }\n")

# Places in many_jobs.py.
SUCCEEDED = '            if state == "COMPLETED":\n'
READS_LOG = '                print(read(f"slurm-{job}.out"))\n'
WAITS_FOR_FILE = "    deadline = time.monotonic() + 120\n"

plant("error-line-is-failure", JOBS, "job-table-full", DUPLICATE,
      "if reply.returncode == 0:",
      'if "retrying" in reply.stderr:\n            continue\n        if reply.returncode == 0:')
plant("empty-sacctmgr-is-invalid", JOBS, "hidden-accounts", FAILED,
      "reply.stdout.strip() and ", "not reply.returncode and ")
plant("looks-up-the-owner-of-every-job", JOBS, "many-users", FAILED,
      *after("    check_account()\n", '    run(["scontrol", "show", "job"], timeout=5)\n'))
plant("log-is-read-at-once", JOBS, "late-output", FAILED,
      WAITS_FOR_FILE, '    deadline = time.monotonic() + 120 * path.endswith(".result")\n')
plant("result-is-read-at-once", JOBS, "late-files", FAILED,
      WAITS_FOR_FILE, '    deadline = time.monotonic() + 120 * path.endswith(".out")\n')
plant("error-in-the-log-is-failure", JOBS, "stepd-noise", FAILED,
      READS_LOG, '                assert "error" not in read(f"slurm-{job}.out")\n')
plant("result-file-is-success", JOBS, "oom-exit-zero", MISSED,
      SUCCEEDED, '            if state == "COMPLETED" or os.path.exists(f"{part}.result"):\n')
plant("checks-only-the-first-job", JOBS, "later-job-fails", MISSED,
      'sys.exit(f"job {job} ended as {state}")', 'sys.exit(part == "first")')
plant("checks-only-the-first-task", ARRAY, "later-job-fails", MISSED,
      SUCCEEDED, '            if state == "COMPLETED" or not job.endswith("_0"):\n')
plant("skips-the-compact-row", ARRAY, "later-jobs-wait", LEAKED,
      '"-h", "-r", ', '"-h", ',
      "states = queue if queue.keys() >= waiting.keys() else accounted() | queue",
      'states = {job: state for job, state in queue.items() if "[" not in job}\n'
      '        if states and FINAL >= {*states.values()}:\n            waiting.clear()')
plant("leaves-the-other-job", JOBS, "cancel-fails-in-clean-up", LEAKED, 'insist("scancel", *waiting)', "pass")
plant("does-not-check-scancel", JOBS, "cancel-fails-in-clean-up", LEAKED,
      'insist("scancel"', 'slurm("scancel"')
plant("success-when-out-of-retries", RETRYING, "job-fails", MISSED,
      'sys.exit(f"job {job} ended as {state}")', "sys.exit(0)")
plant("resubmits-a-missing-job", RETRYING, "squeue-gap", LEAKED,
      "state = states.get(job)", 'state = queue.get(job, "FAILED")')
plant("interrupt-is-success", JOBS, "interrupted", MISSED,
      "    finally:\n        if waiting:",
      '    except KeyboardInterrupt:\n        sys.exit(0)\n    finally:\n        if waiting:')
