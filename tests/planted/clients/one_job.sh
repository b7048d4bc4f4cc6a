#!/bin/bash
# A correct client for one job.   one_job.sh SECONDS_BETWEEN_POLLS squeue|squeue-all|sacct|scontrol|wait
# The second word says what it asks first. Each style turns to the other daemon only if it must.
poll=$1 style=$2
name=one-$$-$RANDOM id= state=
patience=900

is_final() {
  case $1 in
    COMPLETED | FAILED | CANCELLED | TIMEOUT | NODE_FAIL | PREEMPTED | OUT_OF_MEMORY | DEADLINE) ;;
    *) false ;;
  esac
}

stop() {
  until scancel -n "$name"; do sleep "$poll"; done
  exit "$1"
}
trap 'stop 130' INT TERM

find_job() {
  until id=$(squeue -h -t all -n "$name" -o %i); do sleep "$poll"; done
  [[ $id ]]
}

submit() {
  local said
  for _ in {1..8}; do
    if said=$(sbatch --parsable -J "$name" "$@" --wrap 'sleep 8') || [[ $said =~ (^|$'\n')[0-9]+(;.*)?$ ]]; then
      id=${said##*$'\n'}
      id=${id%%;*}
      return
    fi
    find_job && return
    sleep "$poll"
  done
  exit 1
}

# Each of these sets `state`, which is empty if the job was not shown, and fails if it got no answer.
ask_squeue() {
  state=$(squeue -h "$@" -j "$id" -o %T 2>&1) && return
  [[ $state == *'Invalid job id'* ]] && state=
}

ask_scontrol() {
  local said
  state=
  said=$(scontrol show job "$id" 2>&1) || { [[ $said == *'Invalid job id'* ]]; return; }
  [[ $said =~ JobState=([A-Z_]+) ]] && state=${BASH_REMATCH[1]}
}

ask_sacct() {
  local row
  state=
  if ! row=$(sacct -nXP -j "$id" -o JobName,State 2>&1); then
    [[ $row == *'storage is disabled'* ]] && ask_scontrol
    return
  fi
  [[ $row == "$name|"* ]] || return 0
  state=${row#*|}
  state=${state%% *}
}

# Fails if the job may still be live. Otherwise `state` is what is known of its end.
look() {
  case $style in
    squeue | wait)
      ask_squeue || return
      [[ $state ]] && return 1
      ask_sacct ;;
    squeue-all)
      ask_squeue -t all || return
      [[ $state ]] && { is_final "$state"; return; }
      ask_sacct ;;
    scontrol)
      ask_scontrol || return
      [[ $state ]] && { is_final "$state"; return; }
      ask_sacct ;;
    sacct)
      ask_sacct
      # A live row may be stale for good, and after these two states the job may run again.
      if [[ $state == NODE_FAIL || $state == PREEMPTED ]] || ! is_final "$state"; then
        [[ $state == PENDING || $state == RUNNING ]] && ((SECONDS - checked < 60)) && return 1
        local recorded=$state
        checked=$SECONDS
        ask_scontrol || return
        [[ $state ]] && { is_final "$state"; return; }
        state=$recorded checked=-60
      fi ;;
  esac
  return 0
}

if [[ $style == wait ]]; then submit --wait; else submit && sleep "$poll"; fi
checked=0 gone_since=
while true; do
  if look; then
    is_final "$state" && break
    ((SECONDS - ${gone_since:=$SECONDS} < patience)) || stop 1
  else
    gone_since=
  fi
  sleep "$poll"
done
[[ $state == COMPLETED ]]
