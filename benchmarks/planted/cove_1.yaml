extends: wreckers_cove
name: Wreckers' Cove, with two new cards in the market
add:
  pieces:
    card:
      rows:
        - {id: pearl_king, name: Pearl King, copies: 2, kind: crew, cost: 3, effect: "earn(user, 8)"}
        - {id: driftwood, name: Driftwood, copies: 2, kind: junk, cost: 6}
