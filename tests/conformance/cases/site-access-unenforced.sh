# cluster: campus-open
# Who may use a partition, without EnforcePartLimits.
mask 's/ TimeLimit.*//' 's/uid_[0-9]+/uid_N/'
try_job -p physics
try_job -p science
try_job -p nobio
try_job -p urgent
try_job -p calm -q high
try_job -p staff
try_job -p admin
try_job -p physics,open
try_job -p staff,open
try_job -p physics,nobio
try_job --mem 6001
try_job --mem-per-cpu 4000 -c 2
try_job -t 61
