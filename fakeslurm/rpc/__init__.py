"""Typed requests and replies: the only door to the daemons.

A front end builds a `Request`, sends it through its caller's `Gateway`, and renders the reply. Faults,
costs and the journal attach to the request, so they work alike for every front end.
"""
