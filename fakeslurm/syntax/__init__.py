"""Slurm's small languages, as pure functions that need only the standard library.

Text is `str` holding UTF-8 with surrogateescape, as arguments are bytes that need not be UTF-8. A parser
raises `ValueError` for what Slurm refuses, and is as lax as Slurm is about the rest.
"""
