"""slurmdbd: the store that sacct reads, and the queue that fills it."""
