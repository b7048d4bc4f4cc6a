#!/bin/bash
# A correct client for one job, unless it is told to have a bug.   client.sh SECONDS_BETWEEN_POLLS [BUG]
# Each bug lies on a path that takes two faults to reach. With BUG=count:FILE, it only notes them there.
poll=$1 bug=$2 name=two-$$-$RANDOM seen=

planted() {
  [[ $bug == count:* ]] && echo "$$ $1" >>"${bug#count:}"
  [[ $bug == "$1" ]]
}

stop() {
  until scancel -n "$name"; do sleep "$poll"; done
  exit "$1"
}
trap 'stop 130' INT TERM

find_job() {
  until id=$(squeue -h -t all -n "$name" -o %i); do sleep "$poll"; done
  [[ $id ]] && return
  until id=$(sacct -nXP --name "$name" -o JobID 2>&1); do
    [[ $id == *'storage is disabled'* ]] && return 1
    sleep "$poll"
  done
  [[ $id ]] && ! planted looks-only-in-squeue
}

submit() {
  local said try
  for try in {1..8}; do
    if said=$(sbatch --parsable -J "$name" --wrap 'sleep 8'); then
      id=${said##*$'\n'}
      id=${id%%;*}
      ((try > 1)) && [[ $said != "$id" ]] && planted retry-takes-whole-output && exit 1
      return 0
    fi
    find_job && return
    sleep "$poll"
  done
  exit 1
}

# Each sets its variable to a state, or to FAILING, or to nothing if it does not have the job.
ask_controller() {
  live=$(squeue -h -t "$1" -j "$id" -o %T 2>&1) && return
  [[ $live == *'Invalid job id'* ]] && live= || live=FAILING
}

ask_accounting() {
  if row=$(sacct -nXP -j "$id" -o JobName,State 2>&1); then
    [[ $row == "$name|"* ]] && row=${row#*|} && row=${row%% *} || row=
  elif [[ $row == *'storage is disabled'* ]]; then
    ask_controller all
    row=$live live=
  else
    row=FAILING
  fi
}

submit
unknown=0
while sleep "$poll"; do
  ask_controller PD,R,S,CG,CF,SI,RS,SO,RD,RQ,RH
  [[ $live == PENDING && $seen == *RUNNING* ]] && seen+=' again'
  [[ $live == FAILING && $seen == *again* ]] && planted no-retry-after-requeue && exit 1
  if [[ $live && $live != FAILING ]]; then
    seen+=" $live" last=$live unknown=0
    continue
  fi
  ask_accounting
  case $live:$row in
    FAILING:) planted fallback-takes-no-row-for-failure && exit 1 ;;
    FAILING:FAILING) planted gives-up-when-both-fail && exit 1 ;;
    FAILING:*) ;;
    :COMPLETED) exit 0 ;;
    :FAILED | :TIMEOUT | :OUT_OF_MEMORY | :CANCELLED | :DEADLINE)
      [[ $seen == *again* ]] && planted requeued-job-cannot-fail && exit 0
      stop 1 ;;
    :PENDING) [[ $last == PENDING ]] && planted waiting-job-cannot-vanish && exit 1 ;;
    :RUNNING) [[ $last == COMPLETING ]] && planted trusts-sacct-after-completing && exit 1 ;;
    :FAILING) [[ $seen == *SUSPENDED* ]] && planted no-retry-after-suspension && exit 1 ;;
  esac
  ((++unknown < 60)) || stop 1
done
