"""HTTP and WebSocket handling: what a page may ask, and what it is sent."""
