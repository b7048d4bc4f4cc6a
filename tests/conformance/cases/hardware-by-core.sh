# cluster: by-core
# Whole cores, of which a job may use every thread or only one.
given -n1
given -n3 -c3
given -N2 -n7
given -N2
given -n50
given -N2 --ntasks-per-node=3 -c3
given --exclusive --threads-per-core=1
given --threads-per-core=1 -n2 -c3 --mem-per-cpu=700
given --threads-per-core=1 -c9
given --threads-per-core=3
given --hint=nomultithread -N2 --ntasks-per-node=4
given --hint=compute_bound -n3
given --hint=memory_bound -n2
given --ntasks-per-core=1 -n10
given --ntasks-per-core=1 -n2 -c3
given --ntasks-per-socket=2 -n6
given --ntasks-per-socket=1 --ntasks-per-node=3
given --ntasks-per-socket=9
given --sockets-per-node=3
given --cores-per-socket=5
given -N2 --sockets-per-node=2 --cores-per-socket=2
given -N1 --threads-per-core=2
given -N2 --threads-per-core=1
given -N2 --hint=nomultithread
given -B 2:2:1
given --tmp=10G
given --tmp=30G
given --tmp=1T
given --mem=60001
given --mem-per-cpu=5000 -n7
given -p phys -c3
given -p phys --threads-per-core=2
