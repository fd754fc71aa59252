"""What a game declares: the symbol table, and the kinds of entry in it."""
