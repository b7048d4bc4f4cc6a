import slurpy.v0042 as slurpy
from common import ONE, accounted, main, same, sleeper, started
from rest_common import URL, ended, job_keys, token

connection = slurpy.ApiClient(slurpy.Configuration(host=URL, access_token=token()))
slurm, database = slurpy.SlurmApi(connection), slurpy.SlurmdbApi(connection)


def submit(command):
    limit = slurpy.Uint32NoValStruct(set=True, number=10)
    job = slurpy.JobDescMsg(**job_keys(command), time_limit=limit)
    return str(slurm.post_job_submit(slurpy.JobSubmitReq(job=job)).job_id)


def look_up(job_id):
    return slurm.get_job(job_id).jobs[0]


def full():
    same("ping", slurm.get_ping().pings[0].responding, True)
    good, bad, long = submit("true"), submit("exit 3"), submit(sleeper("long"))
    same("success", ended(look_up, good), ("COMPLETED", 0))
    same("failure", ended(look_up, bad), ("FAILED", 3))
    same("job id inside the job", started("long"), long)
    same("jobs", {str(job.job_id) for job in slurm.get_jobs().jobs} >= {good, bad, long}, True)
    same("nodes", len(slurm.get_nodes().nodes), 4)
    same(
        "partitions", [partition.name for partition in slurm.get_partitions().partitions], ["batch", "debug"]
    )
    same("statistics", slurm.get_diag().statistics.jobs_submitted >= 3, True)
    same("refusals of the cancel", slurm.delete_job(long).status, [])
    same("cancelled", ended(look_up, long)[0], "CANCELLED")
    accounted(bad)
    same("accounted", database.get_job(bad).jobs[0].state.current, ["FAILED"])
    same("QOS", [qos.name for qos in database.get_qos().qos], ["normal"])
    same("accounts", [account.name for account in database.get_accounts().accounts], ["root"])
    same("associations", len(database.get_associations().associations), 2)


def one():
    same("the job", ended(look_up, submit(ONE)), ("COMPLETED", 0))


def retry():
    """As `one`, with a planted mistake: a submission that failed is simply sent again."""
    try:
        job = submit(ONE)
    except slurpy.ApiException:
        job = submit(ONE)
    same("the job", ended(look_up, job), ("COMPLETED", 0))


main(full=full, one=one, retry=retry)
