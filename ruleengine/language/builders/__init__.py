"""Mutable builders of the program and of its routines. They know nothing of syntax."""
