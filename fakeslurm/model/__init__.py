"""The cluster in SimPy. Nothing here touches a socket, a process, a file or the wall clock."""
