"""duplicate-submit: every retry of the same work, and no sweep."""

import pytest

from tests.audit.stage import Stage

SCRIPT = "#!/bin/sh\nwork\n"
UUIDS = "0b1e6c1a-77aa-4c0e-9d55-3f2a9c8e1b04", "f6d2a9e3-1c4b-48a7-b0e9-52c7d1e8a6f3"


def submit(stage, *options, script=SCRIPT, path="job.sh", arguments=(), env=None):
    stage.machine.files[path] = script
    stage.run("sbatch", *options, path, *arguments, env=env)
    stage.advance(0.5)


def with_option(option):
    return lambda stage, value: submit(stage, f"{option}{value}")


def with_variable(name):
    return lambda stage, value: submit(stage, env={name: value})


def with_line(line):
    return lambda stage, value: submit(stage, script=f"#!/bin/sh\n{line}{value}\nwork\n")


def with_path(stage, value):
    submit(stage, path=value)


def with_argument(stage, value):
    submit(stage, arguments=[value])


def with_srun(stage, value):
    stage.run("srun", "-J", "same", "work", value)


@pytest.mark.parametrize(
    ("vary", "values"),
    [
        (with_path, ["/tmp/tmp.Xy3kQ9aZb1", "/tmp/tmp.pLm0WqR7cD"]),
        (with_path, ["job.a8Bq.sh", "job.Zk2x.sh"]),
        (with_option("--job-name=run-"), ["1894017600", "1894017601"]),
        (with_option("--job-name=run"), ["2030-01-07T12:00:00", "2030-01-07T12:00:01"]),
        (with_option("--job-name=run-"), ["31077", "842"]),
        (with_option("--job-name=run"), ["", "-retry1"]),
        (with_option("--comment="), UUIDS),
        (with_option("--output=log."), ["3fa9c1d2", "b07e44aa"]),
        (with_option("--chdir=/tmp/"), ["tmpa_8x0qzk", "tmp9mm2v_1c"]),
        (with_line("#SBATCH -J "), UUIDS),
        (with_line("# written on "), ["Monday", "Tuesday"]),
        (with_line("TAG="), UUIDS),
        (with_line("echo attempt "), "12"),
        (with_argument, UUIDS),
        (with_variable("_"), ["/bin/sbatch", "/bin/env"]),
        (with_variable("OLDPWD"), ["/a", "/b"]),
        (with_variable("attempt"), "12"),
        (with_variable("RETRY_COUNT"), "01"),
        (with_variable("REQUEST_ID"), UUIDS),
        (with_srun, UUIDS),
    ],
)
def test_a_retry_is_the_same_work_whatever_is_fresh_in_it(vary, values):
    stage = Stage("lost-reply:commands=sbatch+srun")
    for value in values:
        vary(stage, value)
    assert stage.found == [("duplicate-submit", "1", "2")]


@pytest.mark.parametrize("length", [2, 3])
@pytest.mark.parametrize(
    ("vary", "values"),
    [
        (with_variable("SEED"), "123"),
        (with_variable("SEED"), ["1894017600", "1894017601", "1894017602"]),
        (with_variable("TRIAL"), "123"),
        (with_option("--export=ALL,N="), "123"),
        (with_option("--job-name=sample"), "123"),
        (with_option("--job-name="), ["alpha", "beta", "gamma"]),
        (with_option("--chdir=/runs/"), "123"),
        (with_option("--ntasks="), "124"),
        (with_option("--array="), ["0-1", "2-3", "4-5"]),
        (with_line("N="), ["1000", "2000", "4000"]),
        (with_argument, "abc"),
        (with_argument, ["20300101", "20300102", "20300103"]),
        (with_srun, "abc"),
    ],
)
def test_a_sweep_is_no_retry(vary, values, length):
    stage = Stage("lost-reply:commands=sbatch+srun")
    for value in values[:length]:
        vary(stage, value)
    assert stage.found == []


def test_a_sweep_over_values_that_look_fresh_shows_itself_by_going_on():
    stage = Stage("lost-reply")
    for commit in "3fa9c1d2", "b07e44aa", "c55e01f9":
        with_argument(stage, commit)
    assert stage.found == []


@pytest.mark.parametrize(("baseline", "found"), [(None, []), (4, []), (3, [("duplicate-submit", "1", "2")])])
def test_only_a_run_without_faults_shows_a_retry_that_took_the_next_number(baseline, found):
    stage = Stage("lost-reply")
    for number in "1234":
        submit(stage, f"--chdir=/jobs/{number}")
    stage.advance(20)
    assert stage.exit().with_baseline(baseline).found == found


@pytest.mark.parametrize(("seeds", "copy"), [("1123", "2"), ("1231", "4")])
def test_a_retry_within_a_sweep_is_found(seeds, copy):
    stage = Stage("lost-reply")
    for seed in seeds:
        submit(stage, env={"SEED": seed})
    assert stage.found == [("duplicate-submit", "1", copy)]


@pytest.mark.parametrize("look", [["squeue"], ["sacct"], ["squeue", "--name=other"], ["sinfo"]])
def test_a_look_at_the_queue_excuses_nothing(look):
    stage = Stage("lost-reply")
    for _ in range(2):
        stage.output(*look)
        submit(stage)
    assert stage.found == [("duplicate-submit", "1", "2")]


def test_a_client_that_found_its_job_and_follows_it_means_the_second():
    stage = Stage("lost-reply")
    submit(stage, "--comment", UUIDS[0])
    stage.output("squeue", "-o", "%i %k")
    submit(stage, "--comment", UUIDS[1])
    stage.output("squeue", "-j", "1,2")
    assert stage.found == []


@pytest.mark.parametrize(
    ("faults", "look"),
    [
        (["squeue-gap"], ["squeue", "-j", "1"]),
        (["squeue-gap"], ["squeue"]),
        (["controller-outage:commands=squeue,delay=0"], ["squeue", "-j", "1"]),
        (["accounting-outage"], ["sacct", "-j", "1"]),
        (["accounting-lag:events=submit"], ["sacct", "-j", "1"]),
        (["stale-id"], ["sacct", "-j", "1"]),
        (["odd-state"], ["squeue", "-j", "1"]),
        (["preemption:at=1s,requeue=true,times=1", "slow-completing"], ["sacct", "-j", "1"]),
        (["node-failure:at=1s,requeue=true,times=1", "slow-completing"], ["sacct", "-j", "1"]),
    ],
)
@pytest.mark.parametrize("cancels_first", [False, True])
def test_submitting_again_while_the_first_job_lives(faults, look, cancels_first):
    stage = Stage(*faults)
    submit(stage)
    stage.advance(1)
    stage.run(*look)
    if cancels_first:
        stage.output("scancel", "1")
    submit(stage)
    duplicates = [found for found in stage.found if found[0] == "duplicate-submit"]
    assert duplicates == ([] if cancels_first else [("duplicate-submit", "1", "2")])


def test_replicates_and_retries_of_a_true_failure_are_no_duplicates():
    stage = Stage("squeue-gap:times=1", "out-of-memory:at=5s,times=1")
    submit(stage)
    submit(stage)
    stage.output("squeue")
    stage.output("squeue")
    submit(stage)
    stage.advance(6)
    assert "OUT_OF_ME" in stage.output("sacct", "-j", "1")
    submit(stage)
    stage.advance(20)
    assert stage.exit().found == []


def test_a_dry_run_does_not_use_up_a_lost_reply():
    stage = Stage("lost-reply")
    assert stage.try_to_submit("--test-only").status == 0
    assert stage.try_to_submit().status == 1


@pytest.mark.parametrize("others", [3, 30])
def test_a_failed_query_concerns_every_job_that_it_names(others):
    stage = Stage("controller-outage:commands=squeue,times=1,delay=1s")
    for number in range(others):
        stage.run("sbatch", "--wrap", f"other {number}")
    stage.advance(30)
    submit(stage, "-J", "long")
    stage.advance(30)
    query = stage.run("squeue", "-j", ",".join(map(str, range(1, others + 2))))
    stage.advance(2)
    assert query.status == 1
    submit(stage, "-J", "long")
    stage.advance(4000)
    assert stage.exit().found == [("duplicate-submit", str(others + 1), str(others + 2))]
