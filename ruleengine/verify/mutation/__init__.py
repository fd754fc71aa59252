"""Mutation testing: which small mistakes in the rules the scenarios would not notice."""
