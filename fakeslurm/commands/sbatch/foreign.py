"""#PBS and #BSUB lines, which sbatch translates unless it is told --ignore-pbs."""

import re
from collections.abc import Callable, Iterator

from fakeslurm.commands.submission import Options
from fakeslurm.syntax.getopt import Argument, GetoptError, Option, Parser

Settings = Iterator[tuple[str, str | None]]
Translation = str | Callable[[str], Settings] | None  # an option's name, a rule, or nothing to do

_RESOURCES = {
    "cput": "time",
    "file": "tmp",
    "mem": "mem",
    "mpiprocs": "ntasks-per-node",
    "mppdepth": "cpus-per-task",
    "mppmem": "mem-per-cpu",
    "mppnodes": "nodelist",
    "mppnppn": "ntasks-per-node",
    "mppwidth": "ntasks",
    "ncpus": "mincpus",
    "nice": "nice",
    "pcput": "time",
    "proc": "constraint",
    "select": "nodes",
    "walltime": "time",
}
_MAIL_EVENTS = {"a": "FAIL", "b": "BEGIN", "e": "END", "n": "NONE"}


def _resources(text: str) -> Settings:
    for item in text.split(","):
        if item.startswith("nodes="):
            yield from _nodes(item.removeprefix("nodes="))
            continue
        for part in re.split(":(?=[a-z]+=)", item):
            name, _, value = part.partition("=")
            if name == "naccelerators":
                yield "gres", f"gpu:{value}"
            elif name in _RESOURCES:
                yield _RESOURCES[name], value


def _nodes(text: str) -> Settings:
    """2:ppn=4+node7:ppn=4"""
    count, hosts, per_node = 0, [], 0
    for word in re.split("[:+]", text):
        if word.isdecimal():
            count += int(word[:9])
        elif word.startswith("ppn=") and word[4:].isdecimal():
            per_node += int(word[4:13])
        elif "=" not in word:
            hosts.append(word)
    if count:
        yield "nodes", str(count)
    if per_node:
        yield "ntasks", str(per_node * (count or 1))
    if hosts:
        yield "nodelist", ",".join(hosts)


def _mail(text: str) -> Settings:
    yield "mail-type", ",".join(_MAIL_EVENTS.get(letter, letter) for letter in text)


def _attribute(text: str) -> Settings:
    if text.startswith("depend="):
        yield "dependency", text.removeprefix("depend=")


def _kilobytes_per_cpu(text: str) -> Settings:
    yield "mem-per-cpu", f"{text}K"


def _task_range(text: str) -> Settings:
    yield "ntasks", text.rpartition(",")[2]


def _hosts(text: str) -> Settings:
    yield "nodelist", ",".join(text.split())


class Dialect:
    def __init__(self, with_value: dict[str, Translation], without: dict[str, str | None]) -> None:
        self._translations = with_value | without
        self._parser = Parser(
            [Option(None, letter, Argument.REQUIRED) for letter in with_value]
            + [Option(None, letter) for letter in without]
        )

    def apply(self, options: Options, words: list[str]) -> None:
        try:
            for option, value in self._parser.scan(words, permute=False):
                if not option:
                    options.refuse(f"Invalid argument: {value}")
                translation = self._translations[option.short or ""]
                if isinstance(translation, str):
                    options.set(translation, value)
                elif translation:
                    for name, text in translation(value or ""):
                        options.set(name, text)
        except GetoptError as error:
            options.call.info(str(error))
            options.refuse("Unrecognized command line parameter ?")


DIALECTS = {
    "#BSUB": Dialect(
        {
            "c": "chdir", "e": "error", "J": "job-name", "m": _hosts, "M": _kilobytes_per_cpu,
            "n": _task_range, "o": "output", "q": "partition", "W": "time",
        },
        {"x": "exclusive"},
    ),
    "#PBS": Dialect(
        {
            "a": "begin", "A": "account", "e": "error", "J": "array", "l": _resources, "m": _mail,
            "M": "mail-user", "N": "job-name", "o": "output", "p": "nice", "q": "partition", "t": "array",
            "v": "export", "W": _attribute, **dict.fromkeys("cCjkrSu"),
        },
        {"h": "hold", **dict.fromkeys("IVz")},
    ),
}  # fmt: skip
