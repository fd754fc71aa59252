"""One module for each section of a game file. Each fills the symbol table."""
