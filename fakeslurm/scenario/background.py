"""Other people and their jobs, made up by Faker from the seed. The jobs are for show, and never change."""

import random

from faker import Faker

from fakeslurm.model.accounting.rows import JobRow, StepRow
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Partition, Share
from fakeslurm.model.running.batch import new_batch_step
from fakeslurm.scenario.format import Background
from fakeslurm.site import membership
from fakeslurm.site.accounts import User
from fakeslurm.vocabulary.job_request import Imposed, JobRequest
from fakeslurm.vocabulary.states import State

FIRST_UID = 3_000_000  # above the machine's own users
ID_DISTANCE = 10_000_000  # from the client's first job id
USERS_PER_ACCOUNT = 8
JOBS_PER_USER = 5  # when only `jobs` is given
RUNNING_SHARE = 0.3
JOB_NAMES = 200

_MEMORY = Imposed(memory_per_cpu=1000)


def invent(background: Background, seed: int) -> tuple[list[User], list[str]]:
    """The users, and names for their jobs."""
    fake = Faker("en_US", use_weighting=False)
    fake.seed_instance(seed)
    users = _users(fake, background.users or -(-background.jobs // JOBS_PER_USER))
    return users, [f"{fake.word()}_{fake.word()}" for _ in range(min(background.jobs, JOB_NAMES))]


def populate(
    cluster: SimulatedCluster, background: Background, users: list[User], names: list[str], seed: int
) -> None:
    # A stream of its own, so that a new Faker changes the names and nothing else.
    stream = random.Random(seed)
    first_id = cluster.site.first_job_id
    first_id += ID_DISTANCE if first_id < 2 * ID_DISTANCE else -ID_DISTANCE
    partitions = [partition for partition in cluster.inventory.partitions.values() if partition.nodes]
    for number in range(background.jobs if partitions else 0):
        user = users[number] if number < len(users) else stream.choice(users)
        job = _job(first_id + number, user, stream.choice(names), stream.choice(partitions), stream, cluster)
        cluster.controller.file(job)
        if cluster.site.accounting:
            _account_for(job, cluster)


def _users(fake: Faker, count: int) -> list[User]:
    accounts = [f"{fake.word().lower()}{number:02}" for number in range(-(-count // USERS_PER_ACCOUNT))]
    users = []
    for number in range(count):
        # The number keeps names apart, from each other and from the machine's own.
        name = f"{fake.first_name()[0]}{fake.last_name()[:6]}{number}".lower()
        users.append(User(FIRST_UID + number, name, accounts[number % len(accounts)]))
    return users


def _job(
    job_id: int,
    user: User,
    name: str,
    partition: Partition,
    stream: random.Random,
    cluster: SimulatedCluster,
) -> Job:
    now = cluster.clock.now
    limit = min(stream.choice((240, 720, 1440, 2880)), partition.max_time)
    home = f"/home/{user.name}"
    association = cluster.database.find(user.default_account, user.name)
    assert association and user.uid
    request = JobRequest(
        name=name,
        uid=user.uid,
        gid=user.uid,
        account=association.account,
        association_id=association.id,
        qos=membership.default_qos(cluster.database, association),
        partitions=(partition.name,),
        time_limit=limit,
        script="#!/bin/sh\n",
        command=f"{home}/{name}.sh",
        work_dir=home,
        submit_line=f"sbatch {name}.sh",
        imposed=_MEMORY,
    )
    age = stream.uniform(0, min(limit * 30, 7200))
    job = Job(job_id, request, now - age, partition.name, limit, priority=1, background=True)
    job.eligible_time = job.submit_time
    if stream.random() < RUNNING_SHARE:
        node = stream.choice(partition.nodes)
        job.state, job.start_time = State.RUNNING, now - age * stream.random()
        job.allocation = (Share(node, 1, min(_MEMORY.memory_per_cpu, node.config.memory), 1),)
    else:
        job.reason = "Priority"
    return job


def _account_for(job: Job, cluster: SimulatedCluster) -> None:
    cluster.accounting.store(job.id, JobRow.of(job))
    if job.start_time is not None:
        step = new_batch_step(job)
        step.start_time = job.start_time
        cluster.accounting.store(job.id, StepRow.of(step))
