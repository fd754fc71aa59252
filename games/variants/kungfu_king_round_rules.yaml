# yaml-language-server: $schema=../../schemas/variant.schema.json
extends: kungfu_king
name: {en: "Kung Fu King: Round Rules", zh-Hans: 功夫之王：回目规则}
about: Each round begins with a special rule. These rules are ours, not the publisher's.
tables:
  round:
    stand_in: K4 The round cards' special rules are lost. These four are our own.
    rows:
      - id: round_1
        text: {en: "As round 1 begins, everyone gains 1 honour.",
               zh-Hans: 第一回开始时，每人获得 1 个荣幸标记。}
        effect: p.honour += 1 for p in players
      - id: round_2
        text: {en: "As round 2 begins, both small gates are stocked.",
               zh-Hans: 第二回开始时，两座小山门各补充一次。}
        effect:
          - stock(1)
          - stock(gates.last)
      - id: round_3
        text: {en: "As round 3 begins, every boxer goes home.",
               zh-Hans: 第三回开始时，所有拳师回到手中。}
        effect: go_home(b) for b in boxers if b.place
      - id: round_4
        text: {en: "In round 4, the first player has no focus.",
               zh-Hans: 第四回中，起始玩家不能调整状态。}
        effect: first.focus = false
