extends: pig
about: A rule divides by zero at the lowest value of an option.
score: p.banked * 100 // (goal - 10) # fault
