# shellcheck shell=sh
# fakeslurm_need EXTRA: see that $fakeslurm_root/.venv has the project with that extra ("base" for none).
# When it has, this starts no process, and leaves fakeslurm_root absolute.
fakeslurm_need() {
  fakeslurm_is_built "$1" && fakeslurm_is_compiled && return
  for fakeslurm_python in python3 python3.15 python3.14 python3.13 python3.12 python3.11 python; do
    if "$fakeslurm_python" -Ic 'import tomllib' 2>/dev/null </dev/null; then
      "$fakeslurm_python" -I "$fakeslurm_root/bin/support/build_venv.py" "$1" </dev/null >&2 || exit 69
      IFS= read -r fakeslurm_root <"$fakeslurm_root/.venv/fakeslurm-$1"
      return
    fi
  done
  echo "fakeslurm needs Python 3.11 or later on PATH" >&2
  exit 69
}

# A stamp names the checkout that it was built for, and has the modification time of pyproject.toml.
fakeslurm_is_built() {
  set -- "$fakeslurm_root/.venv/fakeslurm-$1" "$fakeslurm_root/pyproject.toml"
  [ -f "$1" ] && [ -x "$fakeslurm_root/.venv/bin/python" ] && [ ! "$1" -ot "$2" ] && [ ! "$1" -nt "$2" ] &&
    IFS= read -r fakeslurm_built_for <"$1" && [ "$fakeslurm_built_for" -ef "$fakeslurm_root" ] &&
    fakeslurm_root=$fakeslurm_built_for
}

# This stamp is there even if the C part could not be compiled, so that it is not tried at every call.
fakeslurm_is_compiled() {
  [ -f "$fakeslurm_root/.venv/fakeslurm-compiled" ] || return
  for fakeslurm_source in "$fakeslurm_root"/fakeslurm/native/*.c "$fakeslurm_root"/fakeslurm/native/preload/*; do
    [ ! "$fakeslurm_source" -nt "$fakeslurm_root/.venv/fakeslurm-compiled" ] || return
  done
}
