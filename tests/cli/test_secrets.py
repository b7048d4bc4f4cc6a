"""A token, put wherever people put them and read back through Slurm, reaches no file that CI uploads."""

import json
import os
from xml.etree import ElementTree

import pytest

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


def junit_output(run, scenario, client):
    run("check", "-s", scenario, "--keep", ".", "--junit", "junit.xml", "--", "sh", "-c", f"{client}exit 1")
    return ElementTree.parse("junit.xml").findtext(".//system-out").splitlines()


def test_junit_shows_the_clients_output_with_secrets_masked(run):
    client = """
        sbatch -W -J my-job-name --wrap "echo wrapped$$" --export A=exported$$; srun true argument$$
        sacct -nP -o submitline; sacct -nX -o submitline%44; echo "Refused: $TOKEN."
    """
    lines = junit_output(run, "healthy", client)
    assert lines[:2] == ["Submitted batch job 1", "sbatch *** *** my-job-name *** *** *** *** ***"]
    assert lines[-1] == "Refused: ***."
    assert not any(secret in "".join(lines) for secret in ("wrap", "export", "argument"))


def test_junit_hides_what_slurm_never_accepted_and_what_touches_other_text(run, monkeypatch):
    monkeypatch.setenv("PASSWORD", "a1!b2@c3# d4")
    client = """
        printf '#!/bin/sh\nlogin hunter%s\n' $$ >own.sh; sbatch --export A=exported$$ own.sh
        echo "['A=exported$$']"; tail -1 own.sh; echo "mysql -p$TOKEN"; echo "<$PASSWORD>"
    """
    assert junit_output(run, "lost-request", client)[-4:] == [
        "['***']",
        "*** ***",
        "mysql -p***",
        "<*** ***>",
    ]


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
