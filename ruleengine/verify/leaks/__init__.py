"""Finds what a seat learns that the rules did not disclose."""
