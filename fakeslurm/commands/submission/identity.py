"""--uid and --gid, by which root submits as someone else."""

from collections.abc import Callable

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.submission.options import Options
from fakeslurm.commands.submission.values import BAD_OPTION
from fakeslurm.site import policy
from fakeslurm.vocabulary.errors import NotModelled


def read_user(call: Invocation, text: str) -> int:
    return _read(call, "uid", text, call.users.find_user)


def read_group(call: Invocation, text: str) -> int:
    return _read(call, "gid", text, call.users.find_group)


def _read(call: Invocation, option: str, text: str, find: Callable[[str], int | None]) -> int:
    if call.caller.uid or not policy.is_root(call.site, call.caller.uid):
        call.fail(f"--{option} only permitted by root user", BAD_OPTION)
    if (number := find(text)) is None:
        raise ValueError(text)
    return number


def require_own_identity(options: Options) -> None:
    """A cluster is private to its owner, so a job cannot run as the user that Slurm would report."""
    caller = options.call.caller
    if options.get("uid", caller.uid) != caller.uid:
        raise NotModelled("--uid for another user")
    if options.get("gid", caller.gid) != caller.gid:
        raise NotModelled("--gid for another group")
