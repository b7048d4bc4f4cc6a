"""slurmrestd: an HTTP request becomes requests to the daemons, and their replies a document. No I/O.

`service.py` finds its row in `endpoints.py`, and `endpoint_run.py` runs that. Import this package only for a
cluster that serves REST.
"""
