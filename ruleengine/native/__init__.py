"""Turns a program into C, builds it and plays it. The interpreter defines what it must do."""
