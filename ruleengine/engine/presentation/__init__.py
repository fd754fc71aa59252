"""What a seat is shown: its view, its answers and its story."""
