"""A game's components as a print-and-play file, as images, and for Tabletop Simulator."""
