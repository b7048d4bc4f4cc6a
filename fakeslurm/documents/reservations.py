"""Reservations and licences."""

from fakeslurm.documents import api_changes as changes
from fakeslurm.documents.envelope import LAST_UPDATE, Document, Listing
from fakeslurm.documents.shapes import BOOLEAN, INT32, INT64, TEXT, TEXTS, Field, Flags, ListOf, Object, View
from fakeslurm.documents.values import HOSTS, JOINED, MOMENT, NOTHING, NUMBER32, TRES_TEXT
from fakeslurm.rpc.reservations import LicenseInfo, ReservationInfo

_FLAGS = Flags(
    "MAINT DAILY WEEKLY IGNORE_JOBS ANY_NODES STATIC PART_NODES OVERLAP SPEC_NODES TIME_FLOAT ALL_NODES "
    "PURGE_COMP WEEKDAY WEEKEND FLEX NO_HOLD_JOBS_AFTER_END REPLACE_DOWN MAGNETIC HOURLY USER_DELETE"
)


def _flags(reservation: ReservationInfo, view: View) -> list[str]:
    is_known = view.api.has(changes.REPLACE_DOWN_FLAG)
    return [flag for flag in reservation.flags if is_known or flag != "REPLACE_DOWN"]


_RESERVATION = Object[ReservationInfo](
    "reservation_info",
    [
        Field("accounts", JOINED, "accounts"),
        Field("burst_buffer", TEXT),
        Field("core_count", INT32, "core_count"),
        Field("core_specializations", TEXTS),
        Field("end_time", MOMENT, "end"),
        Field("features", TEXT, "features"),
        Field("flags", _FLAGS, read_with=_flags),
        Field("groups", JOINED, "groups"),
        Field("licenses", TEXT, "licenses"),
        Field("max_start_delay", INT32, "max_start_delay"),
        Field("name", TEXT, "name"),
        Field("node_count", INT32, lambda reservation: len(reservation.nodes)),
        Field("node_list", HOSTS, "nodes"),
        Field("partition", TEXT, "partition"),
        Field("purge_completed/time", NUMBER32, "purge_delay"),
        Field("start_time", MOMENT, "start"),
        Field("watts", NOTHING, until=changes.DEAD_FIELDS_DROPPED),
        Field("tres", TRES_TEXT, "tres"),
        Field("users", JOINED, "users"),
    ],
)
_LICENSE = Object[LicenseInfo](
    "license",
    [
        Field("LicenseName", TEXT, "name"),
        Field("Total", INT32, "total"),
        Field("Used", INT32, "used"),
        Field("Free", INT32, "free"),
        Field("Remote", BOOLEAN),
        Field("Reserved", INT32, "reserved"),
        Field("LastConsumed", INT32),
        Field("LastDeficit", INT32),
        Field("LastUpdate", INT64),
        Field("Nodes", TEXT, since=changes.LICENSE_NODES),
    ],
)

RESERVATIONS = Document[Listing[ReservationInfo]](
    "openapi_reservation_resp", [Field("reservations", ListOf(_RESERVATION), "items"), LAST_UPDATE]
)
LICENSES = Document[Listing[LicenseInfo]](
    "openapi_licenses_resp", [Field("licenses", ListOf(_LICENSE), "items"), LAST_UPDATE]
)
