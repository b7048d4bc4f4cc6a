"""What a cluster is made of: nodes, partitions, settings, users and accounts."""
