"""The table of options that -v prints."""

from fakeslurm.commands.submission.options import Options
from fakeslurm.commands.submission.request import work_dir
from fakeslurm.syntax.durations import format_limit
from fakeslurm.syntax.filenames import in_folder
from fakeslurm.syntax.sizes import format_size

_RULE = "-------------------- --------------------"


def list_options(options: Options) -> None:
    call = options.call
    call.info("defined options")
    call.info(_RULE)
    for name in dict.fromkeys(flag.name for flag in options.table.flags if not flag.alias_of):
        if name in options and name in options.texts:
            call.info(f"{name:20}: {_shown(options, name)}")
    call.info(_RULE)
    call.info("end of defined options")


def _shown(options: Options, name: str) -> object:
    value = options[name]
    match name:
        case "begin" | "deadline":
            return options.call.format_moment(value)
        case "time" | "time-min":
            return format_limit(value)
        case "mem" | "mem-per-cpu" | "mem-per-gpu" | "tmp":
            return value if value % 1024 else format_size(value)
        case "chdir":
            return work_dir(options)
        case "input" | "output" | "error" if options.call.command == "sbatch":
            return in_folder(work_dir(options), value)
        case "mail-type":
            return ",".join(value) or "NONE"
        case "requeue" | "no-requeue":
            return name
    if value is True:
        return "set"
    return value if isinstance(value, int | str) else options.texts[name]
