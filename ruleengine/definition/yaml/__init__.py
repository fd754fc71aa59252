"""Reads YAML to located nodes, and explains the slips that designers make in it."""
