# With a Customs House, a card is bought for less than it sells for.
extends: wreckers_cove
phases:
  trade(p):
    repeat: forever
    do:
      ask: p
      prompt: You have {coins|coin|coins}. What next?
      answers:
        play:
          choose: {card: c in p.hand if c.kind == crew or c.kind == building}
          do: use(p, card)
        cash_loot:
          if: any(c.kind == loot for c in p.hand)
          do: use(p, c) for c in p.hand if c.kind == loot
        buy:
          choose: {card: c in market if c.cost <= coins}
          do:
            - coins -= card.cost
            - acquire(p, card)
        sell:
          choose: {card: c in p.discard if c.cost > 0}
          do:
            - coins += card.cost # fault
            - move(market.top, stock) if count(market) == stalls
            - move(card, market)
        end_turn: break
