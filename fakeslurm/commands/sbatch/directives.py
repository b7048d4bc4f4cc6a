"""Options inside a batch script."""

import re
from collections.abc import Iterator
from itertools import takewhile

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.sbatch.foreign import DIALECTS
from fakeslurm.commands.submission import Options
from fakeslurm.commands.submission.values import BAD_OPTION
from fakeslurm.releases import changes
from fakeslurm.syntax.integers import BLANKS

# These act before the script is read, so they mean nothing inside it.
_TOO_LATE = frozenset({"--help", "-h", "--usage", "--version", "-V"})
EARLY_OPTIONS = ("quiet", "verbose", "wrap")
_COMMANDS_BEFORE_FOREIGN = 100
_SEPARATORS = ("hetjob", "packjob")
_PACKJOB_DEPRECATED = 'warning: The "packjob" component separator is deprecated. Please use "hetjob" instead.'
_PACKJOB_BEING_DEPRECATED = (
    'Warning: the "packjob" component separator is being deprecated. Please, use "hetjob" instead.'
)


def split_directives(call: Invocation, script: str, file_name: str) -> list[list[str]]:
    """Each component's #SBATCH lines make one list of arguments, so a value may stand on the next line."""
    lines = list(_comment_lines(script, commands=0))
    if any(line.startswith("#SLURM") for _, line in lines):
        call.error("Change from #SLURM to #SBATCH in your script and verify the options are valid in sbatch")
    components: list[list[str]] = [[]]
    for line in lines:
        words = _words_after(call, "#SBATCH|#SLURM", [line], file_name)
        if words and words[0].lower() in _SEPARATORS:
            components.append([])
            if words[0].lower() == "packjob":
                is_final = call.release.has(changes.PACKJOB_CALLED_DEPRECATED)
                call.info(_PACKJOB_DEPRECATED if is_final else _PACKJOB_BEING_DEPRECATED)
        components[-1] += takewhile(lambda word: word.lower() not in _SEPARATORS, words)
    return components


def read_directives(
    options: Options, words: list[str], script: str, file_name: str, *, foreign: bool
) -> None:
    call = options.call
    if stray := options.read_arguments([word for word in words if word not in _TOO_LATE]):
        call.fail(f"Invalid directive found in batch script: {stray[0]}", BAD_OPTION)
    for name in EARLY_OPTIONS:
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
    if line[first : first + 2].rstrip(BLANKS) == ":":
        call.fatal(f"{place}: Unexpected `:` in [{line[start:]}]")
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
