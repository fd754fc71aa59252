"""Reads a card list, from CSV, TSV or XLSX, to the rows of a table."""
