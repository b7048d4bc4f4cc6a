"""The options that sbatch, srun and salloc share, and the table that joins them with a command's own."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from msgspec.structs import replace

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.options import ACCEPTED, NOT_MODELLED, OPTIONAL_VALUE, VALUE, Flag, OptionTable
from fakeslurm.commands.submission import checks, values
from fakeslurm.commands.submission.values import BAD_OPTION, Reader, number, one_of
from fakeslurm.journal.records import looks_secret
from fakeslurm.releases import Release, changes
from fakeslurm.releases.dating import Change


class SubmitFlag(Flag, frozen=True, kw_only=True):
    read: Reader | None = None  # without one, the value is the text
    bare: object = True  # the value when no text is given
    secret: bool = False  # the journal gets only a digest of the value


def valued(long: str, short: str | None = None, read: Reader | None = None, **more: Any) -> SubmitFlag:
    return SubmitFlag(long, short, VALUE, read=read, **more)


def optional(long: str, short: str | None = None, read: Reader | None = None, **more: Any) -> SubmitFlag:
    return SubmitFlag(long, short, OPTIONAL_VALUE, read=read, **more)


def counted(long: str, short: str | None = None, *, least: int = 1, **more: Any) -> SubmitFlag:
    return valued(long, short, number(f"--{more.get('alias_of', long)}", least=least), **more)


def segment_flag(since: Change = changes.SEGMENT_OPTION, **more: Any) -> SubmitFlag:
    """Each command has a row with a variable of its own, and one for the releases without."""
    return valued("segment", None, checks.matching("[0-9]{1,9}"), support=ACCEPTED, since=since, **more)


SHARED = (
    valued("account", "A"),
    valued("acctg-freq", None, checks.gather_frequency, support=ACCEPTED),
    valued("autocomplete", support=ACCEPTED, since=changes.AUTOCOMPLETE_OPTION),
    valued("bb", support=NOT_MODELLED, secret=True),
    valued("bbf", support=NOT_MODELLED),
    valued("begin", "b", values.moment),
    valued("chdir", "D"),
    valued("cluster", alias_of="clusters"),
    valued("cluster-constraint", support=ACCEPTED),
    valued("clusters", "M"),
    valued("comment", secret=True),
    SubmitFlag("consolidate-segments", support=ACCEPTED, since=changes.SEGMENT_PLACEMENT_OPTIONS),
    valued("constraint", "C"),
    valued("container", support=ACCEPTED),
    valued("container-id", support=ACCEPTED, since=changes.CONTAINER_ID_OPTION),
    valued("container-type", support=ACCEPTED, since=changes.CONTAINER_TYPE_OPTION),
    valued("context", support=ACCEPTED),
    SubmitFlag("contiguous"),
    counted("core-spec", "S", least=0, support=ACCEPTED),
    counted("cores-per-socket"),
    valued("cpu-freq", None, checks.cpu_frequency, support=ACCEPTED),
    counted("cpus-per-gpu"),
    counted("cpus-per-task", "c"),
    valued("deadline", None, values.moment),
    valued("delay-boot", None, values.seconds, support=ACCEPTED),
    valued("dependency", "d"),
    valued("distribution", "m", values.distribution),
    valued("error", "e", values.stream),
    valued("exclude", "x"),
    optional("exclusive", None, values.exclusive, bare="exclusive"),
    valued("export", secret=True),
    valued("extra", support=ACCEPTED, since=changes.EXTRA_OPTION, secret=True),
    valued("extra-node-info", "B", values.topology),
    valued("gpu-bind", None, checks.gpu_binding, support=ACCEPTED),
    valued("gpu-freq", None, checks.gpu_frequency, support=ACCEPTED),
    valued("gpus", "G"),
    valued("gpus-per-node"),
    valued("gpus-per-socket"),
    valued("gpus-per-task"),
    valued("gres", None, values.gres),
    valued("gres-flags", None, checks.gres_flags),
    SubmitFlag("help", "h"),
    valued("hint"),
    SubmitFlag("hold", "H"),
    valued("input", "i", values.stream),
    valued("job-name", "J"),
    valued("licenses", "L"),
    valued("mail-type", None, values.mail_types, support=ACCEPTED),
    valued("mail-user", support=ACCEPTED, secret=True),
    valued("mcs-label", support=ACCEPTED),
    valued("mem", None, values.megabytes),
    valued("mem-bind", None, checks.memory_binding, support=ACCEPTED),
    valued("mem-per-cpu", None, values.megabytes),
    valued("mem-per-gpu", None, values.megabytes),
    valued("mem-update", None, checks.memory_update, support=ACCEPTED, since=changes.MEM_UPDATE_OPTION),
    counted("mincpus"),
    valued("network", support=ACCEPTED),
    optional("nice", None, values.nice, bare=100),
    optional("no-kill", "k", one_of("set", "off", "no"), bare="set", support=ACCEPTED),
    valued("nodefile", "F"),
    valued("nodelist", "w"),
    valued("nodes", "N", values.node_range),
    counted("ntasks", "n"),
    counted("ntasks-per-core"),
    counted("ntasks-per-gpu"),
    counted("ntasks-per-node"),
    counted("ntasks-per-socket"),
    counted("ntasks-per-tres"),
    optional(
        "oom-kill-step",
        None,
        one_of("0", "1"),
        bare="1",
        support=ACCEPTED,
        since=changes.OOM_KILL_STEP_OPTION,
    ),
    valued("open-mode", None, values.open_mode),
    valued("output", "o", values.stream),
    SubmitFlag("overcommit", "O"),
    SubmitFlag("oversubscribe", "s"),
    valued("partition", "p"),
    valued("power", support=ACCEPTED, until=changes.POWER_OPTION_REMOVED),
    valued("prefer"),
    valued("priority", None, values.priority),
    valued("profile", None, checks.profile, support=ACCEPTED),
    optional("propagate", bare="ALL", support=ACCEPTED),
    valued("qos", "q"),
    SubmitFlag("quiet", "Q"),
    SubmitFlag("reboot", support=ACCEPTED),
    valued("reservation"),
    valued("resources", since=changes.RESOURCES_OPTION),
    optional("resv-ports", None, number("--resv-port"), bare=0, support=ACCEPTED, since=changes.STEP_MANAGER),
    valued("signal", None, values.warning_signal),
    counted("sockets-per-node"),
    SubmitFlag("spread-job"),
    SubmitFlag("spread-segments", support=ACCEPTED, since=changes.SEGMENT_PLACEMENT_OPTIONS),
    SubmitFlag("stepmgr", support=ACCEPTED, since=changes.STEP_MANAGER),
    valued("switches", None, values.switches, support=ACCEPTED),
    counted("tasks-per-node", alias_of="ntasks-per-node"),
    SubmitFlag("test-only"),
    counted("thread-spec", support=ACCEPTED),
    counted("threads-per-core"),
    valued("time", "t", values.time_limit),
    valued("time-min", None, values.time_limit),
    valued("tmp", None, values.megabytes),
    valued("tres-bind", support=ACCEPTED, since=changes.TRES_OPTIONS),
    valued("tres-per-task", since=changes.TRES_OPTIONS),
    SubmitFlag("usage"),
    SubmitFlag("use-min-nodes"),
    SubmitFlag("verbose", "v"),
    SubmitFlag("version", "V"),
    valued("wckey", support=ACCEPTED),
)

# The message for an ambiguous abbreviation lists options in Slurm's order: by the alphabet, but for these.
_SORTED_AS = {
    "bcast": "bb ",
    "bcast-exclude": "bb -",
    "begin": "bb!",
    "bell": "bb!!",
    "bb": "bb#",
    "cluster-constraint": "chd",
    "constraint": "contiguous~",
    "cpu_bind": "cpu-bind~",
    "jobid": "job",
    "resources": "requeue~",
    "threads": "mcs",
    "usage": "version~",
}


class SubmissionTable(OptionTable):
    """The shared options but those `without`, and `own`, which replace shared ones of the same long name.

    `variables` maps environment variables to long names; of two for one option, the later wins.
    """

    def __init__(self, *own: Flag, variables: Mapping[str, str], without: Sequence[str] = ()) -> None:
        replaced = {*without, *(flag.long for flag in own)}
        flags = [
            replace(flag, variables=flag.variables + tuple(v for v in variables if variables[v] == flag.long))
            for flag in (*(shared for shared in SHARED if shared.long not in replaced), *own)
        ]
        flags.sort(key=lambda flag: _SORTED_AS.get(flag.long or "", flag.long or ""))
        super().__init__(*flags, permute=False, usage_status=BAD_OPTION)
        self._by_name = cache(self._index_by_name)

    def _index_by_name(self, release: Release) -> dict[str, Flag]:
        flags = reversed(self.flags)  # of two with one name, the first counts
        return {flag.name: flag for flag in flags if not flag.alias_of and flag.exists_in(release)}

    def flag(self, call: Invocation, name: str) -> Flag:
        return self._by_name(call.release)[name]

    def journal_args(self, call: Invocation) -> list[str]:
        """The arguments with digests for secret values, for operands, and for all after a mistake."""
        args, digest = call.args, call.gateway.digest
        shown: list[str] = []
        while len(shown) < len(args) and (word := args[len(shown)]).startswith("-") and word.strip("-"):
            words: Sequence[str] = args[len(shown) : len(shown) + 2]
            scanned, mistake = self._recently_scanned(call.release, (word, ""))
            if mistake:
                break
            if scanned[-1][0] is None:  # the word stands alone
                words, scanned = [word], scanned[:-1]
            flag, value = scanned[-1]
            value = words[1] if len(words) > 1 else value
            if value and (getattr(flag, "secret", False) or looks_secret(words[-1])):
                words = [*words[:-1], words[-1].removesuffix(value) + digest(value)]
            shown += words
        return shown + [digest(word) for word in args[len(shown) :]]
