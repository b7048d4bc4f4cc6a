"""What each endpoint asks of the daemons. A handler gives the body of its document, or None for none."""
