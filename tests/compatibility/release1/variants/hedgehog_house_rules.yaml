extends: kungfu_hedgehog
name: Hedgehog, with house rules
options: {deals: 3}
tables:
  allowance:
    rows:
      - {id: for_3, each: 14}
pieces:
  card:
    rows:
      - {id: rest, reaction: true, effect: "pay(user, 1)"}
functions:
  result: p.sent - c.value if p.face == hedgehog else (p.sent if c == meadow else -p.sent)
  is_over: count(deck) < 3 or any(p.tokens == 0 for p in players)
phases:
  after_meadow: resting = count(meadows) == 2 or is_over
steps:
  shuffle_deck: {after: "deal(deck, starter.techniques)"}
  adventures: {change: {repeat: 4}, before: "gain(p, 1)"}
  clear_meadows: {change: {do: "move(meadows, box)"}}
  decide: {change: {repeat: 1, do: [send, follow]}}
  settle: {before: "gain(active, c.value)", after: "pay(active, 1) if c == meadow"}
