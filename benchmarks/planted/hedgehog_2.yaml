extends: kungfu_hedgehog
name: Hedgehog, with two new wolves
add:
  pieces:
    card:
      rows:
        - id: ambush
          name: Ambush
          copies: 2
          value: 2
          effect:
            ask: user
            prompt: Take all of whose tokens?
            choose: {victim: others(user)}
            then: user.tokens += victim.tokens; victim.tokens = 0
        - {id: yawn, name: Yawn, copies: 2, value: 2}
