format: 1
extends: market.yaml
name: Festival
options:
  rounds: 1
pieces:
  card:
    rows:
      - {id: kite, worth: 7}
add:
  pieces:
    card:
      rows:
        - {id: lantern, copies: 1, kind: toy, worth: 9}
remove:
  pieces:
    card:
      rows: [dumpling]
steps:
  nights:
    after: gain(p, 10) for p in players
