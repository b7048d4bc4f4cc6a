#!/bin/bash
# install.sh [NAME...]: makes one venv per file in pins/ (all of them by default) under $CLIENT_VENVS.
# A pins file's first line names its Python. Uses uv where there is one, else venv and pip.
set -euo pipefail
root=$(realpath -m "${CLIENT_VENVS:-$HOME/.cache/fakeslurm-clients}")
cd "$(dirname "$0")/pins"
(($#)) || { set -- *.txt; set -- "${@%.txt}"; }

# pyenv's shim for a version that is not selected fails, so look in its folders first.
find_python() {
  local pyenv_root python
  pyenv_root=$(pyenv root 2>/dev/null) || pyenv_root=${PYENV_ROOT:-$HOME/.pyenv}
  for python in "$pyenv_root/versions/$1".*/bin/python "python$1"; do
    "$python" -c '' 2>/dev/null && { echo "$python"; return; }
  done
  echo "Python $1 is needed: put python$1 on PATH, or install it with pyenv" >&2
  return 1
}

for name; do
  [[ -f $name.txt ]] || { echo "no such client: $name" >&2; exit 2; }
  venv=$root/$name
  cmp -s "$name.txt" "$venv/pins.txt" && continue
  python=$(find_python "$(sed -n '1s/^# python //p' "$name.txt")")
  if command -v uv >/dev/null; then
    uv venv -q --clear --python "$python" "$venv"
    uv pip install -q --compile-bytecode --python "$venv/bin/python" -r "$name.txt"
  else
    "$python" -m venv --clear "$venv"
    "$venv/bin/python" -m pip install -q -r "$name.txt"
  fi
  cp "$name.txt" "$venv/pins.txt"
done
echo "installed: $*"
