"""YAML and spreadsheet values as nodes that remember where they were written."""
