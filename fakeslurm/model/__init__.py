"""The model of the cluster. Nothing here touches a socket, a process, a file or the wall clock."""
