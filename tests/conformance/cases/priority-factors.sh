# cluster: priorities
t only '^(Priority|FairShare|PrivateData)' scontrol show config
t sshare -a
t sshare -a -l -m -P
t sshare -U
t sshare -A science,physics -u daemon -P -o account,user
t sprio
t sprio -w
t sprio -w -l
t sprio -w -n
t sprio -w -h
t sprio -w -o '%i|%Y|%y|%A|%a|%F|%f|%Q|%q|%T|%t|%N|%S'
sbatch -Q -N 4 --exclusive -J blocker gate
wait_state 1 RUNNING
t scontrol update partition=debug priorityjobfactor=4
sbatch -Q -J plain gate
sbatch -Q -J high -q high gate
sbatch -Q -J medium -q medium -A physics -N 2 -n 6 --mem=4000 gate
sbatch -Q -J nice -A arts --nice=100 -p debug gate
sbatch -Q -J both -p batch,debug gate
sbatch -Q -J held -H gate
sbatch -Q -J later -b now+1hour gate
sbatch -Q -J after -d afterok:1 gate
sbatch -Q -J array -a 1-3 gate
sbatch -Q -J fixed --priority=77 gate
wait_until prints '' sh -c 'squeue -h -t PD -o %r | grep None'
wait_until sh -c 'sprio -h -o %i | grep -qx 10'
t squeue -o '%i %j %P %Q %p'
t sprio
t sprio -l
t sprio -n
t sprio -n -l
t sprio -h -j 3,4
t sprio -j 4 -o '%i|%r|%u|%o|%n|%c|%Y|%y|%A|%a|%B|%b|%F|%f|%J|%j|%P|%p|%Q|%q|%N|%S|%T|%t'
t sprio -j 4 -o '%.5i %5i %.12Y %12y %.3f|%z|x'
t sprio -p debug -o '%i %r'
t sprio -u "$USER" -S -y,i -o '%i %r %Y'
t sprio -S -r,-i -o '%i %r'
t sprio -u daemon
t sprio -u nosuch
t sprio -j 1
t sprio -j 7
t sprio -j 99
t sprio -j x
t sprio -j 10_1 -o %i
t sprio -p nosuch
t sprio -S z -o %i -j 2
t sprio --bogus
t sprio stray -j 2 -o %i
t sprio -M fake -j 2 -o %i
t env SPRIO_FORMAT=%i sprio -j 2
t scontrol update job 2 qos=high
t scontrol update job 3 nice=50
t scontrol update job 4 sitefactor=7
t scontrol release 7
wait_until sh -c 'sprio -h -o %i | grep -qx 7'
t scontrol update job 5 account=physics
t squeue -j 2,3,4,5,7 -S i -o '%i %Q'
t sprio -j 2,3,4,5,7
t sprio
t sprio 2 3
t sprio --jobs=2,3 -o %i
t sprio -j2 -o %i
t sprio -j
t sprio -o '%i %u %Y' -S u,-Y
