"""What a name is made of, for code that looks for names in text that has not been parsed."""

import re

NAME_CHARACTERS = r"\w\u0300-\u036f\u0900-\u0dff\u0e00-\u0eff"
"""For a character class. `\\w` alone lacks accents, and the vowel signs of Hindi and Thai.

`NAME` in `grammar.lark` has the same.
"""
NAME = re.compile(rf"[^\W\d][{NAME_CHARACTERS}]*")
