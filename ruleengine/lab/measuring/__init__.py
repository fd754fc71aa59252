"""Turns played games into figures."""
