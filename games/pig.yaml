# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: Pig
about: Roll as often as you dare, then bank the total. A 1 loses the turn's total.
rulebook: rulebooks/pig.md
players: 2
options:
  goal: {default: 100, min: 10, max: 200, about: Points that win}
state:
  player.banked: 0
  turn_total: 0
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
              - break if die == 1
              - turn_total += die
          stop:
            - p.banked += turn_total
            - break
    - turn_total = 0
    - win(p) if p.banked >= goal
endings:
  win:
    reason: "{winners} was the first to bank {goal} points."
payoff: score
lead: p.banked
strategies:
  hold_at_20:
    - prefer: stop
      if: turn_total >= 20
    - prefer: roll
layout:
  banked: {symbol: coin, colour: yellow}
