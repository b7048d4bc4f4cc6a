from common import ONE, main, same, sleeper, started
from rest_common import URL, ended, job_keys, token
from zocalo.util.slurm import SlurmRestApi, models

slurm = SlurmRestApi(URL, user_token=token())


def submit(command):
    job = models.JobDescMsg(**job_keys(command), time_limit=models.Uint32NoValStruct(set=True, number=10))
    return slurm.submit_job(models.JobSubmitReq(job=job)).job_id


def full():
    good, bad, long = submit("true"), submit("exit 3"), submit(sleeper("long"))
    same("success", ended(slurm.get_job_info, good), ("COMPLETED", 0))
    same("failure", ended(slurm.get_job_info, bad), ("FAILED", 3))
    same("job id inside the job", started("long"), str(long))
    same("jobs", {job.job_id for job in slurm.get_jobs().jobs.root} >= {good, bad, long}, True)
    slurm.delete(f"slurm/{slurm.version}/job/{long}")
    same("cancelled", ended(slurm.get_job_info, long)[0], "CANCELLED")


def one():
    same("the job", ended(slurm.get_job_info, submit(ONE)), ("COMPLETED", 0))


main(full=full, one=one)
