"""The changes that sacctmgr can make to the database. Each is a value, with a method that applies it."""
