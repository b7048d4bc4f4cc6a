"""`scontrol show config` and `scontrol ping`."""

from fakeslurm.commands.console import Console
from fakeslurm.commands.scontrol.configuration_lines import LINES
from fakeslurm.commands.scontrol.job_actions import tight_failure
from fakeslurm.commands.scontrol.site_settings import memory_setting, site_settings
from fakeslurm.releases import changes
from fakeslurm.rpc.daemons import ControllerConfig, LoadConfig, Ping
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import Unreachable


def ping(console: Console, _words: list[str]) -> Run[None]:
    call = console.call
    try:
        yield from call.send(Ping())
    except Unreachable:
        console.status = 1
        call.out(f"Slurmctld(primary) at {call.caller.host} is DOWN")
        call.out(f"{'*' * 41}\n** RESTORE SLURMCTLD DAEMON TO SERVICE **\n{'*' * 41}")
    else:
        call.out(f"Slurmctld(primary) at {call.caller.host} is UP")


def show_config(console: Console, _value: str | None) -> Run[None]:
    call = console.call
    try:
        config = yield from call.send(LoadConfig())
    except Unreachable as error:
        console.give_up(tight_failure(console, "slurm_load_ctl_conf", error.reason))
    call.out(f"Configuration data as of {console.moment(call.now)}")
    for name, value in _settings(console, config):
        call.out(f"{name:23} = {value}")
    call.out("")
    yield from ping(console, [])


def _settings(console: Console, config: ControllerConfig) -> list[tuple[str, object]]:
    call, site = console.call, config.site
    values = site_settings(site) | {
        "BOOT_TIME": console.moment(config.boot_time),
        "MinJobAge": config.min_job_age,
        "NEXT_JOB_ID": config.next_job_id,
        "SLURM_CONF": call.env.get("SLURM_CONF", "/etc/slurm/slurm.conf"),
        "SlurmctldHost[0]": call.caller.host,
    }
    by_default = "multifactor" if console.has(changes.MULTIFACTOR_PRIORITY_BY_DEFAULT) else "basic"
    memory = {
        "DefMem": memory_setting("Def", site.default_memory),
        "MaxMem": memory_setting("Max", site.max_memory),
    }
    return [
        memory.get(line.name) or (line.name, line.showing(values.get(line.name)))
        for line in LINES
        if line.exists_in(call.release) and line.priority in (None, site.priority.type or by_default)
    ]
