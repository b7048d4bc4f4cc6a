"""What the client makes of Slurm's output, and of the caller's options."""

import pytest

from fakeslurm.client.job_spec import make_spec
from fakeslurm.client.rows import SQUEUE_FIELDS, SqueueReader, array_indexes, read_sacct, split_table


def sacct(*lines):
    """Each line is JobID, State, ExitCode and End."""
    text = "".join(
        f"{job}|{job}|{state}|{status}|100|{end}|5|00:01.500|2K|\n"
        for job, state, status, end in map(str.split, lines)
    )
    return [(row.state, row.exit_code, row.signal) for row in read_sacct(text, "|")]


@pytest.mark.parametrize(
    ("lines", "read"),
    [
        (["7 FAILED 3:0 105", "7.batch FAILED 3:0 105"], ("FAILED", 3, 0)),
        (["7 RUNNING 0:0 Unknown", "7.batch FAILED 3:0 105"], ("RUNNING", 0, 0)),
        (["7 FAILED 0:0 Unknown"], ("RUNNING", 0, 0)),
        (["7 FAILED 0:0 105", "7.batch RUNNING 0:0 Unknown"], ("RUNNING", 0, 0)),
        (["7 FAILED 0:0 105", "7.batch FAILED 3:0 105"], ("FAILED", 3, 0)),
        (["7 TIMEOUT 0:0 105", "7.batch CANCELLED 0:15 105", "7.0 CANCELLED 0:9 105"], ("TIMEOUT", 0, 15)),
    ],
    ids=str,
)
def test_a_row_is_final_only_when_it_is_whole(lines, read):
    assert sacct(*lines) == [read]


@pytest.mark.parametrize(
    ("spec", "indexes"),
    [("3", (3,)), ("[1,4-8:2%2]", (1, 4, 6, 8)), ("5-1", None), ("0-99999999999", None), ("x", None)],
)
def test_array_indexes(spec, indexes):
    assert array_indexes(spec) == indexes


def request(text="#!/bin/sh\n", options=(), env=None):
    return make_spec("job.sh", text, (), options, "/work", env or {})


def test_the_command_line_beats_the_environment_and_the_script():
    text = "#!/bin/sh\n#SBATCH -a 1 -J script -o 'a b'\necho\n#SBATCH -e ignored\n"
    env = {"SBATCH_ARRAY_INX": "2", "SBATCH_JOB_NAME": "env"}
    assert request(text, ["--arr=3"], env).known == {"array": "3", "job-name": "env", "output": "a b"}


def test_other_schedulers_directives_count_unless_they_are_ignored():
    text = "#!/bin/sh\n#SBATCH -o own\necho\n#PBS -Vh -l mem=1 -opbs -t 1-2\n#BSUB -x -e lsf\n"
    read = {"output": "pbs", "hold": "", "array": "1-2", "error": "lsf"}
    assert request(text).known == request(text, env={"SBATCH_IGNORE_PBS": "0"}).known == read
    assert request(text, ["--ignore-pbs"]).known == {"output": "own", "ignore-pbs": ""}


def test_a_variable_that_turns_a_flag_off_is_not_refused():
    assert request(env={"SBATCH_WAIT": "0"}).known == {}
    with pytest.raises(ValueError, match="--wait"):
        request(env={"SBATCH_WAIT": ""})


def test_any_field_may_hold_a_line_break():
    text = "a banner\n1|a\nb|c\n\nd\n2||\n"
    assert split_table(text, "|", 3) == [["1", "a\nb", "c\n\nd"], ["2", "", ""]]


@pytest.mark.parametrize("option", ["--wrap=true", "-W", "--test-only", "-Mother"])
def test_options_that_leave_no_job_to_follow_are_refused(option):
    with pytest.raises(ValueError, match=r"--(wrap|wait|test-only|clusters) "):
        request(options=[option])


def test_a_line_that_squeue_repeats_may_go_on_in_the_next():
    tag = "jobtag:" + "a" * 16
    first, second = (f"{job}|{job}|N/A|RUNNING|0:0|100|1|0|note\n" for job in (7, 8))
    reader = SqueueReader("|", SQUEUE_FIELDS)
    for parts, tags in [
        ([first, second], [None, None]),
        ([f"{first}{tag}\n{second}"], [tag, None]),
        ([f"Welcome\n{first}", second], [None, None]),
        ([first + second, ""], [None, None]),
    ]:
        assert [(row.job, row.tag) for row in reader.read(parts)] == [*zip("78", tags, strict=True)]
