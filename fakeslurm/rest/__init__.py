"""slurmrestd: an HTTP request becomes requests to the daemons, and their replies a document. No I/O.

`service.py` takes a request from start to end, by the table in `endpoints.py`. Import this package only for a
cluster that serves REST.
"""
