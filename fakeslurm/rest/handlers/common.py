"""What several endpoints do alike."""

from typing import Any

from fakeslurm.documents.envelope import EMPTY
from fakeslurm.rest.call import Abandoned, NotModified, RestCall
from fakeslurm.rest.problems import Problem
from fakeslurm.rest.reading import Form, Unreadable
from fakeslurm.rest.slurm_values import NEEDED_MOMENT, SHOW_FLAGS, read_job_id
from fakeslurm.rpc.accounting_query import Selector


def listing_query(name: str) -> Form:
    return Form(name, {"update_time": NEEDED_MOMENT, "flags": SHOW_FLAGS})


def read(call: RestCall, form: Form, source: str, what: str = "query.") -> dict[str, Any]:
    try:
        return form.read(call, call.values)
    except Unreadable:
        call.reject(f"Failure parsing {what}", source)


def read_strictly(call: RestCall, form: Form, source: str, what: str = "query.") -> dict[str, Any]:
    """As `read`, but a query that cannot be read gets 422 and a bare document, whatever was wrong in it."""
    try:
        return read(call, form, source, what)
    except Abandoned:
        call.status_errno, call.failure_document = Problem.QUERY.errno, EMPTY
        raise


def named_job(call: RestCall, what: str = "parameters") -> Selector:
    """The one in the path."""
    try:
        return read_job_id(call, call.subject)
    except Unreadable:
        call.failure_document = EMPTY
        call.reject(f"Failure parsing {what}", "op_handler_job")


def is_up_to_date(call: RestCall, query: dict[str, Any]) -> bool:
    """The model does not know when a table last changed, so it takes that to be now."""
    return bool(query.get("update_time", 0) > call.now)


def require_news(call: RestCall, query: dict[str, Any]) -> None:
    if is_up_to_date(call, query):
        raise NotModified
