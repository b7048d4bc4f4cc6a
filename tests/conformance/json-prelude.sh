# Functions for the json-* and rest-* cases, which get this text after prelude.sh. They need jq and curl.

# json FILTER CMD...: a command's JSON, with what varies masked, through a jq filter.
# Each result is one line with sorted keys. The filter `whole` gives every value, a line for each.
# Output that is not JSON, or on which the filter fails, is shown as it is. The exit status is the command's.
json() {
  local status=0
  "${@:2}" >"$_dir/body" || status=$?
  _filter "$1" "$_dir/body"
  return "$status"
}
_filter() {
  # One jq both masks and filters, as starting it costs more than all its work.
  if jq -S -c -r "${_ids[@]}" "$_whole $_steady | $1" "$2" >"$_dir/filtered" 2>/dev/null
  then cat "$_dir/filtered"
  else cat "$2"
  fi
}
_ids=(--argjson uid "$UID" --argjson gid "$(id -g)" --arg group "$(id -gn)")
# A masked value keeps its type in view ("<number>"), and an empty string is never masked.
_steady='
  def varies: test("^(meta.client.source|last_backfill.number|pings.(hostname|latency)"
    + "|(nodes|sinfo).(port|address|hostname|architecture|operating_system|cpu_load|(boot_time|free_mem).number)"
    + "|sinfo.(cpus.load.[a-z]+|memory.free.[a-z]+.number)|jobs.(allocating_node|time.planned.number)"
    + "|jobs(.steps)?.time.(elapsed|(system|total|user).(micro)?seconds)"
    + "|jobs.steps.(tres.(requested|consumed).[a-z]+|statistics.CPU.actual_frequency)|.*sluid)$");
  def steady($path):
    if type != "object" and . != "" and ($path | varies) then "<\(type)>"
    elif type == "object" then . as $all
      | reduce keys[] as $key ({}; .[$key] = ($all[$key] | steady($path + "." + $key | ltrimstr("."))))
    elif $path == "jobs.tres.allocated" and type == "array"
      then map(select(.type != "energy") | steady($path))  # which comes and goes
    elif type == "array" then map(steady($path))
    elif . == $uid and ($path | endswith(".user_id")) or . == $gid and ($path | endswith(".group_id")) then 0
    elif . == $group and ($path | test("[.]group(_name)?$")) then "root"
    elif type == "string" then sub("[(]0x[0-9a-f]+[)]"; "(0x#)")
    elif type != "number" then .
    elif . > now - 86400 and . < now + 400 * 86400 then "<time>"
    else . + 0  # releases of jq disagree on whether 1.0 is printed as 1
    end;
  steady("")'
_whole='
  def nested: type == "object" or type == "array" and any(.[]; type == "object");
  def whole($path):
    if type == "object" and (length > 4 or any(.[]; nested)) then keys[] as $key | .[$key] | whole("\($path).\($key)")
    elif type == "array" and nested then keys[] as $n | .[$n] | whole("\($path)[\($n)]")
    else "\($path) = \(tojson)"
    end;
  def whole: whole("");'

# The newest API version of this release, as in /slurm/v0.0.42/ping.
newest_api() {
  case $(sinfo -V) in
    *' 24.11.'*) echo v0.0.42 ;;
    *' 26.05.'*) echo v0.0.45 ;;
  esac
}
# use_rest: a rest-* case starts with this. It sets $token, and $slurm and $slurmdb, which start paths.
use_rest() {
  : "${SLURMRESTD_URL:?the --via command did not set it}"
  token=$(scontrol token) && token=${token#SLURM_JWT=}
  slurm=/slurm/$(newest_api) slurmdb=/slurmdb/$(newest_api)
}
# http FILTER PATH [CURL_OPTION...]: the status and content type, then the body as `json` shows it.
http() {
  : >"$_dir/body"
  _curl "${@:2}" -o "$_dir/body" -w 'HTTP %{http_code} %{content_type}\n' && _filter "$1" "$_dir/body"
}
_curl() { curl -q -sS -g --noproxy '*' --max-time 30 "$SLURMRESTD_URL$1" "${@:2}"; }
# rest FILTER METHOD PATH [JSON]: the same, with the token.
rest() { http "$1" "$3" -X "$2" -H "X-SLURM-USER-TOKEN: $token" ${4+-H 'Content-Type: application/json' --data-binary "$4"}; }
# submit COMMAND [MEMBERS]: post a job that runs COMMAND here. MEMBERS is JSON, such as "hold":true.
submit() {
  rest 'del(.meta)' POST "$slurm/job/submit" "$(jq -n -c --arg run "$1" --arg cwd "$PWD" --arg path "$PATH" \
    --argjson more "{${2-}}" '{job: ({script: "#!/bin/sh\n\($run)\n", current_working_directory: $cwd,
      environment: ["PATH=\($path)"]} + $more)}')"
}
# rest_wait PATH CONDITION: until a GET's answer meets a jq condition.
rest_wait() { wait_until _meets "$@"; }
_meets() { [[ $(_curl "$1" -H "X-SLURM-USER-TOKEN: $token" | jq "$2") == true ]]; }
# rest_state ID STATE and rest_accounted ID STATE: wait_state and wait_sacct, through slurmrestd.
rest_state() { rest_wait "$slurm/job/$1" "[.jobs[].job_state] | unique == [[\"$2\"]]"; }
rest_accounted() {
  rest_wait "$slurmdb/job/$1" "([.jobs[].state.current] | unique == [[\"$2\"]])
    and (\"$2\" == \"RUNNING\" or all(.jobs[].steps[]; .state != [\"RUNNING\"]))"
}
