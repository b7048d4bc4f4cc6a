"""Job scripts that start with `#!/bin/sh -l`. Such a shell reads a profile, and then no file of ours."""

import os
import re

from fakeslurm.live.isolation.environment import RESTORE_PATH

# Bash is not among them: under that name it reads BASH_ENV.
_SHELLS = (b"sh", b"dash", b"ash", b"ksh", b"mksh", b"zsh")
_LOGIN = re.compile(rb"-[a-zA-Z]*l[a-zA-Z]*|--login")
_SPLITTING_ENV = re.compile(rb"\S*/env[ \t]+-S[ \t]*")


def interpreter_for(script: bytes) -> list[bytes]:
    """The words that run the script's file with our commands on PATH. Empty if its own #! line does so."""
    first_line = script[:256].partition(b"\n")[0]
    if not first_line.startswith(b"#!") or b"\r" in first_line:
        return []
    line = first_line[2:].strip()
    through_env = _SPLITTING_ENV.match(line)
    words = line[through_env.end() :].split() if through_env else line.split(maxsplit=1)
    if not words or os.path.basename(words[0]) not in _SHELLS or not any(map(_LOGIN.fullmatch, words[1:])):
        return []
    start = [line.split()[0], *words] if through_env else words
    return [*start, b"-c", b'{ %s; } 2>/dev/null; . "$0"' % RESTORE_PATH.encode()]
