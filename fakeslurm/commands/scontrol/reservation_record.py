"""`scontrol show` for reservations and licences."""

from collections.abc import Iterator

from fakeslurm.commands.console import Console, or_null
from fakeslurm.commands.scontrol.documents import print_listing
from fakeslurm.commands.scontrol.named_records import print_named
from fakeslurm.releases import changes
from fakeslurm.rpc.reservations import LoadLicenses, LoadReservations, ReservationInfo
from fakeslurm.rpc.resource_text import NULL, format_tres
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.durations import format_duration


def show_reservations(console: Console, name: str | None) -> Run[None]:
    loaded = yield from console.request(LoadReservations(), failure="slurm_load_reservations error")
    print_named(console, "reservation", loaded, name, _lines)


def _lines(console: Console, it: ReservationInfo) -> Iterator[str]:
    yield (
        f"ReservationName={it.name} StartTime={console.moment(it.start)} EndTime={console.moment(it.end)} "
        f"Duration={format_duration(round(it.end - it.start))}"
    )
    flags = ",".join(it.flags).replace("PURGE_COMP", f"PURGE_COMP={format_duration(it.purge_delay)}")
    yield (
        f"Nodes={hostlist.fold(it.nodes) or NULL} NodeCnt={len(it.nodes)} CoreCnt={it.core_count} "
        f"Features={or_null(it.features)} PartitionName={or_null(it.partition)} Flags={flags}"
    )
    yield f"TRES={format_tres(it.tres) or NULL}"
    if console.has(changes.RESERVATIONS_FOR_PARTITIONS_AND_QOS):
        yield "AllowedPartitions=(null) QOS=(null)"
    users, groups, accounts = (",".join(names) or NULL for names in (it.users, it.groups, it.accounts))
    yield (
        f"Users={users} Groups={groups} Accounts={accounts} Licenses={or_null(it.licenses)} "
        f"State={'ACTIVE' if it.is_active else 'INACTIVE'} BurstBuffer=(null)"
        + " Watts=n/a"
        * (not console.has(changes.POWER_CAPS_AND_SENSORS_GONE))
    )
    yield f"MaxStartDelay={format_duration(it.max_start_delay) if it.max_start_delay else NULL}"
    if it.comment:
        yield f"Comment={it.comment}"


def show_licenses(console: Console, name: str | None) -> Run[None]:
    loaded = yield from console.request(LoadLicenses(), failure="slurm_load_licenses error")
    if console.serialization:  # all of them, whichever was named
        in_order = loaded if console.has(changes.LICENSES_DOCUMENT_UNSORTED) else sorted(loaded)
        return print_listing(console, "licenses", in_order)
    licenses = sorted(each for each in loaded if name in (None, each.name))
    if not loaded:
        console.call.out("No licenses configured in Slurm.")
    elif not licenses and console.has(changes.UNKNOWN_LICENSE_REPORTED):
        console.fail(f'query "{name}" matched zero licenses.')
    gap = " " if console.one_line else "\n    "
    for it in licenses:
        counts = f"Total={it.total} Used={it.used} Free={it.free} Reserved={it.reserved}"
        console.call.out(f"LicenseName={it.name}{gap}{counts} Remote=no")
