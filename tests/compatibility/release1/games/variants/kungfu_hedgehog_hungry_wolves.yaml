# yaml-language-server: $schema=../../schemas/variant.schema.json
extends: kungfu_hedgehog
name: {en: "Kung Fu Hedgehog: Hungry Wolves", zh-Hant: 功夫刺蝟：餓狼}
about: Fewer meadows, more strong wolves, and higher stakes. Only numbers change.
options:
  max_send: 4
  streak_prize: 5
pieces:
  card:
    rows:
      - {id: meadow, copies: 11}
      - {id: feint, copies: 3}
      - {id: reinforce, copies: 3}
