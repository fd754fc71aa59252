# yaml-language-server: $schema=../../schemas/variant.schema.json
extends: kungfu_hedgehog
name:
  en: "Kung Fu Hedgehog: Pack Leader"
  zh-Hant: 功夫刺蝟：狼王
  zh-Hans: 功夫刺猬：狼王
about:
  en: Adds one wolf of our own, a 6, whose technique swaps fortunes with another player.
  zh-Hant: 加入一張自創的 6 號野狼卡，它的招式是與另一位玩家交換所有標記。
  zh-Hans: 加入一张自创的 6 号野狼卡，它的招式是与另一位玩家交换所有标记。
add:
  pieces:
    card:
      rows:
        - id: leader
          name:
            en: Pack Leader ({this.value})
            zh-Hant: 狼王（{this.value}）
            zh-Hans: 狼王（{this.value}）
          value: 6
          text:
            en: Swap all your tokens with another player's.
            zh-Hant: 與另一位玩家交換所有標記。
            zh-Hans: 与另一位玩家交换所有标记。
          effect:
            ask: user
            prompt:
              en: Swap tokens with whom?
              zh-Hant: 要與誰交換標記？
              zh-Hans: 要与谁交换标记？
            choose: {victim: others(user)}
            say:
              en: "{user} swaps tokens with {victim}."
              zh-Hant: "{user}與{victim}交換標記。"
              zh-Hans: "{user}与{victim}交换标记。"
            then:
              - let own = user.tokens
              - user.tokens = victim.tokens
              - victim.tokens = own
translations:
  zh-Hant:
    victim: 交換對象
  zh-Hans:
    victim: 交换对象
