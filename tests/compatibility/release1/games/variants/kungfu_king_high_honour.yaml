# yaml-language-server: $schema=../../schemas/variant.schema.json
extends: kungfu_king
name: {en: "Kung Fu King: High Honour", zh-Hans: 功夫之王：以德服人}
about: Honour is scarcer and worth more, and Huashan is no longer easy. Only numbers change.
options:
  starting_honour: 1
  first_bonus: 15
  second_bonus: 7
pieces:
  location:
    rows:
      - {id: huashan, front: [2, 2], back: [3, 3]}
