import asyncio
import contextlib
import os

from common import GPU, ONE, WORK, accounted, main, ran_on_gpus, same, sleeper, started

os.environ["AIIDA_PATH"] = str(WORK)

from aiida import engine, load_profile, orm
from aiida.manage import get_manager
from aiida.manage.configuration import create_profile, get_config
from plumpy import KilledError
from plumpy.greenback_bridge import run_with_portal

config = get_config(create=True)
create_profile(
    config,
    name="ci",
    email="ci@localhost",
    storage_backend="core.sqlite_dos",
    storage_config={"filepath": str(WORK / "storage")},
    broker_backend=None,
)
config.set_option("transport.task_retry_initial_interval", 2)  # 20 s by default; doubles on each of 5 tries
config.store()
load_profile("ci")
computer = orm.Computer(
    label="here",
    hostname="localhost",
    transport_type="core.local",
    scheduler_type="core.slurm",
    workdir=str(WORK / "jobs"),
).store()
# By default AiiDA runs Slurm commands in a login shell, and /etc/profile may then replace PATH.
computer.configure(safe_interval=0, use_login_shell=False)
computer.set_minimum_job_poll_interval(0.5)
code = orm.InstalledCode(
    computer=computer,
    filepath_executable="/bin/bash",
    label="add",
    default_calc_job_plugin="core.arithmetic.add",
).store()


def inputs(**options):
    builder = code.get_builder()
    builder.x, builder.y = orm.Int(2), orm.Int(3)
    builder.metadata.options.update({"max_wallclock_seconds": 3600, "max_memory_kb": 512000, **options})
    return builder


def add(**options):
    return engine.run_get_node(inputs(**options)).node


def details(node):
    """The job's own row of AiiDA's `sacct --format=<every field>`."""
    info = node.get_detailed_job_info()
    print("detailed_job_info:", info)
    same("sacct's exit status", info["retval"], 0)
    header, *rows = (line.split("|") for line in info["stdout"].splitlines())
    same("row lengths", {len(row) for row in rows}, {len(header)})
    return dict(zip(header, rows[0]))


def full():
    good = add()
    same("sum", (good.exit_status, good.outputs.sum.value), (0, 5))
    row = details(good)
    same("id in the details", row["JobID"], good.get_job_id())
    # AiiDA asks once, as soon as the job leaves the queue; real accounting can still be behind then.
    same("name in the details", row["JobName"], f"aiida-{good.pk}", "allocation")
    same("state in the details", row["State"], "COMPLETED", "RUNNING", "PENDING")

    bad = add(prepend_text="exit 3")
    same("exit status with no output file", bad.exit_status, 310)
    details(bad)
    same("accounting", accounted(bad.get_job_id()), ("FAILED", "3:0"))

    runner = get_manager().get_runner()
    long = runner.instantiate_process(inputs(prepend_text=sleeper("long")))

    async def kill():  # as the daemon would for `verdi process kill`
        while not ((WORK / "long").exists() and long.node.get_job_id()):
            await asyncio.sleep(0.2)
        await run_with_portal(long.kill)

    killer = runner.loop.create_task(kill())
    with contextlib.suppress(KilledError):
        long.execute()
    killer.cancel()
    same("killed", long.node.is_killed, True)
    same("accounting", accounted(started("long"))[0], "CANCELLED")


def one():
    node = add(prepend_text=ONE)
    print("detailed_job_info:", str(node.get_detailed_job_info())[:400])
    same("exit status", node.exit_status, 0)


def slow():
    node = add(max_wallclock_seconds=60, append_text="sleep 300")
    same("exit status for out of walltime", node.exit_status, 120)
    same("accounting", accounted(node.get_job_id())[0], "TIMEOUT")


def gpu():
    placed = {"account": "speech", "qos": "debug", "queue_name": "gpu", "max_wallclock_seconds": 1200}
    node = add(custom_scheduler_commands="#SBATCH --gres=gpu:h100:2", prepend_text=GPU, **placed)
    same("exit status", node.exit_status, 0)
    ran_on_gpus()


main(full=full, gpu=gpu, one=one, slow=slow)
# CPython 3.11.7 can crash as it exits, when it collects a coroutine that AiiDA left waiting on a queue.
os._exit(0)
