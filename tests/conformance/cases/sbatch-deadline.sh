# Deadlines and minimum times.
t sbatch --deadline=2020-01-01 gate
t sbatch --begin=2050-01-02 --deadline=2050-01-01 gate
t sbatch -t 5 --time-min=6 gate
t sbatch --deadline=now+630 gate
t sbatch -H --deadline=2050-01-01 -t 30 --time-min=10 gate
wait_gate 1
t job_fields 1 TimeLimit TimeMin
t job_fields 2 TimeLimit TimeMin Deadline
