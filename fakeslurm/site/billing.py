"""TRESBillingWeights: what a job is billed for its resources."""

import re
from collections.abc import Mapping

from fakeslurm.site.description import Site
from fakeslurm.syntax.amounts import unit_steps

_WEIGHT = re.compile(r"([^=]+)=([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,2})?)([kmgtp]?)")


def read_weights(text: str, site: Site) -> dict[str, float]:
    """By the resource's name. A unit divides: mem=1G bills 1 for each gigabyte. Raises ValueError."""
    weights = {}
    for item in filter(None, text.lower().split(",")):
        match = _WEIGHT.fullmatch(item)
        if not match or match[1] not in site.tracked_resources:
            raise ValueError(item)
        name, number, unit = match.groups()
        weights[name] = float(number) / 1024 ** max(unit_steps(name, unit), 0)
    return weights


def billing(weights: str | None, site: Site, amounts: Mapping[str, int]) -> int:
    return int(exact_billing(weights, site, amounts))


def exact_billing(weights: str | None, site: Site, amounts: Mapping[str, int]) -> float:
    """Without weights, it is the number of CPUs."""
    if not weights:
        return amounts["cpu"]
    total = sum(weight * amounts.get(name, 0) for name, weight in read_weights(weights, site).items())
    return min(max(total, 0), 2**63)
