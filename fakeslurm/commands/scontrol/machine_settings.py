"""Reading the KEY=VALUE words that change a node or a partition."""

from collections.abc import Mapping
from typing import NoReturn

from fakeslurm.commands.console import Console
from fakeslurm.commands.scontrol.settings import Changes, Setting, unsupported
from fakeslurm.releases import changes
from fakeslurm.syntax.bindings import parse_binding

UPDATE_FAILED = "slurm_update error"
NO_EFFECT: Changes = {"no_effect": True}  # it still counts as a change


def reject(console: Console, *messages: str) -> NoReturn:
    """An early release then reports the failure once more, with an error number that nothing has set."""
    for message in messages:
        console.call.error(message)
    console.abort(
        *[f"{UPDATE_FAILED}: No error"]
        * (not console.has(changes.UPDATE_ERRORS_REPORTED_ONCE) and not console.quiet)
    )


def read_binding(console: Console, text: str) -> Changes:
    try:
        binding = parse_binding(text)
    except ValueError:
        reject(console, f"Invalid input {console.word}")
    return {"cpu_bind": binding} if binding != "" else NO_EFFECT


def read_changes(
    console: Console, words: list[str], table: Mapping[str, Setting], *, of_node: bool = False
) -> Changes:
    update: Changes = {}
    for word in words:
        console.word = word
        key, equals, text = word.partition("=")
        if not equals:
            reject(console, f"Invalid input: {word}  Request aborted")
        if key.lower() in ("nodes+", "nodes-") and console.has(changes.UPDATE_SIGNS_PARSED):
            key, text = key[:-1], key[-1] + text
        found = console.look_up(key, table)
        if not found and of_node:
            unsupported(console, word)
        if not found:
            reject(console, f"Update of this parameter is not supported: {word}\n", "Request aborted")
        try:
            update |= found[1].read(console, text)
        except ValueError:
            reject(console, f"Invalid {found[0]} value: {text}")
    return update


def is_unlimited(text: str) -> bool:
    return text.upper() in ("UNLIMITED", "INFINITE")
