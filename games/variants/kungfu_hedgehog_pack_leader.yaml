# yaml-language-server: $schema=../../schemas/variant.schema.json
extends: kungfu_hedgehog
name: {en: "Kung Fu Hedgehog: Pack Leader", zh-Hant: 功夫刺蝟：狼王}
about: Adds one wolf of our own, a 6, whose technique swaps fortunes with another player.
add:
  pieces:
    card:
      rows:
        - id: leader
          name: {en: Pack Leader (6), zh-Hant: 狼王（6）}
          value: 6
          text: {en: Swap all your tokens with another player's.,
                 zh-Hant: 與另一位玩家交換所有標記。}
          effect:
            ask: user
            prompt: {en: "Swap tokens with whom?", zh-Hant: 要與誰交換標記？}
            choose: {victim: others(user)}
            say: {en: "{user} swaps tokens with {victim}.",
                  zh-Hant: "{user}與{victim}交換標記。"}
            then:
              - let own = user.tokens
              - user.tokens = victim.tokens
              - victim.tokens = own
