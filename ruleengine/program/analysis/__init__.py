"""Facts about a program that are worked out without playing it. None changes the program."""
