# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: Birds on Hats
about: >-
  Birds have landed on your hats, and you see every bird but your own. Whistle to make a friend's
  birds sing, then coax your own down by naming them. You all win or lose together.
rulebook: rulebooks/birds_on_hats.md
players: {min: 2, max: 4, default: 3}
narrate: []

options:
  target: {default: 36, min: 1, max: 72, about: The points that the team needs to win}
  birds_sing: {default: true, about: "If not, a whistle tells nothing"}

constants:
  turns_in_all: 12
  birds_on_a_hat: 3
  whistles_on_offer: 3
  prize: [1, 3, 6] # For naming one, two or all three of a bird's features

tables:
  feature:
    rows:
      - {id: small, group: size}
      - {id: big, group: size}
      - {id: red, group: colour}
      - {id: yellow, group: colour}
      - {id: green, group: colour}
      - {id: blue, group: colour}
      - {id: sleepy, group: mood}
      - {id: shy, group: mood}
      - {id: proud, group: mood}

pieces:
  bird:
    every:
      size: [small, big]
      colour: [red, yellow, green, blue]
      mood: [sleepy, shy, proud]
    label: "{size} {colour} {mood}"
  whistle:
    every: {call: features}
    copies: 2
    label: "{call} whistle"

zones:
  tree: {holds: bird, seen_by: nobody}
  bag: {holds: whistle, seen_by: nobody}
  bench: whistle
  used: whistle
  aviary: bird
  sky: bird
  player.hat: {holds: bird, seen_by: others}
  player.hand: {holds: bird, seen_by: others}

state:
  points: 0
  turns_left: turns_in_all
  named: list of feature

functions:
  has(bird, feature): feature in [bird.size, bird.colour, bird.mood]
  still_to_name(): "[f in features if not any(n.group == f.group for n in named)]"
  is_named_well(p, bird):
    - while: still_to_name
      do:
        ask: p
        prompt: What is the bird in your hand like? A wrong word scares it away.
        choose: {feature: still_to_name}
        optional: stop
        then:
          - say: "{p} says “{feature}”."
          - reveal(has(bird, feature))
          - return false if not has(bird, feature)
          - named += feature
        else: return count(named) > 0
    - return true

play:
  - set_up
  - turns: p in players
    until: turns_left == 0
    do: turn(p)
  - sunset

phases:
  set_up:
    - shuffle(tree); shuffle(bag)
    - deal(tree, p.hat, birds_on_a_hat) for p in players
    - deal(bag, bench, whistles_on_offer)
    - say: "The team needs {target|point|points}, and has {turns_in_all} turns."
    - say: "Name one, two or three features of your own bird for {prize[1]}, {prize[2]} or {prize[3]} points."

  turn(p):
    - give_hint(p)
    - ask: p
      prompt: Coax one of your own birds down?
      choose: {bird: p.hat}
      optional: wait
      then: coax(p, bird)
      else: say("{p} waits.")
    - turns_left -= 1

  give_hint(p):
    - ask: p
      prompt: Blow which whistle, at whose hat?
      choose: {whistle: bench, friend: others(p)}
      say: "{p} blows the {whistle} at {friend}'s hat."
    - let feature = whistle.call
    - if: birds_sing
      then: reveal(has(bird, feature)) for bird in friend.hat
    - move(whistle, used); deal(bag, bench)

  coax(p, bird):
    - move(bird, p.hand)
    - if: is_named_well(p, bird)
      then:
        - move(bird, aviary)
        - points += prize[count(named)]
        - say: "The {bird} bird hops into the aviary, for {prize[count(named)]|point|points}."
      else:
        - move(bird, sky)
        - say: "It was the {bird} bird, and it flies away."
    - named = []
    - deal(tree, p.hat)

  sunset:
    - reveal(p.hat) for p in players
    - end full_aviary if points >= target
    - end dusk

score: points
payoff: score
endings:
  full_aviary:
    among: true
    reason: The sun sets, and the team has {points|point|points}.
    wins: You all win, with {target|point|points} or more.
  dusk:
    among: false
    reason: The sun sets, and the team has {points|point|points}.
    wins: You needed {target|point|points}, so you all lose.

metrics:
  birds_kept: count(aviary)
  birds_lost: count(sky)
invariants:
  no hat is ever bare: all(p.hat for p in players)

labels:
  give_hint: whistle
  used: used whistles
  points: {name: points, one: point}
  named: named so far
layout:
  bag: {place: nowhere}
  used: {place: nowhere}
  tree: {colour: green}
  red: {colour: red}
  yellow: {colour: yellow}
  green: {colour: green}
  blue: {colour: blue}
  sleepy: {symbol: moon}
  shy: {symbol: leaf}
  proud: {symbol: crown}
