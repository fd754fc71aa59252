# Earned pearls leave a limited supply with no test that any are left, so good pearl engines overdraw it.
extends: wreckers_cove
name: "Wreckers' Cove: a limited supply"
add:
  state:
    supply: 25 * count(players)
  invariants:
    the supply is never overdrawn: supply >= 0
functions:
  earn(p, n):
    - supply -= n # fault
    - p.pearls += n
    - say: "{p} earns {n|pearl|pearls}, and now has {p.pearls}."
