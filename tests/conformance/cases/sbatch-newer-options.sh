# cluster: gpus
# Options that came or changed after 22.05.
mask 's/job [0-9]+/job N/'
for options in --consolidate-segments --spread-segments --container-type=x --mem-update={20@5,20,0@5,20@x} \
  --resources={,a:2} --requeue={,expedite,x} --get-user-env=10L --exclusive=allocation '--segment=2 -N 3' \
  '--gres=gpu:1 --gpus-per-node=1' --mem-bind=sort --partition= --tres-bind={gres/,}gpu:closest \
  --tres-per-task=cpu=0 '-G 1 --ntasks-per-gpu=2 --ntasks-per-node=2'; do
  t sbatch -H $options gate
done
t env SBATCH_REQUEUE=1 sbatch -H gate
fields() { job_fields "$(sbatch --parsable -H "${@:2}" gate)" "$1"; }
t fields MailType --mail-type=END --mail-type=REQUEUE
t sbatch -W -o out --exclusive=user --network=ib --wrap 'env | grep -E "^SLURM_(JOB_(EXCL|OVERS)|NETWORK|STEP_?ID)" | sort'
t cat out
