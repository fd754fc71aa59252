# yaml-language-server: $$schema=./game.schema.json
# $whole
# $watch
format: 1
language: $language
name: $name
about: $about
players: {min: 2, max: 4}

# $options
options:
  rounds: {default: 4, min: 1, max: 5, about: $rounds_about}

# $pieces
pieces:
  card:
    start: deck
    # $fields
    fields: {points: 0, effect(user): nothing}
    rows:
      - {id: copper, name: $copper, copies: 16, points: 1}
      - {id: silver, name: $silver, copies: 10, points: 2}
      - {id: gold, name: $gold, copies: 4, points: 4}
      - id: thief
        name: $thief
        copies: 4
        text: $thief_text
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
    prompt: $prompt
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
  ## $book_title {#turn}

  $book_turns

  - $book_play
  - $book_dig

  $book_score

  {table card: name, copies, points, text}

$translations
