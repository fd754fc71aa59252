"""Decides which bots and how many games fit a study's time."""
