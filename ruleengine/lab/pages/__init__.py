"""The lab's results for people: as one self-contained page, and in the terminal."""
