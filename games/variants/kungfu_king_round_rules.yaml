# yaml-language-server: $schema=../../schemas/variant.schema.json
extends: kungfu_king
name:
  en: "Kung Fu King: Round Rules"
  zh-Hans: 功夫之王：回目规则
  zh-Hant: 功夫之王：回目規則
about:
  en: Each round begins with a special rule. These rules are ours, not the publisher's.
  zh-Hans: 每个回目开始时都有一条特殊规则。这些规则是我们自创的，并非出自出版方。
  zh-Hant: 每個回目開始時都有一條特殊規則。這些規則是我們自創的，並非出自出版方。
rulebook:
  en: |
    ## A round {#round unchanged}

    ### Special rules {#round_rules after round explains round_1, round_2, round_3, round_4}

    A round's special rule is carried out before dispatch. Everyone knows all four from the start.
  zh-Hans: |
    ### 特殊规则 {#round_rules}

    每个回目的特殊规则在派遣之前执行。这四条规则从游戏开始就是公开的。
  zh-Hant: |
    ### 特殊規則 {#round_rules}

    每個回目的特殊規則在派遣之前執行。這四條規則從遊戲開始就是公開的。
add:
  tables:
    round:
      fields: {honour_gift: 0}
tables:
  round:
    stand_in: K4 The round cards' special rules are lost. These four are our own.
    rows:
      - id: round_1
        honour_gift: 1
        text:
          en: As round 1 begins, everyone gains {this.honour_gift} honour.
          zh-Hans: 第一回开始时，每人获得 {this.honour_gift} 个荣幸标记。
          zh-Hant: 第一回開始時，每人獲得 {this.honour_gift} 個榮幸標記。
        effect: p.honour += this.honour_gift for p in players
      - id: round_2
        text:
          en: As round 2 begins, both small gates are stocked.
          zh-Hans: 第二回开始时，两座小山门各补充一次。
          zh-Hant: 第二回開始時，兩座小山門各補充一次。
        effect:
          - stock(1)
          - stock(gates.last)
      - id: round_3
        text:
          en: As round 3 begins, every boxer goes home.
          zh-Hans: 第三回开始时，所有拳师回到手中。
          zh-Hant: 第三回開始時，所有拳師回到手中。
        effect: go_home(b) for b in boxers if b.place
      - id: round_4
        text:
          en: In round 4, the first player has no focus.
          zh-Hans: 第四回中，起始玩家不能调整状态。
          zh-Hant: 第四回中，起始玩家不能調整狀態。
        effect: first.focus = false
translations:
  zh-Hans:
    honour_gift: 赠送的荣幸标记
    K4 The round cards' special rules are lost. These four are our own.:
      K4 回目牌上的特殊规则已缺失。这四条是我们自创的。
  zh-Hant:
    honour_gift: 贈送的榮幸標記
    K4 The round cards' special rules are lost. These four are our own.:
      K4 回目牌上的特殊規則已缺失。這四條是我們自創的。
