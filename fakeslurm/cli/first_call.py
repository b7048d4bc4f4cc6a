"""Run by a checkout's `sbatch` and the rest when they find no cluster."""

import sys

from fakeslurm.cli.streams import plain_warnings
from fakeslurm.live.server.daemon import NoCluster, start_checkout_cluster
from fakeslurm.scenario import ScenarioError

if __name__ == "__main__":
    try:
        with plain_warnings():
            start_checkout_cluster()
    except (NoCluster, ScenarioError) as error:
        print(f"fakeslurm: {error}", file=sys.stderr)
        sys.exit(2)
