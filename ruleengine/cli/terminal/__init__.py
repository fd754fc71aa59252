"""One game at a terminal. All that a person is shown comes from their view and their story."""
