# cluster: by-socket
given -n1
given -n3
given -c3
given -n14
given --threads-per-core=1 -n2
given --mem-per-cpu=1G -n2
given --gres=gpu:1
