"""Validates nodes against a JSON schema, and words each violation for a designer."""
