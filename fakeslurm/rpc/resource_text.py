"""How listings spell resources and the sharing of them."""

from collections.abc import Iterable
from functools import lru_cache

from fakeslurm.releases import Release, changes
from fakeslurm.rpc.info import Tres
from fakeslurm.site.description import Gres
from fakeslurm.site.partition_settings import Sharing
from fakeslurm.syntax.arrays import format_indices
from fakeslurm.syntax.sizes import format_size

NULL = "(null)"


@lru_cache(256)  # a long queue is mostly jobs of a few sizes
def format_tres(tres: Tres | None, *, by_name: bool = False) -> str:
    if tres is None:
        return NULL
    cpus, memory, nodes, billing, others = tres
    amounts = {
        "cpu": cpus,
        "mem": None if memory is None else format_size(memory),
        "node": nodes,
        "billing": billing,
        **dict(others),
    }
    parts = [f"{name}={amount}" for name, amount in amounts.items() if amount is not None]
    return ",".join(sorted(parts) if by_name else parts)


def gres_name(gres: Gres) -> str:
    return f"{gres.name}:{gres.type}" if gres.type else gres.name


def format_gres(gres: Iterable[Gres]) -> str:
    return ",".join(f"{gres_name(each)}:{each.count}{_tied(each)}" for each in gres) or NULL


def _tied(gres: Gres) -> str:
    return f"(S:{format_indices(gres.sockets)})" if gres.sockets else ""


def format_held_gres(gres: Iterable[Gres]) -> str:
    """What a job has of one node."""
    return ",".join(
        f"{gres_name(each)}:{each.count}(IDX:{format_indices(each.indices)})"
        if each.indices
        else f"{gres_name(each)}(CNT:{each.count})"
        for each in gres
    )


def format_gres_used(used: tuple[Gres, ...], kinds: Iterable[str], release: Release) -> str:
    """`kinds` names the cluster's generic resources."""
    parts = [
        f"gpu:{each.type or NULL}:{each.count}(IDX:{format_indices(each.indices) or 'N/A'})"
        if each.name == "gpu"
        else format_gres([each])
        for each in used
    ]
    if not release.has(changes.GRES_USED_ONLY_OF_THE_NODE):
        parts += (f"{name}:0" for name in kinds if all(each.name != name for each in used))
    return ",".join(parts) or NULL


def format_sharing(sharing: Sharing, release: Release) -> str:
    """A partition's OverSubscribe."""
    if not sharing.jobs:
        return "NO" if release.has(changes.EXCLUSIVE_APART_FROM_OVERSUBSCRIBE) else "EXCLUSIVE"
    if sharing.is_forced:
        return f"FORCE:{sharing.jobs}"
    return f"YES:{sharing.jobs}" if sharing.jobs > 1 else "NO"
