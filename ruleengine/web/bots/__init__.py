"""Runs the bots of every table in worker processes."""
