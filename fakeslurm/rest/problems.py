"""slurmrestd's own error numbers, and the HTTP status that goes with any error number."""

from enum import Enum

from fakeslurm.releases import Release, changes
from fakeslurm.vocabulary.refusals import Refusal


class Problem(Enum):
    NONE = 0, "No error"
    NOT_PERMITTED = 1, "Operation not permitted"
    DISTRIBUTION = 2023, "Task distribution specification invalid"
    JOB_ID_ZERO = 2137, "JobID can not be zero"
    GROUP = 2164, "Unable to resolve group ID to group name"
    USER = 2166, "Unable to resolve user ID to user name"
    NOTHING_TO_SIGNAL = 2173, "Invalid signal jobs request, at least one job id or filter is required."
    NO_DATABASE = 7000, "Unable to connect to database"
    QUERY = 9000, "Query empty or not RFC7320 compliant"
    CONVERSION = 9202, "Unable to convert Data type"
    NOT_FLAGS = 9206, "Data parser expects flags to be a list"
    FLAG = 9207, "Data parser unable to parse invalid flag"
    NOT_A_LIST = 9208, "Data parser expected a list"
    NOT_AN_OBJECT = 9209, "Data parser expected a dictionary or object"
    AMBIGUOUS = (
        9211,
        "Request matched more than one object to query. "
        "Request is limited to query of a single matching object.",
    )

    def __init__(self, errno: int, reason: str) -> None:
        self.errno = errno
        self.reason = reason


_STATUSES = {
    Problem.NONE.errno: 200,
    Refusal.JOB_ID.errno: 404,
    Problem.QUERY.errno: 422,
    Refusal.NO_CONTACT.errno: 502,
    Refusal.ZERO_BYTES.errno: 502,
    Problem.NO_DATABASE.errno: 502,
    Refusal.TIMED_OUT.errno: 504,
    Refusal.AUTHENTICATION.errno: 511,
}
_CONTROLLERS_REFUSALS = range(2000, 3000)


def status_for(errno: int, release: Release) -> int:
    if errno in _STATUSES:
        return _STATUSES[errno]
    if not release.has(changes.REST_REFUSALS_ARE_CLIENT_ERRORS):
        return 500
    if errno == Problem.NOT_PERMITTED.errno:
        return 403
    return 422 if errno in _CONTROLLERS_REFUSALS else 500
