"""Runs a program from one question to the next."""
