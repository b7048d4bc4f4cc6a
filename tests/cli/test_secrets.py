"""A token, put wherever people put them and read back through Slurm, reaches no file that CI uploads."""

import json
import os
import re
from xml.etree import ElementTree

import pytest

from fakeslurm.journal.records import Called
from fakeslurm.live.under_test.redaction import hiding_arguments
from tests.shell import fakeslurm

CLIENT = """
    sbatch --wait job.sh SECRET; sbatch <job.sh; sbatch odd.sh; sbatch --bb=SECRET job.sh
    sbatch --wrap 'echo SECRET' --export ALL,A=SECRET; sbatch --wra=SECRET --expor=A=SECRET
    sbatch --no-such=SECRET --wrap SECRET; sbatch --version --wrap SECRET; sbatch 'echo SECRET'
    sbatch --ex=A=SECRET job.sh; sbatch -H job.sh --token SECRET; sbatch -- job.sh -tSECRET
    sbatch job.sh : job.sh SECRET; sbatch --export-file <(printf 'A=SECRET\\0') job.sh
    srun --export=A=SECRET echo SECRET; srun --no-such echo SECRET; salloc echo SECRET
    srun sh -c 'echo SECRET'; srun env A=SECRET true; srun -- true --key=SECRET; srun true : echo SECRET
    sbatch -A $UNSET --export=A=SECRET job.sh; sbatch -J $UNSET --wrap=SECRET job.sh
    sbatch '-N1 --export A=SECRET' job.sh; sbatch -export=A=SECRET job.sh; sbatch -t --wra=SECRET
    srun 'echo --token SECRET'; srun A=SECRET true; srun 'curl http://SECRET'
    srun --prolog 'echo SECRET' true
    sbatch --container docker://me:SECRET@localhost/image job.sh; sacctmgr add account a Description=SECRET
    scontrol update job 1 comment=SECRET; scontrol notify 1 SECRET
    sacct -P -o SubmitLine,Comment; sacct -j 1 --batch-script; sacct -j 1 --env-vars; squeue -o %all
    scontrol -d show job; scontrol write batch_script 1 -; env
    scancel --me; exit 1
"""
COMMAND = "--", "bash", "-c", CLIENT, "SECRET", "--token=SECRET", "-pSECRET"


@pytest.fixture
def run(work):
    directives = "#SBATCH --export=ALL,A=SECRET\n#SBATCH --comment=SECRET"
    (work / "job.sh").write_text(f"#!/bin/sh\n{directives}\nsrun echo SECRET $TOKEN\n")
    (work / "odd.sh").write_text("#!/bin/sh\n#SBATCH --bb=SECRET\n")
    secrets = {"TOKEN": "SECRET", "SBATCH_EXPORT": "ALL,B=SECRET"}
    return lambda *args: fakeslurm(*args, env=os.environ | secrets).stdout


def assert_clean(*texts):
    for text in texts:
        assert "sbatch" in text
        assert "SECRET" not in text


def test_check(work, run):
    files = "--keep", ".", "--report", "report.html", "--junit", "junit.xml", "--json"
    document = run("check", "-s", "lost-reply", *files, *COMMAND)
    assert "sbatch --wrap echo SECRET" in (work / "lost-reply.log").read_text()
    assert_clean(document, *((work / name).read_text() for name in ("lost-reply.jsonl", "report.html")))
    assert_clean((work / "junit.xml").read_text())


ECHOES = 'squeue; echo "token $1, in capitals $(echo "$1" | tr a-z A-Z)"; exit 1'


def test_junit_has_none_of_the_clients_output_unless_asked(work):
    command = "--junit", "junit.xml", "--", "sh", "-c", ECHOES, "sh", "pw9"
    assert "token pw9" in fakeslurm("check", "-s", "healthy", *command).stdout
    assert "client-failed" in (work / "junit.xml").read_text()
    assert "pw9" not in (work / "junit.xml").read_text().lower()
    fakeslurm("check", "-s", "healthy", "--junit-output", *command)
    assert ElementTree.parse("junit.xml").findtext(".//system-out").endswith("token pw9, in capitals PW9")


PASSES_ON = """
    for word in "$@"; do
        value=${word##*=}; value=${value#-p}
        sbatch -H "-J$value" --wrap true
        sbatch -H -J "run-$value" -A "$value" --output="$value.out" --wrap true
        squeue -n "$value"; squeue --token="$value"; sacct -j "$value"; scancel "$value"
        scontrol show job "$value"; scontrol hold "$value"; squeue -j "$value"; scontrol "$value"
    done
    scancel --me; exit 1
"""


@pytest.mark.parametrize("how", ["run --journal lost-reply.jsonl", "check --keep . --junit junit.xml"])
def test_arguments_that_the_client_hands_to_slurm_reach_no_file(work, how):
    (work / "client.sh").write_text(PASSES_ON)
    arguments = "hunter2", "--token=s3.cr+et", "--env=PIN=Zq81", "-pcafé-noir"
    fakeslurm(
        *how.split(), "-s", "lost-reply", "--report", "report.html", "--", "sh", "client.sh", *arguments
    )
    assert '"name":"run-sha256:' in (work / "lost-reply.jsonl").read_text()
    for path in {*work.iterdir()} - {work / "lost-reply.log"}:
        assert not re.findall("hunter2|s3.cr|Zq81|-noir", path.read_text()), path


def test_hiding_arguments_leaves_what_the_audit_reads():
    journal = []
    write = hiding_arguments(journal.append, ["client", "show", "scontrol", "state", "1000", "7", "test"])
    calls = [
        Called(0, argv=["scontrol", "show", "job", "7"], asked=["7", "1000"]),
        Called(0, argv=["sacct", "--state=CD", "--name=latest"]),
    ]
    for call in calls:
        write(call)
    assert journal == calls


def test_a_command_line_that_was_typed_as_one_word_is_not_kept(work, run):
    for word in "./client --token SECRET", "TOKEN=SECRET":
        run("run", "--journal", "run.jsonl", "--", word)
        assert '"--","ARG"]' in (work / "run.jsonl").read_text()


def test_run_and_audit(work, run):
    printed = run("run", "--journal", "run.jsonl", "--report", "run.html", *COMMAND)
    assert "sbatch --wrap echo SECRET" in printed
    assert_clean(run("audit", "run.jsonl", "--json", "--report", "audit.html"), run("audit", "run.jsonl"))
    assert_clean(*((work / name).read_text() for name in ("run.jsonl", "run.html", "audit.html")))


def test_a_guess_cannot_be_tried_against_a_live_runs_digests(work):
    def submissions():
        submit = "sbatch -H --export=PIN=123456 --wrap true"
        fakeslurm("run", "--journal", "run.jsonl", "--", "sh", "-c", f"{submit}; {submit}; scancel --me")
        records = map(json.loads, (work / "run.jsonl").read_text().splitlines())
        return [(r["argv"][2], r["fingerprint"]) for r in records if "fingerprint" in r]

    (first, repeat), (in_another_run, _) = submissions(), submissions()
    assert first == repeat
    assert not set(first) & set(in_another_run)


def test_replays_still_repeat_byte_for_byte(work):
    for name in "a.jsonl", "b.jsonl":
        fakeslurm("replay", "lost-reply", "--journal", name)
    assert "sha256:" in (work / "a.jsonl").read_text()
    assert (work / "a.jsonl").read_bytes() == (work / "b.jsonl").read_bytes()


def test_an_ordinary_name_is_kept(fake_slurm):
    for name in "lr-exp=3", "pre-wrap run":
        fake_slurm.command("sbatch", "--hold", "-J", name, "--wrap", "true")
        assert name == fake_slurm.jobs()[-1].name == fake_slurm.calls()[-1].argv[3]
