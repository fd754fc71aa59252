"""Turns instructions into Python functions, for the interpreter to run."""
