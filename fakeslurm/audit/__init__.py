"""Journal in, findings and reports out. This imports nothing, so that writing a journal stays cheap."""
