"""These have moved to `fakeslurm.site.partition_settings`."""

from fakeslurm.site.partition_settings import Exclusive, Memory, PartitionSettings, Sharing

__all__ = ["Exclusive", "Memory", "PartitionSettings", "Sharing"]
