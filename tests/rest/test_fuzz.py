"""Whatever a request holds, it gets one answer, and that is never an internal error. The draws are seeded."""

import json
import os
import random
from urllib.parse import quote

import pytest

from fakeslurm.documents.versions import apis_of
from fakeslurm.releases import RELEASES
from fakeslurm.rest.endpoints import endpoints_of
from fakeslurm.rest.job_form import JOB as JOB_FORM
from tests.rest.client import JOB, read_to_end, serving

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 250))
SEED = int(os.environ.get("FUZZ_SEED", 0))
NUMBERS = [
    0,
    1,
    2,
    3,
    -1,
    -2,
    2**16,
    2**31,
    2**32 - 1,
    2**63,
    -(2**70),
    1.5,
    1e308,
    float("nan"),
    float("inf"),
]
TEXTS = [
    *(
        "",
        "1",
        "2_1",
        "1+1",
        "1.batch",
        "0",
        "-1",
        "9" * 30,
        "x",
        "a,b",
        "1-3",
        "1-3%0",
        "3-1",
        "²",
        "\0",
        "\ud800",
        "é/",
    ),
    *(
        "node1",
        "node[1-2]",
        "node[",
        "n[1-999999999]",
        "debug",
        "root",
        "gres/gpu:1",
        "gres/",
        "afterok:1",
        "plane=0",
    ),
    *("now+1hour", "9999-12-31", "USR1", "DRAIN", "RUNNING", "none", "1G", "%j%999999999x", "s0000000000000"),
]


def value(draw, depth=0):
    return draw.choice(
        [
            lambda: draw.choice(NUMBERS),
            lambda: draw.choice(TEXTS),
            lambda: draw.choice(TEXTS),
            lambda: draw.choice([None, True, False]),
            lambda: [value(draw, depth + 1) for _ in range(draw.randrange(3))],
            lambda: {
                key: value(draw, depth + 1) for key in draw.sample(["set", "number", "infinite", "x"], 2)
            },
        ][: 6 if depth < 2 else 4]
    )()


def members(draw, form, api):
    keys = [*form.kinds(api), "unknown"]
    return {draw.choice(keys): value(draw) for _ in range(draw.randrange(4))}


def escaped(text):
    return quote(str(text), safe="", errors="surrogatepass")


def request(draw, release):
    api = draw.choice([*apis_of(RELEASES[release]).values()])
    endpoints = [each for each in endpoints_of(api, accounting=True) if each.handler]
    endpoint = draw.choice(endpoints[: draw.choice([1, 4, len(endpoints)])])
    path, _, parameter = endpoint.path_in(api).partition("{")
    path += (
        escaped(draw.choice([draw.randrange(1, 30), "node1", *draw.sample(TEXTS, 2)])) if parameter else ""
    )
    if endpoint.operation == "job_submit" and draw.random() < 0.9:
        return "POST", path, {"job": JOB | {"hold": draw.random() < 0.5} | members(draw, JOB_FORM, api)}
    given = members(draw, form, api) if (form := endpoint.body or endpoint.query) else {}
    if endpoint.body or draw.random() < 0.3:
        return endpoint.method, path, given
    return (
        endpoint.method,
        f"{path}?" + "&".join(f"{escaped(k)}={escaped(v)}" for k, v in given.items()),
        None,
    )


@pytest.fixture
def scripted(work):
    """No script of the fuzz is run."""
    (work / "scenario.toml").write_text('[[outcomes]]\nruntime = "10s"\n')
    return "scenario.toml"


@pytest.mark.parametrize("release", ["24.11", "26.05"])
def test_any_values(release, scripted, work, capfd):
    draw, statuses = random.Random(f"{SEED} {release}"), set()
    with serving(scenario=scripted, slurm_version=release) as rest:
        for _ in range(ROUNDS):
            method, path, body = request(draw, release)
            if path.endswith("submit") and isinstance(body.get("job"), dict):  # so that it writes only here
                body["job"]["current_working_directory"] = str(work)
            statuses.add(rest(method, path, body).status)
            rest.cluster.advance(0.5)
            assert not capfd.readouterr().err, (method, path, body)
    assert statuses >= {200, 404, 422, 500}


@pytest.mark.parametrize("awkward", ["9" * 30, 2**32 - 3])
def test_each_key_of_a_job_takes_a_huge_number(scripted, awkward, capfd):
    with serving(scenario=scripted, slurm_version="26.05") as rest:
        rest.version = "v0.0.45"
        for key in JOB_FORM.kinds(apis_of(RELEASES["26.05"])[rest.version]):
            if job_id := rest.submit(**{key: awkward}).body.get("job_id"):
                assert rest("GET", f"job/{job_id}").status == 200, key
            assert not capfd.readouterr().err, key


def test_any_bytes(scripted, capfd):
    draw, statuses = random.Random(SEED), set()
    with serving(scenario=scripted) as rest:
        body = json.dumps({"job": JOB}).encode()
        lines = "Content-Type: application/json", f"Content-Length: {len(body)}", "Expect: 100-continue"
        wholes = rest.head("POST", "job/submit", *lines) + body, rest.head("GET", "db:jobs?state=RUNNING") * 2
        for _ in range(ROUNDS // 2):
            data = bytearray(draw.choice(wholes))
            for _ in range(draw.randrange(1, 4)):
                start = draw.randrange(len(data))
                noise = draw.choice([draw.randbytes(2), b"", b"\r\n", b"%", b'"', b"[", b"HEAD "])
                data[start : start + draw.randrange(4)] = noise
            with rest.connect() as link:
                link.sendall(data)
                link.shutdown(1)
                statuses.add(read_to_end(link)[9:12])
            assert not capfd.readouterr().err, data
        assert rest("GET", "ping").status == 200
    assert statuses >= {b"200", b"400", b"401", b"404"}


@pytest.mark.parametrize("text", ["123456789012345678x", "9" * 5000], ids=["letter", "long"])
def test_what_only_starts_like_an_association_s_id_matches_no_job(rest, text):
    rest.submit(hold=False)
    assert rest("GET", "db:jobs").body["jobs"]
    assert rest("GET", f"db:jobs?association={text}").body["jobs"] == []
