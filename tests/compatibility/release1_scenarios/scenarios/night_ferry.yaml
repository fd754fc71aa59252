# yaml-language-server: $schema=../../schemas/scenarios.schema.json
players: 3
before: set_up
scenarios:
  five players have two smugglers, and each knows only their own badge:
    players: 5
    start: nothing
    script:
      - expect: count(p in players if p.is_smuggler) == 2
      - {knows: {A: A.role}, does_not_know: {A: [B.role, E.role, B.hand]}}

  a lie that nobody doubts works, and stays hidden:
    set: {A.hand: [handrail]}
    start: turn(A)
    script:
      - A: [shove, C, handrail]
      - {B: allow, C: allow}
      - expect: C.footing == 2
      - does_not_know: {B: pile}

  a liar who is doubted slips:
    set: {A.hand: [handrail]}
    start: turn(A)
    script:
      - A: [shove, C, handrail]
      - B: doubt
      - expect: [A.footing == 2, B.footing == 3, C.footing == 3]

  doubting the truth costs the doubter too:
    set: {A.hand: [shove]}
    start: turn(A)
    script:
      - A: [shove, B, shove]
      - B: doubt
      - expect: [A.footing == 3, B.footing == 1]

  a Belay needs any card, not a real one:
    set: {A.hand: [shove], B.hand: [lantern], C.hand: []}
    start: turn(A)
    script:
      - A: [shove, B, shove]
      - B: [belay, lantern]
      - legal: {C: [allow, doubt]}
      - {C: allow, A: allow}
      - expect: B.footing == 3

  a Belay can be belayed:
    set: {A.hand: [shove], B.hand: [belay], C.hand: [belay]}
    start: turn(A)
    script:
      - A: [shove, B, shove]
      - B: [belay, belay]
      - C: [belay, belay]
      - {A: allow, B: allow}
      - expect: B.footing == 2

  a false Belay that is doubted stops nothing:
    set: {A.hand: [shove], B.hand: [lantern]}
    start: turn(A)
    script:
      - A: [shove, B, shove]
      - B: [belay, lantern]
      - C: doubt
      - expect: B.footing == 1

  a Lantern shows a badge to one player:
    set: {A.hand: [lantern]}
    start: turn(A)
    script:
      - A: [lantern, B, lantern]
      - {B: allow, C: allow}
      - {knows: {A: B.role}, does_not_know: {C: B.role}}

  Come About reverses the order of play:
    cards: {deck: [come_about]}
    script:
      - A: [come_about, come_about]
      - {B: allow, C: allow}
      - asked: C

  a player overboard shows their badge and is passed over:
    players: 4
    set: {A.role: [smuggler], B.role: [crew], C.role: [crew], D.role: [crew], B.footing: 1}
    start: slip(B)
    script:
      - knows: {D: B.role}
      - expect: [not B.hand, "following(A) == [C, D]"]

  the crew win together, even those overboard:
    before: set_up; move(B.hand, pile)
    set: {A.role: [smuggler], B.role: [crew], C.role: [crew], A.footing: 1, B.footing: 0}
    start: slip(A)
    script:
      - {ending: caught, winners: [B, C]}

  a smuggler wins by lasting the crossing:
    set: {A.role: [crew], B.role: [smuggler], C.role: [crew], turns_left: 0}
    start: finish
    script:
      - {ending: landed, winners: B}
