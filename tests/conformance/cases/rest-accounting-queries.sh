# The filters on accounted jobs, and the database's other tables.
use_rest
names() { rest '{errors, warnings, names: [(.jobs // .accounts // .qos // .users // [])[].name]}' GET "$slurmdb/$1"; }
t submit true '"name": "good"'
t submit 'exit 1' '"name": "bad", "partition": "debug"'
t submit 'exec ./gate' '"name": "runs"'
t submit true '"name": "held", "hold": true'
rest_accounted 1 COMPLETED
rest_accounted 2 FAILED
rest_accounted 3 RUNNING
rest_accounted 4 PENDING
for query in '' users=$USER users=no-such-user job_name=good%2Cbad partition=debug state=RUNNING state=CD \
  'state=FAILED&start_time=1000' 'state=FAILED&start_time=1000&end_time=4000000000' start_time=now-1hour \
  end_time=1000 step=4 qos=1 qos=normal cluster=other; do
  t names "jobs?$query"
done
t rest '[.jobs[].steps | length]' GET "$slurmdb/jobs?skip_steps=true"
t rest '[.jobs[].steps[].step.name]' GET $slurmdb/job/1.batch
for path in accounts account/none qos qos/none users user/none; do t names $path; done
t rest '{errors, users: [.associations[].user]}' GET $slurmdb/associations
t rest '{errors, users: [.associations[].user]}' GET "$slurmdb/association?user=$USER&account=root"
t rest 'del(.meta)' GET $slurmdb/association
