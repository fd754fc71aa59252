# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: Chess
about: Attack the other king so that it cannot escape.
rulebook: rulebooks/chess.md
players: 2
narrate: [answers]
enums:
  man: [pawn, knight, bishop, rook, queen, king]
boards:
  square: {kind: squares, columns: 8, rows: 8}
constants:
  back_row: [rook, knight, bishop, queen, king, bishop, knight, rook]
  second_rows: [a2, b2, c2, d2, e2, f2, g2, h2, a7, b7, c7, d7, e7, f7, g7, h7]
  last_rows: [a1, b1, c1, d1, e1, f1, g1, h1, a8, b8, c8, d8, e8, f8, g8, h8]
  # For each square that a king can castle to: where the rook starts, and where it goes.
  rook_start: {c1: a1, g1: h1, c8: a8, g8: h8}
  rook_end: {c1: d1, g1: f1, c8: d8, g8: f8}
state:
  square.man: no man
  square.side: no player
  player.throne: {start: no square, shown: false}  # Where the king stands.
  player.castles: {start: list of square, shown: false}  # Where the king may still castle to.
  en_passant: {start: no square, shown: false}  # The square that a pawn has just passed.
  quiet_moves: 0
position:
  counts: [square.man, square.side, player.castles, en_passant]
  memory: 101

functions:
  forward(p): north if p == players.first else south
  pawn_attacks(p, s): step(s, [north_west, north_east]) if p == players.first else step(s, [south_west, south_east])
  slides(s, ways): up_to_first(x in ray(s, ways) if x.man)
  army(p): s in squares if s.side == p

  is_clear(from, to): not any(x.man for x in between(from, to))
  is_attacked(s, foe): >-
    any(is_clear(x, s) for x in ray(s, straight) if x.side == foe and x.man in [rook, queen])
    or any(is_clear(x, s) for x in ray(s, diagonal) if x.side == foe and x.man in [bishop, queen])
    or any(x.side == foe and x.man == knight for x in jumps(s, 2, 1))
    or any(x.side == foe and x.man == pawn for x in pawn_attacks(foe + 1, s))
    or any(x.side == foe and x.man == king for x in s.neighbours)
  in_check(p): is_attacked(p.throne, p + 1)

  # Where a man can go, before asking whether that leaves its king in check.
  targets(p, s):
    - return pawn_targets(p, s) if s.man == pawn
    - return [x in attacks(s) if x.side != p] + castlings(p) if s.man == king
    - return [x in attacks(s) if x.side != p]
  attacks(s):
    - return jumps(s, 2, 1) if s.man == knight
    - return slides(s, diagonal) if s.man == bishop
    - return slides(s, straight) if s.man == rook
    - return slides(s, directions) if s.man == queen
    - return s.neighbours
  pawn_targets(p, s):
    - let pushes = take(before_first(x in ray(s, forward(p)) if x.man), 2 if s in second_rows else 1)
    - return pushes + [x in pawn_attacks(p, s) if x.side == p + 1 or x == en_passant]
  castlings(p): to in p.castles if can_castle(p, to)
  can_castle(p, to): is_clear(p.throne, rook_start[to]) and not in_check(p) and not is_attacked(rook_end[to], p + 1)

  is_safe(p, from, to): try(make_move(p, from, to), not in_check(p))
  promotes(from, to): from.man == pawn and to.row in [1, 8]
  is_free(p, from): any(is_safe(p, from, to) for to in targets(p, from))
  can_move(p): any(is_free(p, from) for from in army(p))

  shift(from, to): to.man = from.man; to.side = from.side; lift(from)
  lift(s): s.man = none; s.side = none
  make_move(p, from, to):
    - if: from.man == king
      then:
        - p.throne = to
        - shift(rook_start[to], rook_end[to]) if abs(to.column - from.column) == 2
    - elif: from.man == pawn and to == en_passant
      then: lift(square[to.column, from.row])
    - shift(from, to)

  # Nobody can give mate with one knight, or with bishops that are all on one colour.
  too_few_men:
    - return false if any(s.man in [pawn, rook, queen] for s in squares)
    - let men = [s in squares if s.man in [knight, bishop]]
    - return true if count(men) <= 1
    - return all(s.man == bishop and shade(s) == shade(men.first) for s in men)
  shade(s): (s.column + s.row) % 2

phases:
  set_up:
    - for: s in squares if s.row not in 3..6
      do:
        - s.side = players.first if s.row <= 2 else players.last
        - s.man = pawn if s in second_rows else back_row[s.column]
    - players.first.throne = e1; players.first.castles = [c1, g1]
    - players.last.throne = e8; players.last.castles = [c8, g8]

  turn(p):
    - remember_position(p)
    - end dead_position if too_few_men
    - end repetition if times_seen(p) == 3
    - if: not can_move(p)
      then: end checkmate if in_check(p) else end stalemate
    - end fifty_moves if quiet_moves >= 100
    - say("{p} is in check.") if in_check(p)
    - id: move
      ask: p
      prompt: Move which piece, and where?
      answers:
        move:
          choose: {from: army(p), to: "targets(p, from)"}
          where: not promotes(from, to) and is_safe(p, from, to)
          say: "{p} moves the {from.man} from {from} to {to}."
          do: play_move(p, from, to)
        promote:
          choose:
            from: s in second_rows if s.side == p and s.man == pawn and step(s, forward(p)) in last_rows
            to: s in last_rows if s in pawn_targets(p, from)
            man: [queen, rook, bishop, knight]
          where: is_safe(p, from, to)
          say: "{p} moves the pawn from {from} to {to}, where it becomes a {man}."
          do: play_move(p, from, to); to.man = man

  play_move(p, from, to):
    - say("The {to.man} on {to} is captured.") if to.man
    - say("A pawn is captured en passant.") if from.man == pawn and to == en_passant
    - say("{p} castles.") if from.man == king and abs(to.column - from.column) == 2
    - if: from.man == pawn or to.man
      then: quiet_moves = 0; forget_positions()  # No earlier position can come again.
      else: quiet_moves += 1
    - make_move(p, from, to)
    - for: q in players if q.castles
      do: q.castles = [s in q.castles if q.throne != to and rook_start[s] not in [from, to]]
    - en_passant = none
    - if: to.man == pawn and abs(to.row - from.row) == 2
      then:
        - let passed = step(from, forward(p))
        - en_passant = passed if any(x.side == p + 1 and x.man == pawn for x in pawn_attacks(p, passed)) else none

play:
  - set_up
  - turns: p in players
    do: turn(p)

endings:
  checkmate:
    among: not in_check(p)
    reason: "{winners} has given checkmate."
  stalemate:
    among: false
    reason: The player to move has no legal move, and is not in check.
  repetition:
    among: false
    reason: The same position has occurred three times.
  fifty_moves:
    among: false
    reason: Each player has made fifty moves with no capture and no pawn move.
  dead_position:
    among: false
    reason: Too few pieces are left for a checkmate.
invariants:
  each king is on its throne: all(p.throne.man == king and p.throne.side == p for p in players)
labels:
  man: piece
  quiet_moves: moves since a capture or a pawn move
layout:
  A: {colour: white}
  B: {colour: black}
