"""The controller itself, and its partitions, reservations and licences."""

from fakeslurm.documents.envelope import Listing
from fakeslurm.documents.pings import Pinged
from fakeslurm.releases import changes
from fakeslurm.rest.call import Abandoned, RestCall
from fakeslurm.rest.handlers.common import listing_query, read, require_news
from fakeslurm.rest.problems import Problem
from fakeslurm.rest.reading import Form
from fakeslurm.rest.slurm_values import NEEDED_MOMENT
from fakeslurm.rpc.daemons import Ping, TuneController
from fakeslurm.rpc.load_nodes import LoadPartitions
from fakeslurm.rpc.partition_info import PartitionInfo
from fakeslurm.rpc.reservations import LicenseInfo, LoadLicenses, LoadReservations, ReservationInfo
from fakeslurm.rpc.statistics import LoadStatistics, StatisticsInfo
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.refusals import Refusal

PARTITIONS_QUERY = listing_query("OPENAPI_PARTITIONS_QUERY")
RESERVATIONS_QUERY = Form("OPENAPI_RESERVATION_QUERY", {"update_time": NEEDED_MOMENT})

_NO_REPLY = "Unable to contact slurm controller (receive failure)"


def ping(call: RestCall) -> Run[list[Pinged]]:
    """It never fails: the document says whether the controller answered."""
    began, failure = call.now, None
    try:
        yield from call.send(Ping())
    except SlurmError as error:
        failure = _NO_REPLY if error.errno == Refusal.TIMED_OUT.errno else error.reason
    return [Pinged(call.invocation.caller.host, call.now - began, failure)]


def diagnose(call: RestCall) -> Run[StatisticsInfo]:
    failure = "slurm_get_statistics() failed to get slurmctld statistics"
    return (yield from call.ask(LoadStatistics(), failure, "op_handler_diag"))


def reconfigure(call: RestCall) -> Run[tuple[()]]:
    yield from call.ask(TuneController("RECONFIGURE"), "slurm_reconfigure() failed", "op_handler_reconfigure")
    return ()


def list_partitions(call: RestCall) -> Run[Listing[PartitionInfo]]:
    query = read(call, PARTITIONS_QUERY, "op_handler_partitions")
    try:
        partitions = yield from call.send(LoadPartitions())
    except SlurmError as error:  # which only the status tells of
        call.status_errno = error.errno
        raise Abandoned from None
    require_news(call, query)
    return Listing(partitions, call.now)


def get_partition(call: RestCall) -> Run[Listing[PartitionInfo]]:
    is_lenient = call.release.has(changes.REST_UNKNOWN_PARTITION_ONLY_WARNS)
    source = "_partition_get" if is_lenient else "op_handler_partition"
    query = read(call, PARTITIONS_QUERY, source)
    partitions = yield from call.ask(LoadPartitions(), "Unable to query partitions", source)
    require_news(call, query)
    if found := [each for each in partitions if each.name.lower() == call.subject.lower()]:
        return Listing(found, call.now)
    if not is_lenient:
        call.fail(Problem.QUERY, f"Unable to find partition {call.subject}", source)
    call.warn(f"Unable to find partition {call.subject}", source)
    raise Abandoned


def list_reservations(call: RestCall) -> Run[Listing[ReservationInfo]]:
    """All of them, or the one in the path."""
    query = read(call, RESERVATIONS_QUERY, "op_handler_reservations")
    failure, source = "Unable to query reservations", "slurm_load_reservations()"
    reservations = yield from call.ask(LoadReservations(), failure, source)
    require_news(call, query)
    if not call.subject:
        return Listing(reservations, call.now)
    if not reservations:
        call.fail(Problem.NONE, failure, source)
    if not (found := [each for each in reservations if each.name.lower() == call.subject.lower()]):
        is_renamed = call.release.has(changes.REST_MESSAGES_REWORDED)
        source = "_get_single_reservation" if is_renamed else "op_handler_reservation"
        call.fail(Problem.QUERY, f"Unable to find reservation {call.subject}", source)
    return Listing(found, call.now)


def list_licenses(call: RestCall) -> Run[Listing[LicenseInfo]]:
    failure = "slurm_load_licenses() was unable to load licenses"
    if not (licenses := (yield from call.ask(LoadLicenses(), failure, "op_handler_licenses"))):
        call.warn("Zero licenses to dump", "")
    is_sorted = not call.release.has(changes.LICENSES_DOCUMENT_UNSORTED)
    return Listing(sorted(licenses) if is_sorted else licenses, call.now)
