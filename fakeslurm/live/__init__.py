"""A cluster in real time: sockets, processes and the wall clock."""
