# A loop: the win tests `==` for `>=`, so once both players are past the goal the turns go round with nothing to ask.
extends: pig
play:
  turns: p in players # fault
  do:
    - repeat: forever
      do:
        ask: p
        prompt: "You have {turn_total} this turn. Roll or stop?"
        answers:
          roll:
            if: p.banked + turn_total < goal
            do: [let die = roll(6), break if die == 1, turn_total += die]
          stop: [p.banked += turn_total, break]
    - turn_total = 0
    - win(p) if p.banked == goal
