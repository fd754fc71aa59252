# The winner's stake is divided by the loser's bank, which is 0 after a shut-out.
extends: pig
name: Pig for stakes
options:
  goal: 150
add:
  functions:
    stake(p): p.banked // (p + 1).banked # fault
score: stake(p) if p.banked >= goal else -stake(p + 1) if (p + 1).banked >= goal else 0
