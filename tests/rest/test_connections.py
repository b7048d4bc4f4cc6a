"""A request that is too large, malformed or slow is refused, and holds up nobody else."""

import contextlib
import json

import pytest

from fakeslurm.live.server import rest_port
from fakeslurm.rest.decoding import MAX_VALUES
from tests.rest.client import JOB, read_to_end, serving
from tests.shell import until


def test_a_body_that_is_too_large_is_refused_before_it_is_sent(rest):
    for token, size in (rest.token, rest_port.MAX_BODY_BYTES), ("bad", rest_port.MAX_STRANGERS_BODY_BYTES):
        rest.token = token
        with rest.connect() as link:
            link.sendall(rest.head("POST", "job/submit", f"Content-Length: {size + 1}"))
            assert read_to_end(link).startswith(b"HTTP/1.1 413 ")


def test_a_client_that_sends_it_all_the_same_still_gets_the_refusal(rest):
    assert rest("POST", "job/submit", b" " * (rest_port.MAX_BODY_BYTES + 1)).status == 413
    assert rest("GET", "ping", Padding="x" * 2 * rest_port.MAX_HEAD_BYTES).status == 431
    assert rest.submit(script="#!/bin/sh\n#" + "a, 'b' \"c\"," * 200_000).status == 200


@pytest.mark.parametrize(
    "body",
    [
        "[" * 1_000_000,
        '{"a":' * 60 + "1" + "}" * 60,
        json.dumps([0] * 2 * MAX_VALUES),
        '"\\' * 500_001,
        "9" * 9000,
    ],
    ids=["endless", "deep", "wide", "unclosed", "long number"],
)
def test_a_body_that_would_be_costly_is_refused(rest, body):
    assert rest("POST", "job/submit", f"[{body}]") == (400, "Unable to parse query.")


@pytest.mark.parametrize(
    "data", [b"\x16\x03\x01\x00\x05hello\r\n\r\n", b"GET / HTTP/1.1\r\nno colon\r\n\r\n"]
)
def test_what_is_not_http_is_refused(rest, data):
    with rest.connect() as link:
        link.sendall(data)
        assert read_to_end(link).startswith(b"HTTP/1.1 400 ")


def test_stalled_requests_hold_up_nobody_and_are_turned_away(rest, monkeypatch):
    monkeypatch.setattr(rest_port, "PATIENCE", 3600)
    starts = b"", b"GET /slu", rest.head("POST", "job/submit", "Content-Length: 10") + b"{"
    with contextlib.ExitStack() as stack:
        for start in starts:
            stack.enter_context(rest.connect()).sendall(start)
        assert rest("GET", "ping").status == 200
        assert rest.cluster.command("squeue").returncode == 0
    monkeypatch.setattr(rest_port, "PATIENCE", 0.05)
    for start in starts:
        with rest.connect() as link:
            link.sendall(start)
            assert read_to_end(link).startswith(b"HTTP/1.1 408 ")


def test_silent_connections_give_way_but_not_that_of_a_client_with_a_token(rest, monkeypatch):
    monkeypatch.setattr(rest_port, "PATIENCE", 3600)
    monkeypatch.setattr(rest_port, "MAX_IDLE_CONNECTIONS", 4)
    with contextlib.ExitStack() as stack:
        own = stack.enter_context(rest.connect())
        own.sendall(rest.head("GET", "ping"))
        own.recv(1)
        silent = [stack.enter_context(rest.connect()) for _ in range(8)]
        assert read_to_end(silent[0]) == b""
        own.sendall(rest.head("GET", "licenses", "Connection: close"))
        assert b"Zero licenses" in read_to_end(own)


def test_one_connection_takes_many_requests_and_they_are_answered_in_order(rest):
    body = json.dumps({"job": JOB}).encode()
    submission = rest.head(
        "POST", "job/submit", "Content-Type: application/json", f"Content-Length: {len(body)}"
    )
    with rest.connect() as link:
        link.sendall((submission + body) * 3 + rest.head("GET", "job/9") + submission + body)
        answers = read_to_end(link).split(b"HTTP/1.1 ")[1:]
    assert [json.loads(each.partition(b"\r\n\r\n")[2]).get("job_id") for each in answers] == [1, 2, 3, None]


def test_a_client_that_reads_no_answer_or_waits_for_a_daemon_holds_up_nobody(work):
    with serving(clock="real", faults=["slow-command:commands=sinfo,delay=1h"]) as rest:
        with rest.connect() as deaf, rest.connect() as waiting:
            deaf.sendall(rest.head("GET", "/openapi/v3") * 100)
            waiting.sendall(rest.head("GET", "nodes"))
            assert rest("GET", "jobs").status == 200
        until(lambda: None in [call.status for call in rest.cluster.calls("slurmrestd")])
