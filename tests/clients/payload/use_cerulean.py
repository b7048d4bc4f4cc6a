import cerulean
from common import ONE, WORK, accounted, main, same, sleeper, started, until

slurm = cerulean.SlurmScheduler(cerulean.LocalTerminal())


def submit(command, **settings):
    job = cerulean.JobDescription()
    job.command, job.working_directory, job.time_reserved = command, str(WORK), 3600
    for key, value in settings.items():
        setattr(job, key, value)
    return slurm.submit(job)


def full():
    good = submit("echo $GREETING", environment={"GREETING": "hello"}, system_out_file=f"{WORK}/good.out")
    wide = submit(
        "srun printenv SLURM_PROCID",
        num_nodes=2,
        mpi_processes_per_node=2,
        queue_name="debug",
        time_reserved=1200,
        stdout_file="ranks",
    )
    bad = submit("echo oops >&2; exit 7", system_err_file=f"{WORK}/bad.err")
    long = submit(sleeper("long"))

    same("exit code", slurm.wait(good, 60, 0.3), 0)
    same("output", (WORK / "good.out").read_text(), "hello\n")
    same("exit code on two nodes", slurm.wait(wide, 60, 0.3), 0)
    same("ranks", sorted((WORK / "ranks").read_text().split()), ["0", "1", "2", "3"])
    slurm.wait(bad, 60, 0.3)
    # Accounting can trail the queue, and cerulean takes whatever exit code it finds there.
    same("accounting", accounted(bad), ("FAILED", "7:0"))
    same("exit code of the failure", slurm.get_exit_code(bad), 7)
    same("error output", (WORK / "bad.err").read_text(), "oops\n")

    same("job id inside the job", started("long"), long)
    same("status", slurm.get_status(long), cerulean.JobStatus.RUNNING)
    slurm.cancel(long)
    until("the cancel", lambda: slurm.get_status(long) == cerulean.JobStatus.DONE, 20)
    same("cancelled", accounted(long)[0], "CANCELLED")


def one():
    same("exit code", slurm.wait(submit(ONE), interval=0.5), 0)


main(full=full, one=one)
