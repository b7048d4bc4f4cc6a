"""What the controller knows: jobs, steps, nodes and partitions."""
