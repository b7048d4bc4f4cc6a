"""Options inside a batch script."""

import re
from collections.abc import Iterator

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.sbatch.foreign import DIALECTS
from fakeslurm.commands.submission import Options
from fakeslurm.commands.submission.values import BAD_OPTION
from fakeslurm.releases import changes
from fakeslurm.syntax.integers import BLANKS
from fakeslurm.vocabulary.errors import NotModelled

# These act before the script is read, so they mean nothing inside it.
_TOO_LATE = frozenset({"--help", "-h", "--usage", "--version", "-V"})
_EARLY_OPTIONS = ("quiet", "verbose", "wrap")
_COMMANDS_BEFORE_FOREIGN = 100


def read_directives(options: Options, script: str, file_name: str, *, foreign: bool) -> None:
    """All #SBATCH lines make one list of arguments, so an option's value may stand on the next line."""
    call = options.call
    lines = list(_comment_lines(script, commands=0))
    if any(line.startswith("#SLURM") for _, line in lines):
        call.error("Change from #SLURM to #SBATCH in your script and verify the options are valid in sbatch")
    words = _words_after(call, "#SBATCH|#SLURM", lines, file_name)
    if any(word.lower() in ("hetjob", "packjob") for word in words):
        raise NotModelled("heterogeneous jobs")
    if stray := options.read_arguments([word for word in words if word not in _TOO_LATE]):
        call.fail(f"Invalid directive found in batch script: {stray[0]}", BAD_OPTION)
    for name in _EARLY_OPTIONS:
        options.pop(name, None)
    for marker, dialect in DIALECTS.items():
        if marker in script and foreign and "ignore-pbs" not in options:
            lines = list(_comment_lines(script, commands=_COMMANDS_BEFORE_FOREIGN))
            dialect.apply(options, _words_after(call, marker, lines, file_name))


def _comment_lines(script: str, *, commands: int) -> Iterator[tuple[int, str]]:
    """The numbered lines that start with #, until more than this many commands have gone by."""
    for number, match in enumerate(re.finditer("(.*)\n?", script), 1):
        line = match[1]
        if line.startswith("#"):
            yield number, line
        elif line.lstrip(BLANKS)[:1] not in ("", "#") and (commands := commands - 1) < 0:
            return


def _words_after(call: Invocation, marker: str, lines: list[tuple[int, str]], file_name: str) -> list[str]:
    words: list[str] = []
    for number, line in lines:
        if start := re.match(marker, line):
            words += _split_words(call, line[start.end() :].lstrip(BLANKS), f"{file_name}: line {number}")
    return words


def _split_words(call: Invocation, line: str, place: str) -> Iterator[str]:
    """Quotes group, a backslash escapes, and # starts a comment even inside a word."""
    word, position = _read_word(call, line, 0, place)
    while word:
        yield word
        word, position = _read_word(call, line, position, place)


def _read_word(call: Invocation, line: str, start: int, place: str) -> tuple[str, int]:
    escapes_blanks = call.release.has(changes.DIRECTIVES_ESCAPE_BLANKS)
    word: list[str] = []
    quote, escaped = "", False
    first = next((index for index in range(start, len(line)) if line[index] not in BLANKS), len(line))
    for position in range(first, len(line)):
        character = line[position]
        if not quote and character in BLANKS and not (escaped and escapes_blanks):
            return "".join(word), position
        if escaped:
            escaped = False
            word.append(character)
        elif character == "\\":
            escaped = True
        elif character == quote:
            quote = ""
        elif not quote and character in "\"'":
            quote = character
        elif not quote and character == "#":
            return "".join(word), position
        else:
            word.append(character)
    if quote:
        call.fatal(f"{place}: Unmatched `{quote}` in [{line[start:]}]")
    return "".join(word), len(line)
