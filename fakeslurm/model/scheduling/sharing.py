"""The words for how a job shares its nodes. Listings, accounting and the job's variables all have these."""

from typing import Literal

from fakeslurm.model.records.nodes import Allocation
from fakeslurm.releases import Release, changes
from fakeslurm.site.partition_settings import Exclusive, PartitionSettings
from fakeslurm.vocabulary.job_request import JobRequest

_EXCLUSIVE_TO: dict[str | None, Exclusive] = {"user": "USER", "mcs": "MCS", "topo": "TOPO"}


def exclusive(
    request: JobRequest, settings: PartitionSettings, allocation: Allocation, release: Release
) -> Exclusive:
    wish = _wish(request, settings, allocation, release)
    if wish == "NODE" and settings.exclusive_topo:
        return "TOPO"
    return "NO" if wish == "SHARED" else wish or settings.exclusive


def oversubscribe(
    request: JobRequest, settings: PartitionSettings, allocation: Allocation, release: Release
) -> str:
    """YES, NO or OK. Before jobs had the field Exclusive, it could also be USER, MCS or TOPO."""
    wish, sharing = _wish(request, settings, allocation, release), settings.sharing
    if wish in ("NODE", "SHARED"):
        return "NO" if wish == "NODE" else "YES"
    if release.has(changes.EXCLUSIVE_APART_FROM_OVERSUBSCRIBE):
        return "OK" if sharing.jobs > 1 or (sharing.jobs and sharing.is_forced) else "NO"
    if wish:
        return wish
    if settings.exclusive_topo or settings.exclusive_user:
        return "TOPO" if settings.exclusive_topo else "USER"
    return "YES" if is_forced(settings) else "OK" if sharing.jobs else "NO"


def is_forced(settings: PartitionSettings) -> bool:
    """Whether the partition makes its jobs share their CPUs."""
    return settings.sharing.is_forced and settings.sharing.jobs > 1


def _wish(
    request: JobRequest, settings: PartitionSettings, allocation: Allocation, release: Release
) -> Exclusive | Literal["SHARED"] | None:
    """What the job asked for. Its partition overrules that only as it gives the job its nodes."""
    takes_block = settings.exclusive_topo and release.has(changes.EXCLUSIVE_APART_FROM_OVERSUBSCRIBE)
    if allocation and (takes_block or not settings.sharing.jobs):
        return "NODE"
    if allocation and is_forced(settings):
        return "SHARED"
    details = request.details
    if details.reboot or (request.exclusive and "exclusive" not in request.imposed.fields):
        return "NODE"
    return _EXCLUSIVE_TO.get(details.exclusive_to) or ("SHARED" if details.oversubscribe else None)
