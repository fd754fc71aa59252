"""Bots that teach themselves: what a seat sees as features, a small network, and self-play."""
