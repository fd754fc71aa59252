"""A designer's own tests, written in YAML."""
