# An invariant after a phase: the new bonus for a turn of 60 leaves by `return`, before the total is cleared.
# Rare: 8 in 40,000 random games. Rolling ten sixes and stopping reaches it.
extends: pig
add:
  phases:
    bank(p):
      - p.banked += turn_total
      - if: turn_total >= 60
        then:
          - p.banked += 10; say("{p} earns 10 more for a long streak.")
          - return # fault
      - turn_total = 0
  invariants:
    banking clears the total: {after: bank, holds: turn_total == 0} # fault
play:
  turns: p in players
  do:
    - repeat: forever
      do:
        ask: p
        prompt: "You have {turn_total} this turn. Roll or stop?"
        answers:
          roll:
            if: p.banked + turn_total < goal
            do:
              - let die = roll(6)
              - {if: die == 1, then: [turn_total = 0, break]}
              - turn_total += die
          stop: [bank(p), break]
    - win(p) if p.banked >= goal
