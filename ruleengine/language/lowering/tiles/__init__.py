"""Tiles and the boards that grow with them, lowered to zones, variables and constant tables."""
