"""The options of one submission, gathered from their sources."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.submission.flags import SubmissionTable, SubmitFlag
from fakeslurm.commands.submission.values import BAD_OPTION, in_mail_order
from fakeslurm.releases import changes
from fakeslurm.syntax.getopt import Argument
from fakeslurm.syntax.integers import integer_or_zero, leading_integer

# Giving the first of a pair takes the second back.
_OPPOSITES = {
    "requeue": "no-requeue",
    "no-requeue": "requeue",
    "exclusive": "oversubscribe",
    "oversubscribe": "exclusive",
    "nodelist": "nodefile",
    "nodefile": "nodelist",
}


class Options(dict[str, Any]):
    """Values by long name. A later one replaces an earlier one, except that -v and -Q add up."""

    def __init__(self, call: Invocation, table: SubmissionTable) -> None:
        super().__init__()
        self.call = call
        self.table = table
        self.has = call.release.has
        self.error_status = integer_or_zero(call.env.get("SLURM_EXIT_ERROR", "")) or 1
        self.texts: dict[str, str] = {}  # as they were typed
        self.from_environment: set[str] = set()

    def read_arguments(self, args: Sequence[str]) -> list[str]:
        """Take the options at the front, and give the words after them."""
        operands = []
        for name, text in self.table.scan(self.call, args):
            if name:
                self.set(name, text)
            elif text is not None:
                operands.append(text)
        return operands

    def read_environment(self, env: Mapping[str, str] | None = None) -> None:
        for name, text in self.table.from_environment(self.call, env):
            argument = self.table.flag(self.call, name).argument
            if name == "verbose":
                self[name] = _whole_number(text)
                self.texts[name] = text
                if not self[name]:
                    del self[name]
            elif argument is not Argument.NONE:
                self.set(name, text if text or argument is Argument.REQUIRED else None)
            elif means_yes(text):
                self.set(name, None)
            else:
                self.pop(name, None)
            self.from_environment.add(name)

    def set(self, name: str, text: str | None) -> None:
        if name == "autocomplete":
            raise Exit(0)
        flag = self.table.flag(self.call, name)
        value: Any = True if text is None else text
        if isinstance(flag, SubmitFlag) and text is None:
            value = flag.bare
        elif isinstance(flag, SubmitFlag) and flag.read:
            try:
                value = flag.read(self.call, value)
            except ValueError:
                self.call.fail(f"Invalid --{name} specification", BAD_OPTION)
        if name in ("verbose", "quiet"):
            value = self.get(name, 0) + 1
        elif name == "mail-type" and not self.has(changes.LATER_MAIL_TYPE_WINS):
            value = in_mail_order(value + self.get(name, ()))
        opposite = _OPPOSITES.get(name, "")
        if (
            not self.has(changes.EXCLUSIVE_CONFLICTS_WITH_OVERSUBSCRIBE)
            or opposite not in ("exclusive", "oversubscribe")
            or not self.typed(opposite)
        ):
            self.pop(opposite, None)
        self[name] = value
        self.texts[name] = text or ""
        self.from_environment.discard(name)

    def typed(self, name: str) -> bool:
        """Given as an argument or a directive, and not by a variable."""
        return name in self and name not in self.from_environment

    def refuse(self, *complaints: str) -> NoReturn:
        for complaint in complaints:
            self.call.error(complaint)
        raise Exit(self.error_status)

    def warn(self, message: str) -> None:
        if "quiet" not in self or self.call.command == "srun":  # which goes quiet only later
            self.call.info(
                f"{'warning' if self.has(changes.WARNINGS_IN_LOWER_CASE) else 'Warning'}: {message}"
            )


def _whole_number(text: str) -> int:
    """0 for anything else."""
    number, rest = leading_integer(text)
    return 0 if rest else number or 0


def means_yes(text: str) -> bool:
    """Whether this value of a variable turns on an option that takes none. "true" and "on" do not."""
    return text.lower() in ("", "yes") or bool(_whole_number(text))
