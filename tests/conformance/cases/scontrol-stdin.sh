# Commands on stdin, and abbreviations.
t sbatch -b now+1hour --wrap true
printf 'hold 1\nupd job=1 comm=note\nnonsense\nsho hostl a1,a2\nquit\nrelease 1\n' | t scontrol
t job_fields 1 Reason Comment
t scontrol rel 1
t scontrol sh job 1
t scontrol -Q show job 9
t scontrol show res
t scontrol show hostlistsorted b2,a1,b1
