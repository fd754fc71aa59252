# yaml-language-server: $$schema=./game.schema.json
# A small whole game, to change into yours. Text after a `#` is a comment.
# Keep `ruleengine check --watch` running on this file, and it reports on each save.
format: 1
name: $name
about: Each turn, play a card or dig for a lucky one. The most points win.
players: {min: 2, max: 4}

# Numbers to experiment with. `--set rounds=2` changes one for a single run.
options:
  rounds: {default: 4, min: 1, max: 5, about: Turns that each player takes}

# The things that move. To keep the rows in a spreadsheet, write `from: cards.csv`.
pieces:
  card:
    start: deck
    # Each column, with the value of any row that leaves it out. One with brackets holds steps.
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

# Where pieces lie, and who can see them. `player.` gives one to each player.
zones:
  deck: {holds: card, seen_by: nobody}
  discard: {holds: card, seen_by: everyone}
  player.hand: {holds: card, seen_by: owner}

# The values that change in play, with what they start at.
state:
  player.score: 0

# The whole game, from the top.
play:
  - shuffle(deck)
  - deal(deck, p.hand, 3) for p in players
  - id: main # With an id, a variant can change just this step.
    repeat: rounds
    do: turn(p) for p in players
  - end: most_points

# Named parts of the game, for `play` and other phases to use.
phases:
  turn(p):
    ask: p
    prompt: Play a card from your hand, or dig for the top card of the deck?
    answers:
      play:
        choose: {pick: p.hand}
        do: use(p, pick)
      dig: use(p, deck.top)

# Steps or sums that are needed in more than one place.
functions:
  use(p, c):
    - move(c, discard)
    - p.score += c.points
    - c.effect(p)

# Who wins. Each further entry under `rank` breaks ties.
endings:
  most_points:
    rank:
      - most: p.score
