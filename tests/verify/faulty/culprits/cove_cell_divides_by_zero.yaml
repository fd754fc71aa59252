extends: wreckers_cove
about: One of several changed cells is a divisor in the base's card list.
pieces:
  card:
    rows:
      - {id: pearl_diver, effect_amount: 3}
      - id: sea_chart
        cost: 2
        effect_amount: 0 # fault
      - {id: beachcomber, effect_amount: 2}
      - {id: lookout, copies: 6}
