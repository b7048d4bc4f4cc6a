"""slurm.conf's Priority settings."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from msgspec import Struct

from fakeslurm.releases import Release, changes

PriorityType = Literal["basic", "multifactor"]
WEIGHTED_FACTORS = ("age", "assoc", "fairshare", "job_size", "partition", "qos")


class PrioritySettings(Struct, frozen=True, kw_only=True):
    type: PriorityType | None = None  # None leaves it to the release
    weight_age: int = 0
    weight_assoc: int = 0
    weight_fairshare: int = 0
    weight_job_size: int = 0
    weight_partition: int = 0
    weight_qos: int = 0
    weight_tres: Mapping[str, int] = {}
    weight_tres_text: str = ""  # as the site wrote it
    max_age: int = 7 * 86400  # seconds
    calc_period: int = 300
    decay_half_life: int = 7 * 86400
    favor_small: bool = False
    flags: tuple[str, ...] = ()  # in capitals

    @property
    def weights(self) -> list[int]:
        """Those of `WEIGHTED_FACTORS`."""
        return [getattr(self, f"weight_{name}") for name in WEIGHTED_FACTORS]

    @property
    def has_weights(self) -> bool:
        return any(self.weights) or bool(self.weight_tres)


DEFAULT_PRIORITY = PrioritySettings()


def is_multifactor(settings: PrioritySettings, release: Release) -> bool:
    if settings.type:
        return settings.type == "multifactor"
    return release.has(changes.MULTIFACTOR_PRIORITY_BY_DEFAULT)


class Factors(NamedTuple):
    """What goes into a job's priority in one partition. Each is from 0 to 1, unless a flag says otherwise."""

    partition_name: str
    age: float = 0
    assoc: float = 0
    fairshare: float = 0
    job_size: float = 0
    partition: float = 0
    qos: float = 0
    resources: Mapping[str, float] = {}

    def where_weighted(self, settings: PrioritySettings) -> "Factors":
        """Slurm does not work out a factor that has no weight."""
        unweighted = [
            name for name, weight in zip(WEIGHTED_FACTORS, settings.weights, strict=True) if not weight
        ]
        return self._replace(**dict.fromkeys(unweighted, 0))  # type: ignore[arg-type]

    def weighted(self, settings: PrioritySettings) -> float:
        factors: list[float] = [getattr(self, name) for name in WEIGHTED_FACTORS]
        total = sum(factor * weight for factor, weight in zip(factors, settings.weights, strict=True))
        return total + sum(factor * settings.weight_tres[name] for name, factor in self.resources.items())
