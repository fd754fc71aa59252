"""What a browser draws for one seat."""
