"""slurm.conf's Priority settings."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

PriorityType = Literal["basic", "multifactor"]


class PrioritySettings(Struct, frozen=True, kw_only=True):
    type: PriorityType | None = None  # None leaves it to the release
    weight_age: int = 0
    weight_assoc: int = 0
    weight_fairshare: int = 0
    weight_job_size: int = 0
    weight_partition: int = 0
    weight_qos: int = 0
    weight_tres: Mapping[str, int] = {}
    max_age: int = 7 * 86400  # seconds
    calc_period: int = 300
    decay_half_life: int = 7 * 86400
    favor_small: bool = False
    flags: tuple[str, ...] = ()  # in capitals


DEFAULT_PRIORITY = PrioritySettings()
