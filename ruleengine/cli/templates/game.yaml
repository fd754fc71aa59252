# yaml-language-server: $$schema=./game.schema.json
# $whole
# $watch
format: 1
name: $name
about: $about
players: {min: 2, max: 4}

# $options
options:
  rounds: {default: 4, min: 1, max: 5, about: Turns that each player takes}

# $pieces
pieces:
  card:
    start: deck
    # $fields
    fields: {points: 0, effect(user): nothing}
    rows:
      - {id: copper, name: Copper (1), copies: 16, points: 1}
      - {id: silver, name: Silver (2), copies: 10, points: 2}
      - {id: gold, name: Gold (4), copies: 4, points: 4}
      - id: thief
        name: Thief
        copies: 4
        text: Every other player loses 2 points.
        effect: p.score -= 2 for p in others(user)

# $zones
zones:
  deck: {holds: card, seen_by: nobody}
  discard: {holds: card, seen_by: everyone}
  player.hand: {holds: card, seen_by: owner}

# $state
state:
  player.score: 0

# $play
play:
  - shuffle(deck)
  - deal(deck, p.hand, 3) for p in players
  - id: main # $step_id
    repeat: rounds
    do: turn(p) for p in players
  - end: most_points

# $phases
phases:
  turn(p):
    ask: p
    prompt: Play a card from your hand, or dig for the top card of the deck?
    answers:
      play:
        choose: {pick: p.hand}
        do: use(p, pick)
      dig: use(p, deck.top)

# $functions
functions:
  use(p, c):
    - move(c, discard)
    - p.score += c.points
    - c.effect(p)

# $endings
endings:
  most_points:
    rank:
      - most: p.score

# $rulebook
rulebook: |
  ## Your turn {#turn}

  You start with three cards, and take {rounds|turn|turns}. On each, do one of these:

  - **Play** a card from your hand.
  - **Dig**: play the top card of the deck, unseen.

  You score the card's points, and do what it says. At the end, the most points win.

  {table card: name, copies, points, text}
