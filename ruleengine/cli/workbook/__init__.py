"""Writes a game's tables as an .xlsx workbook, with the variant that reads them back."""
