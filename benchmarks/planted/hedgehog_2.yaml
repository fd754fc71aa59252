extends: kungfu_hedgehog
name: Hedgehog, with two new wolves
add:
  pieces:
    card:
      rows:
        - {id: feast, name: Feast, copies: 2, value: 2, effect: "gain(user, 10)"}
        - {id: yawn, name: Yawn, copies: 2, value: 2}
