"""The one loop that owns a cluster's model, and the ways to reach it."""
