"""The environment that sbatch sends along with a script."""

from fakeslurm.commands.invocation import read_whole
from fakeslurm.commands.submission import Options, exported, option_variables
from fakeslurm.releases import changes
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.variables import for_component

# Slurm asks a login shell on the node for these. Here the caller's own stand in, but for the search path.
_LOGIN_VARIABLES = ("HOME", "LOGNAME", "SHELL", "USER")
_LOGIN_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


def job_environment(components: list[Options], job_name: str | None) -> Run[dict[str, str]]:
    options, call = components[0], components[0].call
    own = {} if components[1:] else option_variables(options)
    for offset, each in enumerate(components if components[1:] else ()):
        own |= for_component(option_variables(each), offset)
    own |= {
        "SLURM_PRIO_PROCESS": "0",
        "SLURM_SUBMIT_DIR": call.caller.cwd,
        "SLURM_SUBMIT_HOST": call.caller.host,
    }
    if job_name is not None:
        own["SLURM_JOB_NAME"] = job_name
    if "network" in options and options.has(changes.SBATCH_EXPORTS_NETWORK):
        own["SLURM_NETWORK"] = options["network"]
    export = options.get("export", "ALL")
    environment = {**call.env, **own}
    environment.pop("SLURM_UMASK", None)
    if export.upper() != "ALL":
        environment = exported(export, environment | {"SLURM_EXPORT_ENV": export}, always="SLURM_")
    is_nil = export.upper() == "NIL" and options.has(changes.EXPORT_NIL)
    if "export-file" in options:
        stored = yield from _read_file(options)  # in place of the caller's variables
        stands_alone = "export" not in options and options.has(changes.EXPORT_FILE_NEEDS_EXPORT)
        is_dropped = stands_alone or is_nil or export.upper() == "NONE"
        environment = ({} if is_dropped else stored) | own | exported(export, {}, always="SLURM_")
    logs_in = "get-user-env" in options or not (export.upper() == "ALL" or is_nil)
    if not logs_in:
        return environment
    login = {name: call.env[name] for name in _LOGIN_VARIABLES if name in call.env}
    return login | {"PATH": _LOGIN_PATH} | environment | {"SLURM_GET_USER_ENV": "1"}


def _read_file(options: Options) -> Run[dict[str, str]]:
    """NAME=VALUE, each ended by a NUL. A number is a descriptor."""
    name: str = options["export-file"]
    try:
        text = yield from read_whole(f"/dev/fd/{name}" if name.isdecimal() and int(name[:9]) > 2 else name)
    except OSError:
        options.refuse(f"Could not open user environment file {name}")
    pairs = (entry.partition("=") for entry in text.split("\0"))
    return {name: value for name, equals, value in pairs if name and equals}
