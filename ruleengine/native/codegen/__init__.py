"""Writes a program as one C file. `emit` is the entry point."""
