"""Many games at once: simulation, exact walks and statistics."""
