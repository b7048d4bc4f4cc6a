# The forms of --begin, where a bad one is blamed, and SLURM_TIME_FORMAT.
for when in 2050-01-2 '2050-01-02 3:04pm' 2050-02-31 010250 '10:30 1.2.50' uts2524608000 \
  2050-1-2 2050-01-02T03 2050-01-02T24:00 2050-01-02T03:04:05Z 01/02/2050 5pm TOMORROW now+1h ''; do
  t sbatch -Q -H --begin="$when" gate
done
t squeue -h -S i -O EligibleTime
for format in relative '%s' '%-d %b %Y %Z' '%c %c'; do
  t env TZ=JST-9 SLURM_TIME_FORMAT="$format" squeue -h -j 1 -O EligibleTime:60
done
t sbatch -Q -H --begin=elevenses gate
t sbatch -Q -H --signal=PIPE gate
