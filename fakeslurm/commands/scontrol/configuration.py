"""`scontrol show config` and `scontrol ping`."""

from collections.abc import Iterator
from importlib import resources

from fakeslurm.commands.console import Console
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import Unreachable


def ping(console: Console, _words: list[str]) -> Run[None]:
    call = console.call
    try:
        yield from call.ask(("REQUEST_PING",), lambda: None)
    except Unreachable:
        console.status = 1
        call.out(f"Slurmctld(primary) at {call.caller.host} is DOWN")
        call.out(f"{'*' * 41}\n** RESTORE SLURMCTLD DAEMON TO SERVICE **\n{'*' * 41}")
    else:
        call.out(f"Slurmctld(primary) at {call.caller.host} is UP")


def show_config(console: Console, _value: str | None) -> Run[None]:
    call = console.call
    try:
        lines = yield from call.ask(("REQUEST_BUILD_INFO",), lambda: list(_settings(console)))
    except Unreachable as error:
        console.give_up(f"slurm_load_ctl_conf error: {error.reason}")
    call.record.showed_config = True
    call.out(f"Configuration data as of {console.moment(call.now)}")
    call.out("\n".join(lines) + "\n")
    yield from ping(console, [])


def _settings(console: Console) -> Iterator[str]:
    values = _values(console)
    own, other = ("- ", "+ ") if console.old else ("+ ", "- ")
    for line in resources.files(__package__).joinpath("configuration.txt").read_text().splitlines():
        if not line.startswith(("#", other)):
            name, _, value = line.removeprefix(own).partition(" ")
            yield f"{name:23} = {value.format_map(values)}"


def _values(console: Console) -> dict[str, object]:
    call = console.call
    config = call.site
    gres = config.gres_names
    tracked = [*gres, *(("gpumem", "gpuutil") if "gpu" in gres and not console.old else ())]
    no_storage = "accounting_storage/none" if console.old else "(null)"
    return {
        "boot_time": console.moment(call.cluster.inventory.boot_time),
        "conf": call.env.get("SLURM_CONF", "/etc/slurm/slurm.conf"),
        "enforce": "associations,limits" if config.enforces_limits else "none",
        "first_job_id": config.first_job_id,
        "gres_tres": "".join(f",gres/{name}" for name in tracked),
        "gres_types": ",".join(gres) or "(null)",
        "host": call.caller.host,
        "kill_wait": config.kill_wait,
        "max_array_size": config.max_array_size,
        "max_job_id": config.max_job_id,
        "max_messages": 20000 + 4 * len(config.nodes),
        "memory_per_cpu": config.default_memory_per_cpu,
        "min_job_age": max(int(call.gateway.scaled(config.min_job_age)), int(config.min_job_age > 0)),
        "name": config.name,
        "next_job_id": call.cluster.controller.upcoming_id,
        "nodes": len(config.nodes),
        "prolog_flags": "Alloc,Contain" if config.extern_step else "(null)",
        "storage": "accounting_storage/slurmdbd" if config.accounting else no_storage,
        "version": call.release.full_name,
    }
