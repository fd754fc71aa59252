"""What one seat sees, as things to draw. The web table and the exports both start from it."""
