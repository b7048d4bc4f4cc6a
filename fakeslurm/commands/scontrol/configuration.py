"""`scontrol show config` and `scontrol ping`."""

from collections.abc import Callable

from fakeslurm.commands.console import Console
from fakeslurm.commands.scontrol.configuration_lines import LINES
from fakeslurm.commands.scontrol.job_actions import tight_failure
from fakeslurm.releases import changes
from fakeslurm.rpc.daemons import ControllerConfig, LoadConfig, Ping
from fakeslurm.rpc.waiting import Run
from fakeslurm.site.description import Site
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
        values = _values(console, (yield from call.send(LoadConfig())))
    except Unreachable as error:
        console.give_up(tight_failure(console, "slurm_load_ctl_conf", error.reason))
    call.out(f"Configuration data as of {console.moment(call.now)}")
    for line in LINES:
        if line.exists_in(call.release):
            call.out(f"{line.name:23} = {line.value.format_map(values)}")
    call.out("")
    yield from ping(console, [])


def _values(console: Console, config: ControllerConfig) -> dict[str, object]:
    call, site = console.call, config.site
    no_storage = "(null)" if console.has(changes.ABSENT_PLUGINS_SHOWN_AS_NULL) else "accounting_storage/none"
    return {
        "site": site,
        "auth_info": _unusual(
            site, ttl=lambda site: site.credential_life, cred_expire=lambda site: site.requeue_delay - 1
        ),
        "boot_time": console.moment(config.boot_time),
        "conf": call.env.get("SLURM_CONF", "/etc/slurm/slurm.conf"),
        "enforce": ",".join(sorted({"associations", *site.enforced})) if site.enforced else "none",
        "tracked": ",".join(site.tracked_resources),
        "gres_types": ",".join(site.gres_names) or "(null)",
        "host": call.caller.host,
        "max_messages": 20000 + 4 * len(site.nodes),
        "min_job_age": config.min_job_age,
        "next_job_id": config.next_job_id,
        "nodes": len(site.nodes),
        "prolog_flags": "Alloc,Contain" if site.extern_step else "(null)",
        "scheduler_parameters": _unusual(
            site,
            bf_interval=lambda site: site.backfill_interval,
            default_queue_depth=lambda site: site.queue_depth,
            max_script_size=lambda site: site.max_script_size,
            max_switch_wait=lambda site: site.max_switch_wait,
        ),
        "storage": "accounting_storage/slurmdbd" if site.accounting else no_storage,
    }


def _unusual(site: Site, **parameters: Callable[[Site], int]) -> str:
    """A list of parameters, as an administrator would write it: without those that have their defaults."""
    usual = Site()
    return (
        ",".join(f"{name}={read(site)}" for name, read in parameters.items() if read(site) != read(usual))
        or "(null)"
    )
