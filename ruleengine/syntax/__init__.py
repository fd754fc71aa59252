"""The syntax tree of steps and expressions, and its parser."""
