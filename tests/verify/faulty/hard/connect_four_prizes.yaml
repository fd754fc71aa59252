# The prize table stops at eight lines of four, but one disc can complete nine or more.
extends: connect_four
name: Connect Four for prizes
add:
  constants:
    prize: {0: 0, 1: 1, 2: 3, 3: 6, 4: 10, 5: 15, 6: 21, 7: 28, 8: 36}
  functions:
    fours(p): count(line in lines(cells, 4) if all(c.disc == p for c in line))
score: prize[fours(p)] # fault
