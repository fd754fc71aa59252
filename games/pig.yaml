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
              - if: die == 1
                then:
                  - say: "{p} rolls a {die}, and loses this turn's {turn_total|point|points}."
                  - break
              - turn_total += die
              - say: "{p} rolls a {die}, and has {turn_total} this turn."
          stop:
            - p.banked += turn_total
            - say: "{p} stops and banks {turn_total|point|points}, for {p.banked} in all."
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
labels:
  turn_total: points this turn
layout:
  banked: {symbol: coin, colour: yellow}
