import atexit
import contextlib
import os
import signal
from pathlib import Path

from common import ONE, WORK, accounted, main, same, until
from dask_jobqueue import SLURMCluster
from distributed import Client


def cluster(**settings):
    return SLURMCluster(
        cores=1,
        processes=1,
        memory="1GB",
        walltime="01:00:00",
        nanny=False,
        death_timeout=15,
        log_directory=str(WORK / "logs"),
        local_directory=str(WORK),
        scheduler_options={"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"},
        worker_extra_args=["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
        **settings,
    )


def job_ids(made, count):
    until("sbatch", lambda: sum(bool(job.job_id) for job in list(made.workers.values())) == count)
    return sorted(job.job_id for job in made.workers.values())


def reap(pid):
    """A worker can hang on SIGTERM, and a Slurm without cgroups loses it once the batch shell has died."""
    with contextlib.suppress(OSError):
        if str(WORK) in Path(f"/proc/{pid}/cmdline").read_text():
            print(f"worker {pid} outlived its job")
            os.kill(pid, signal.SIGKILL)


def reap_at_exit(client):
    for pid in client.run(os.getpid).values():
        atexit.register(reap, pid)


def full():
    with cluster(queue="batch") as made, Client(made) as client:
        made.scale(jobs=2)
        client.wait_for_workers(2, timeout=60)
        reap_at_exit(client)
        ids = job_ids(made, 2)
        same("job ids inside the workers", sorted(client.run(os.getenv, "SLURM_JOB_ID").values()), ids)
        same("result", client.submit(sum, client.map(abs, range(-9, 0))).result(), 45)
        same("failing task", type(client.submit(int, "x").exception()), ValueError)
    for job in ids:  # closing tells each worker to stop and also runs scancel; either may win
        same("worker job after close", accounted(job)[0], "CANCELLED", "COMPLETED")
        same("log named with %J", (WORK / f"logs/dask-worker-{job}.err").exists(), True)

    with cluster(job_script_prologue=["exit 5"], n_workers=1) as made:
        same("worker job that fails", accounted(job_ids(made, 1)[0]), ("FAILED", "5:0"))

    with cluster(job_extra_directives=["--hold"], n_workers=1) as made:
        [job] = job_ids(made, 1)
    same("pending worker job after close", accounted(job)[0], "CANCELLED")


def one():
    with cluster() as made, Client(made) as client:
        made.scale(jobs=1)
        client.wait_for_workers(1)
        reap_at_exit(client)
        same("result", client.submit(os.system, ONE).result(), 0)


if __name__ == "__main__":
    main(full=full, one=one)
