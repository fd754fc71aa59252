# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: Backgammon
about: Race your fifteen checkers home, and be the first to bear them all off.
rulebook: rulebooks/backgammon.md
players: 2
narrate: [answers]
boards:
  point: {kind: track, size: 24, rows: 2, start: right}
pieces:
  checker: {per: player, copies: 15, start: player.off}
zones:
  point.stack: checker
  player.bar: checker
  player.off: checker
constants:
  opening: {24: 2, 13: 5, 8: 3, 6: 5}  # Checkers, by their distance from the end.
state:
  dice: list of number

functions:
  # A moves down from point 24 to point 1, and B moves up. Pips count the way that is left.
  pips(p, s): s.number if p == players.first else 25 - s.number
  point_at(p, n): points[n if p == players.first else 25 - n]
  held(p): s in points if s.stack and s.stack.top.owner == p
  farthest(p): max(pips(p, s) for s in held(p)) or 0
  is_open(p, s): count(s.stack) <= 1 or s.stack.top.owner == p

  # A move from no point enters from the bar. A move to no point bears off.
  starts(p): "[no point] if p.bar else held(p)"
  landing(p, from, die): point_at(p, (25 if p.bar else pips(p, from)) - die)
  can_move(p, from, die):
    - let to = landing(p, from, die)
    - return is_open(p, to) if to
    - return farthest(p) <= 6 and pips(p, from) in [die, farthest(p)]
  can_use(p, die): any(can_move(p, from, die) for from in starts(p))
  advance(p, from, die):
    - let to = landing(p, from, die)
    - move(to.stack.top, (p + 1).bar) if to and to.stack and to.stack.top.owner != p
    - deal(p.bar if p.bar else from.stack, to.stack if to else p.off)
    - dice -= die

  # Both dice must be used if there is a way. If only one can be, it must be the higher.
  leaves_a_move(p, from, die): try(advance(p, from, die), can_use(p, dice.first))
  can_use_both(p): >-
    any(can_move(p, from, die) and leaves_a_move(p, from, die) for die in dice for from in starts(p))
  is_legal(p, from, die):
    - return false if not can_move(p, from, die)
    - return true if dice.first == dice.last or leaves_a_move(p, from, die)
    - return not can_use_both(p) and (die == max(dice) or not can_use(p, max(dice)))

  # The lowest die that takes this checker off, unless only the higher one may be used.
  die_to_bear_off(p, from): min(die in dice if die >= pips(p, from) and is_legal(p, from, die))

phases:
  set_up:
    for: p in players
    do: deal(p.off, point_at(p, n).stack, opening[n]) for n in [24, 13, 8, 6]

  throw: dice = [roll(6), roll(6)]

  turn(p):
    - say: "{p} has rolled {dice.first} and {dice.last}."
    - dice += dice if dice.first == dice.last
    - while: any(can_use(p, die) for die in dice)
      do:
        - id: move
          ask: p
          prompt: Move which checker, and where?
          answers:
            enter:
              if: p.bar
              choose: {to: "landing(p, no point, die) for die in dice if is_legal(p, no point, die)"}
              say: "{p} enters a checker on {to}."
              do: play_move(p, no point, 25 - pips(p, to))
            move:
              if: not p.bar
              choose:
                from: held(p)
                to: landing(p, from, die) for die in dice if die < pips(p, from) and is_legal(p, from, die)
              say: "{p} moves a checker from {from} to {to}."
              do: play_move(p, from, pips(p, from) - pips(p, to))
            bear_off:
              if: not p.bar and farthest(p) <= 6
              choose: {from: held(p)}
              where: die_to_bear_off(p, from) != none
              say: "{p} bears a checker off from {from}."
              do: play_move(p, from, die_to_bear_off(p, from))
        - end borne_off if count(p.off) == 15
    - say("{p} has no move with {dice}.") if dice

  play_move(p, from, die):
    - let waiting = count((p + 1).bar)
    - advance(p, from, die)
    - say("{p} hits a checker, which goes to the bar.") if count((p + 1).bar) > waiting

play:
  - set_up
  - id: opening_throw  # Each player rolls one die. The higher starts, and plays both.
    while: dice.first == dice.last
    do: throw
  - let opener = players.first if dice.first > dice.last else players.last
  - turn(opener)
  - turns: p in players_from(opener + 1)
    do: throw; turn(p)

endings:
  borne_off:
    among: count(p.off) == 15
    reason: "{winners} has borne off all fifteen checkers."
invariants:
  no point is shared: all(c.owner == s.stack.top.owner for s in points for c in s.stack)
labels:
  "off": borne off
  stack: checkers
  dice: dice left
layout:
  checker: {as: token}
  dice: {as: dice}
  A: {colour: white}
  B: {colour: black}
