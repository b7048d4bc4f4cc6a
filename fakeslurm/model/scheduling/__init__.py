"""Whether a job is accepted, when it starts, and on which nodes."""
