# yaml-language-server: $schema=../../schemas/variant.schema.json
extends: kungfu_king
name:
  en: "Kung Fu King: High Honour"
  zh-Hans: 功夫之王：以德服人
  zh-Hant: 功夫之王：以德服人
about:
  en: Honour is scarcer and worth more, and Huashan is no longer easy. Only numbers change.
  zh-Hans: 荣幸标记更少也更值钱，华山不再容易攻下。只改了数字。
  zh-Hant: 榮幸標記更少也更值錢，華山不再容易攻下。只改了數字。
options:
  starting_honour: 1
  first_bonus: 15
  second_bonus: 7
pieces:
  location:
    rows:
      - {id: huashan, front: [2, 2], back: [3, 3]}
