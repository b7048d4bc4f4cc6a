"""Write cases of random option and format combinations. A seed and a release always give the same cases."""

import difflib
import re
import shlex
from collections.abc import Mapping, Sequence
from random import Random

from . import vocabulary

UNCUT_WIDTH = 70
# Job ids are masked, so that one submission that only one side accepts does not spoil all that follow.
SUBMISSIONS = r"""
mask_show_job
mask 's/(JobId=|batch job |for job )[0-9]+/\1ID/g' 's/^[0-9]+$/ID/'
mask '/Std(Out|Err)=/s/-[0-9]+(_|\.out$|$)/-ID\1/'
newest() { squeue -h -o %F | head -n 1; }
show_job() { scontrol show job "$(newest)"; }
update_job() { scontrol update JobId="$(newest)" "$@"; }
show_and_cancel() { [[ -z $(newest) ]] || { t show_job; scancel "$(newest)"; wait_until prints '' newest; }; }
"""


def some_options(random: Random, table: Mapping[str, Sequence[str]], most: int) -> list[str]:
    words = []
    for name in random.sample(list(table), random.randint(0, most)):
        value = random.choice(table[name]) if table[name] else None
        if value is None:
            words.append(name)
        elif name.endswith("=") or random.random() < 0.5:
            words.append(f"{name.rstrip('=')}={value}" if name.startswith("--") else name + value)
        else:
            words += [name, value]
    return words


def some_columns(random: Random, names: Sequence[str], uncut: Sequence[str]) -> list[tuple[str, str]]:
    """Names, each with a width or none."""
    return [
        (name, str(UNCUT_WIDTH) if name in uncut else random.choice(["", "", "1", "3", "8", "25"]))
        for name in random.sample([*names, *uncut], random.randint(1, 6))
    ]


def some_format(
    random: Random, letters: str, uncut_letters: str, fields: list[str], uncut: list[str]
) -> list[str]:
    """The -o or -O of squeue and sinfo."""
    if random.random() < 0.5:
        columns = some_columns(random, letters, uncut_letters)
        specs = [f"%{width and random.choice(['', '.'])}{width}{letter}" for letter, width in columns]
        return ["-o", random.choice([" ", "|", "", " - "]).join(specs)]
    specs = [
        some_case(random, name) + (width and f":{random.choice(['', '.'])}{width}{random.choice(['', '|'])}")
        for name, width in some_columns(random, fields, uncut)
    ]
    return ["-O", ",".join(specs)]


def some_case(random: Random, name: str) -> str:
    return random.choice([name, name, name.lower(), name.upper()])


def sbatch(random: Random, version: str) -> str:
    options = some_options(random, vocabulary.SBATCH_OPTIONS, 4)
    return f"t sbatch -H {shlex.join(options)} gate; show_and_cancel"


def squeue(random: Random, version: str) -> str:
    letters = vocabulary.SQUEUE_LETTERS, vocabulary.SQUEUE_UNCUT_LETTERS
    fields = vocabulary.SQUEUE_FIELDS + vocabulary.SQUEUE_RELEASE_FIELDS.get(version, [])
    columns = some_format(random, *letters, fields, vocabulary.SQUEUE_UNCUT_FIELDS)
    return shlex.join(["t", "squeue", *some_options(random, vocabulary.SQUEUE_OPTIONS, 3), *columns])


def sacct(random: Random, version: str) -> str:
    names = vocabulary.SACCT_FIELDS + vocabulary.SACCT_RELEASE_FIELDS.get(version, [])
    fields = [
        some_case(random, name) + (width and f"%{random.choice(['', '-'])}{width}")
        for name, width in some_columns(random, names, vocabulary.SACCT_UNCUT_FIELDS)
    ]
    return shlex.join(
        ["t", "sacct", *some_options(random, vocabulary.SACCT_OPTIONS, 3), "-o", ",".join(fields)]
    )


def sinfo(random: Random, version: str) -> str:
    words = ["t", "sinfo", *some_options(random, vocabulary.SINFO_OPTIONS, 3)]
    if random.random() < 0.8:
        words += some_format(random, vocabulary.SINFO_LETTERS, "", vocabulary.SINFO_FIELDS, [])
    return shlex.join(words)


def scontrol(random: Random, version: str) -> str:
    if random.random() < 0.25:
        entity, names = random.choice(list(vocabulary.SCONTROL_QUERIES.items()))
        flags = random.choice([[], ["-o"], ["-a"], ["-d"]])
        return shlex.join(["t", "scontrol", *flags, "show", entity, random.choice(names)])
    changes = random.sample(list(vocabulary.SCONTROL_JOB_CHANGES.items()), random.randint(1, 2))
    words = [f"{some_case(random, key)}={random.choice(values)}" for key, values in changes]
    return f"sbatch -Q -H -t 20 gate; t update_job {shlex.join(words)}; show_and_cancel"


COMMANDS = {
    "sbatch": (SUBMISSIONS, sbatch),
    "squeue": (vocabulary.SCENE, squeue),
    "sacct": (vocabulary.SCENE, sacct),
    "sinfo": (vocabulary.SCENE, sinfo),
    "scontrol": (SUBMISSIONS, scontrol),
}


def write_case(command: str, version: str, seed: int, count: int) -> str:
    """A case of `count` trials, each of which starts with a line "### N" in the transcript."""
    opening, trial = COMMANDS[command]
    random = Random(f"{command} {seed}")
    return opening + "".join(
        f"echo '### {number}'; {trial(random, version)}\n" for number in range(1, count + 1)
    )


def split_trials(transcript: str) -> dict[int, str]:
    """What each trial printed, by its number; 0 is whatever came before the first."""
    opening, *pieces = re.split(r"^### (\d+)\n", transcript, flags=re.MULTILINE)
    return {0: opening} | {int(number): text for number, text in zip(pieces[::2], pieces[1::2], strict=True)}


def steady_trials(first: str, second: str) -> dict[int, str]:
    """The trials on which two runs of real Slurm agree. Only those can be held against the fake."""
    again = split_trials(second)
    return {number: text for number, text in split_trials(first).items() if again.get(number) == text}


def differences(expected: Mapping[int, str], transcript: str) -> list[str]:
    """A diff for each expected trial that went otherwise in `transcript`, headed by its command."""
    actual = split_trials(transcript)
    found = []
    for number, text in expected.items():
        if text != actual.get(number):
            real, fake = text.split("\n"), actual.get(number, "[did not run]").split("\n")
            lines = difflib.unified_diff(real, fake, "Slurm", "stand-in", lineterm="", n=1)
            found.append("\n".join([f"### {number} {real[0]}", *lines]))
    return found
