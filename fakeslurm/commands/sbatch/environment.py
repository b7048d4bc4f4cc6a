"""The environment that sbatch sends along with a script."""

from fakeslurm.commands.submission import Options

_FROM_OPTIONS = {
    "SLURM_CPUS_PER_TASK": "cpus-per-task",
    "SLURM_EXPORT_ENV": "export",
    "SLURM_JOB_DEPENDENCY": "dependency",
    "SLURM_NTASKS_PER_NODE": "ntasks-per-node",
}


def job_environment(options: Options) -> dict[str, str]:
    call = options.call
    environment = dict(call.env)
    environment |= {name: str(options[option]) for name, option in _FROM_OPTIONS.items() if option in options}
    environment |= {
        "SLURM_PRIO_PROCESS": "0",
        "SLURM_SUBMIT_DIR": call.caller.cwd,
        "SLURM_SUBMIT_HOST": call.caller.host,
    }
    items = options.get("export", "ALL").split(",")
    if "ALL" in map(str.upper, items):
        exported = dict(environment)
    else:
        exported = {name: value for name, value in environment.items() if name.startswith("SLURM_")}
    for item in items:
        name, equals, value = item.partition("=")
        if equals or name in environment:
            exported[name] = value if equals else environment[name]
    return exported
