"""What users, administrators and faults can do to jobs, nodes and partitions."""
