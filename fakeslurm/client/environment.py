"""The inherited variables that would make Slurm's commands disagree with each other."""

import os.path
from collections.abc import Mapping

_PREFERENCES = ("SQUEUE_", "SACCT_", "SCANCEL_", "SCONTROL_")
_CHOOSE_THE_CLUSTER = ("SLURM_CONF", "SLURM_CONF_SERVER", "SLURM_CLUSTERS")


def query_environment(env: Mapping[str, str]) -> dict[str, str]:
    """Without the user's display preferences and filters; with whole array ids, and times as numbers."""
    kept = {name: value for name, value in env.items() if not name.startswith(_PREFERENCES)}
    if kept.get("SLURM_CONF"):  # sbatch runs in the job's folder, and the queries do not
        kept["SLURM_CONF"] = os.path.abspath(kept["SLURM_CONF"])
    return kept | {"SLURM_TIME_FORMAT": "%s", "SLURM_BITSTR_LEN": "0"}


def sbatch_environment(env: Mapping[str, str], of_queries: Mapping[str, str]) -> dict[str, str]:
    """The job inherits this, so it is the user's own, but for naming the cluster as the queries do."""
    return {**env, **cluster_variables(of_queries)}


def cluster_variables(env: Mapping[str, str]) -> dict[str, str]:
    return {name: env[name] for name in _CHOOSE_THE_CLUSTER if name in env}


def sacct_options(env: Mapping[str, str]) -> tuple[str, ...]:
    """sacct alone does not read SLURM_CLUSTERS, and would show the local cluster's job of the same id."""
    return (f"--clusters={env['SLURM_CLUSTERS']}",) if env.get("SLURM_CLUSTERS") else ()
