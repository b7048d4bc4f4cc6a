"""Fields that the first release's journals lack, worked out from the command line that they do hold."""

import re

from fakeslurm.journal.records import USUAL_PURPOSES, Called, Purpose

_STATE_OPTION = re.compile(r"\0(?:-s|--state)")


def upgrade_call(call: Called) -> None:
    """Later releases give a purpose to every call that reached for a daemon."""
    if call.purpose or not call.argv or not (call.controller_rpcs or call.database_rpcs or call.status):
        return
    command = call.argv[0]
    if command == "scontrol":
        call.purpose = _scontrol_purpose(call.argv[1:]) if call.controller_rpcs else None
    else:
        call.purpose = USUAL_PURPOSES.get(command)
    call.by_state = command == "sacct" and bool(_STATE_OPTION.search("\0".join(call.argv)))


def _scontrol_purpose(args: list[str]) -> Purpose:
    verb, entity, *_ = [*(word.lower() for word in args if not word.startswith("-")), "", ""]
    if verb.startswith("sho"):
        return "queue" if entity.startswith("j") else "config" if entity.startswith("c") else "read"
    return "read" if verb.startswith("pi") else "change"
