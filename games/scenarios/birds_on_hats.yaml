# yaml-language-server: $schema=../../schemas/scenarios.schema.json
players: 2
before: set_up
scenarios:
  everyone sees every hat but their own:
    players: 4
    start: nothing
    script:
      - expect: [all(count(p.hat) == 3 for p in players), count(bench) == 3, count(tree) == 12]
      - {knows: {A: [B.hat, C.hat, D.hat]}, does_not_know: {A: [A.hat, tree]}}

  a whistle tells which birds have its feature, and no more:
    set:
      bench: [sleepy, red, big]
      B.hat: [small_red_shy, big_blue_sleepy, big_red_proud]
    start: give_hint(A)
    script:
      - A: sleepy B
      - knows: {B: "B.hat[2].mood"}
      - does_not_know: {B: ["B.hat[1].mood", "B.hat[2].colour", "B.hat[2]"]}
      - expect: [count(bench) == 3, count(used) == 1]

  a bird that stays quiet tells something too:
    set:
      bench: [sleepy, red, big]
      B.hat: [small_red_shy, big_blue_sleepy, big_red_proud]
    start: give_hint(A)
    script:
      - A: big B
      - knows: {B: "B.hat[1].size"}

  if the birds do not sing, a whistle tells nothing:
    options: {birds_sing: false}
    set:
      bench: [sleepy, red, big]
      B.hat: [small_red_shy, big_blue_sleepy, big_red_proud]
    start: give_hint(A)
    script:
      - A: sleepy B
      - does_not_know: {B: "B.hat[2].mood"}

  a player may wait, and keeps their birds:
    set: {bench: [sleepy, red, big]}
    start: turn(A)
    script:
      - A: [sleepy B, wait]
      - expect: [turns_left == 11, not aviary, not sky]

  all three features score 6, and a new bird lands:
    set: {A.hat: [small_red_shy, big_blue_sleepy, big_red_proud]}
    start: coax(A, A.hat[2])
    script:
      - A: [sleepy, big, blue]
      - expect: [points == 6, big_blue_sleepy in aviary, count(A.hat) == 3, not named]

  stopping after two features scores 3:
    set: {A.hat: [small_red_shy, big_blue_sleepy, big_red_proud]}
    start: coax(A, A.hat[2])
    script:
      - A: [blue, big]
      - legal: {A: [sleepy, shy, proud, stop]}
      - A: stop
      - expect: [points == 3, big_blue_sleepy in aviary]

  one wrong word loses the bird, and all that it was worth:
    set: {A.hat: [small_red_shy, big_blue_sleepy, big_red_proud]}
    start: coax(A, A.hat[2])
    script:
      - A: [blue, big, shy]
      - expect: [points == 0, big_blue_sleepy in sky]

  the team wins with exactly the target:
    set: {points: 36, turns_left: 0}
    start: sunset
    script:
      - {ending: full_aviary, winners: [A, B]}

  one point short, everyone loses:
    set: {points: 35, turns_left: 0}
    start: sunset
    script:
      - {ending: dusk, winners: []}
