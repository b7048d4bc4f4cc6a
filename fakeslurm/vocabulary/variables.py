"""Variables that a batch script and srun's tasks both get."""

from collections.abc import Iterable, Mapping
from itertools import groupby

DEVICE_LISTS = ("CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "ROCR_VISIBLE_DEVICES", "ZE_AFFINITY_MASK")
# So that MPI launchers start their daemons through srun. The user's own settings win.
MPI_DEFAULTS = {
    "HYDRA_BOOTSTRAP": "slurm",
    "HYDRA_LAUNCHER_EXTRA_ARGS": "--external-launcher",
    "I_MPI_HYDRA_BOOTSTRAP": "slurm",
    "I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS": "--external-launcher",
    "OMPI_MCA_plm_slurm_args": "--external-launcher",
    "PRTE_MCA_plm_slurm_args": "--external-launcher",
}


def for_component(variables: Mapping[str, object], offset: int) -> dict[str, str]:
    """The names under which a heterogeneous job tells of one component. PACK is the older word."""
    return {
        f"{name}_{word}_GROUP_{offset}": str(value)
        for name, value in variables.items()
        for word in ("HET", "PACK")
    }


def as_component_sees(environment: Mapping[str, str], offset: int) -> Mapping[str, str]:
    """A component's own variables stand in for the plain ones, but the job's id stays the leader's."""
    if "SLURM_HET_SIZE" not in environment:
        return environment
    end = f"_HET_GROUP_{offset}"
    own = {name.removesuffix(end): value for name, value in environment.items() if name.endswith(end)}
    own.pop("SLURM_JOB_ID", None)
    return {**environment, **own}


def size_variables(components: int) -> dict[str, str]:
    return dict.fromkeys(("SLURM_HET_SIZE", "SLURM_PACK_SIZE"), str(components))


def counts_per_node(counts: Iterable[int]) -> str:
    """4(x2),1"""
    runs = ((count, len(list(run))) for count, run in groupby(counts))
    return ",".join(f"{count}(x{times})" if times > 1 else str(count) for count, times in runs)
