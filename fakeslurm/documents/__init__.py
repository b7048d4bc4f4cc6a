"""Slurm's JSON documents, for `--json` and slurmrestd alike.

Each document is a table of fields (`shapes.py`). The same table writes it from the records of `rpc/` and
gives its OpenAPI schema, in any API version (`versions.py`). Import this package only when JSON is asked for.
"""
