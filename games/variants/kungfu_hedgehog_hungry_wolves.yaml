# yaml-language-server: $schema=../../schemas/variant.schema.json
extends: kungfu_hedgehog
name:
  en: "Kung Fu Hedgehog: Hungry Wolves"
  zh-Hant: 功夫刺蝟：餓狼
  zh-Hans: 功夫刺猬：饿狼
about:
  en: Fewer meadows, more strong wolves, and higher stakes. Only numbers change.
  zh-Hant: 草原更少，強壯的野狼更多，輸贏也更大。只改了數字。
  zh-Hans: 草原更少，强壮的野狼更多，输赢也更大。只改了数字。
options:
  max_send: 4
  streak_prize: 5
pieces:
  card:
    rows:
      - {id: meadow, copies: 11}
      - {id: feint, copies: 3}
      - {id: reinforce, copies: 3}
