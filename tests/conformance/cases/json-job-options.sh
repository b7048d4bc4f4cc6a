# What each option of sbatch changes in a job's record, at the controller and in accounting.
# cluster: gpus
s() { sbatch -H --parsable "$@" gate >/dev/null; }
s
s -p batch,debug -N 1-2 --ntasks-per-node=2 -C intel --prefer=ib -x node4 --nice=10 --no-requeue --contiguous
s --mail-type=END,FAIL --mail-user=a@b --wckey=w -i in.txt --mincpus=2 --switches=1@10 --spread-job --use-min-nodes
s --gpus=2 --cpus-per-gpu=1 --mem-per-gpu=100 --gres-flags=enforce-binding --exclusive=user -A root -q normal
s --threads-per-core=1 --ntasks-per-core=1 --sockets-per-node=1 --cores-per-socket=1 -O --cpu-freq=high --profile=all
s --gpus-per-task=1 -n 2 --ntasks-per-socket=1 --mem=0 --gpu-bind=closest --gpu-freq=high --delay-boot=1 --extra=x
s -s --kill-on-invalid-dep=no --gres-flags=disable-binding --mail-type=ALL,TIME_LIMIT_50,ARRAY_TASKS -N 1,3
s --exclusive --cpu-freq=1000-2000:ondemand --profile=none -t 20 --time-min=5 --deadline=2050-01-01 -w 'node[1-2]'
s --exclusive=mcs --cpu-freq=performance --ntasks-per-gpu=2 --gpus=1 --comment 'a "b" \ é/' -J 'x y'
s --exclusive=topo --cpu-freq=low-highm1:performance -c 2 --mem-per-cpu=1G -d afterok:1 --kill-on-invalid-dep=yes
s --cpu-freq=medium --reboot -o '%u-%x-%5j.%N' -e /tmp/%A_%a -D /tmp --ntasks-per-node=2
s --cpu-freq=2000000 --begin=2050-01-01 -n 5 --gres=gpu:v100:1 --tmp=0
s -a 0-9:2%2 -o 'a_%A_%a'
wait_sacct 12 PENDING
changed='.jobs[0] as $plain | .jobs[1:][] | with_entries(select(.value != $plain[.key])) | del(.submit_line, .step_id)'
t json ".jobs[0], ($changed)" squeue --json
t json "$changed | {job_id, shared, standard_output, standard_error, flags}" squeue --json=v0.0.42
t json "$changed | del(.time)" sacct --json -j 1,2,3,4,5,6,7,8,9,10,11,12
