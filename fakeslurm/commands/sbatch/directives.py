"""Options inside a batch script."""

import re
from collections.abc import Iterator

from fakeslurm.commands.call import Call
from fakeslurm.commands.submission import Options
from fakeslurm.commands.submission.values import BAD_OPTION
from fakeslurm.model.errors import NotModelled
from fakeslurm.syntax.integers import BLANKS
from fakeslurm.syntax.releases import is_old


def read_directives(options: Options, script: str, file_name: str) -> None:
    """All #SBATCH lines make one list of arguments, so an option's value may stand on the next line."""
    words: list[str] = []
    for number, line in header_lines(script):
        if line.startswith("#SBATCH"):
            words += split_words(options.call, line.removeprefix("#SBATCH"), f"{file_name}: line {number}")
    if any(word.lower() in ("hetjob", "packjob") for word in words):
        raise NotModelled("heterogeneous jobs")
    if stray := options.read_arguments(words):
        options.call.fail(f"Invalid directive found in batch script: {stray[0]}", BAD_OPTION)


def header_lines(script: str) -> Iterator[tuple[int, str]]:
    """The numbered comment lines before the first command."""
    for number, match in enumerate(re.finditer("(.*)\n?", script), 1):
        line = match[1]
        if line.lstrip(BLANKS)[:1] not in ("", "#"):
            return
        yield number, line


def split_words(call: Call, line: str, place: str) -> Iterator[str]:
    """Quotes group, a backslash escapes, and # starts a comment even inside a word."""
    position = 0
    while True:
        while position < len(line) and line[position] in BLANKS:
            position += 1
        if line[position : position + 1] in ("", "#"):
            return
        word, position = _read_word(call, line, position, place)
        if not word:
            return
        yield word


def _read_word(call: Call, line: str, start: int, place: str) -> tuple[str, int]:
    escapes_blanks = not is_old(call.version.release)
    word: list[str] = []
    quote, escaped = "", False
    for position in range(start, len(line)):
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
