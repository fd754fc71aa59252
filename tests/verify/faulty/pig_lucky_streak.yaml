extends: pig
about: Rare. A turn of exactly 77 leaves no answer.
play:
  turns: p in players
  do:
    - repeat: forever
      do:
        ask: p # fault
        answers:
          roll:
            if: p.banked + turn_total < goal and turn_total != 77
            do: [let die = roll(6), break if die == 1, turn_total += die]
          stop:
            if: turn_total != 77
            do: [p.banked += turn_total, break]
    - turn_total = 0
    - win(p) if p.banked >= goal
