# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: Wreckers' Cove
about: >-
  A deck-builder. Spend loot on crew and buildings, raid your rivals, and earn pearls.
  After the last tide, the most pearls plus the worth of your cards wins.
rulebook: rulebooks/wreckers_cove.md
players: {min: 2, max: 4, default: 2}
narrate: [rolls, changes]

options:
  tides: {default: 12, min: 1, max: 30, about: Turns for each player}
  hand_size: {default: 5, min: 3, max: 7, about: Cards drawn at the end of a turn}
  stalls: {default: 6, min: 3, max: 8, about: Cards on offer in the market}

enums:
  kind: [loot, crew, building, junk]

pieces:
  card:
    from: wreckers_cove.csv
    show: "{this.name} ({this.cost})"
    fields:
      cost: 0 # A card with no cost is never for sale.
      coins_gained: 0
      cards_drawn: 0
      effect_amount: 0 # Any other number in its text
      printed_worth: 0
      worth(p): 0
      effect(user): nothing
      strike(raider, victim): nothing

zones:
  box: {holds: card, seen_by: nobody, covered: true}
  stock: {holds: card, seen_by: nobody}
  market: card
  reef: card
  played: card
  scrap: card
  player.deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
  player.discard: card
  player.harbour: card

state:
  tide: 0
  active: no player
  coins: 0
  player.pearls: 0

functions:
  owned(p): p.deck + p.hand + p.discard + p.harbour + [c in played if p == active]
  draw(p, n): deal_up_to(p.deck, p.hand, n, p.discard)
  restock(): deal_up_to(stock, market, stalls - count(market))
  earn(p, n):
    - p.pearls += n
    - say: "{p} earns {n|pearl|pearls}, and now has {p.pearls}."
  use(p, card):
    - move(card, p.harbour if card.kind == building else played)
    - if: card.kind != loot
      say: "{p} plays {card}: {card.text}"
    - card.effect(p)
  acquire(p, card):
    - say: "{p} takes {card} from the market."
    - move(card, p.discard)
    - restock
    - cards_taken += 1
  raid_all(raider, card): raid(raider, victim, card) for victim in others(raider)
  raid(raider, victim, card):
    - say: "{raider}'s raid lands on {victim}."
    - raids_landed += 1
    - card.strike(raider, victim)

triggers:
  - after move when to == scrap do say("{piece} is scrapped.")

play:
  - set_up
  - repeat: tides
    do:
      - tide += 1
      - turn(p) for p in players

phases:
  set_up:
    - move(c in box if c.cost > 0, stock)
    - shuffle(stock)
    - restock
    - move(c in box if c == barnacle, reef)
    - for: p in players
      do:
        - move(take(c in box if c == penny, 8), p.deck)
        - move(take(c in box if c == beachcomber, 2), p.deck)
        - shuffle(p.deck)
        - draw(p, hand_size)
  turn(p):
    - dawn(p)
    - trade(p)
    - dusk(p)
  dawn(p):
    - active = p
    - say: "Tide {tide} of {tides}, and it is {active}'s turn."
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
          do:
            - use(p, c) for c in p.hand if c.kind == loot
            - say: "{p} cashes their loot, and has {coins|coin|coins}."
        buy:
          choose: {card: c in market if c.cost <= coins}
          do:
            - say: "{p} pays {card.cost} of their {coins|coin|coins} for {card}."
            - coins -= card.cost
            - acquire(p, card)
        end_turn: break
  dusk(p):
    - move(played, p.discard)
    - move(p.hand, p.discard)
    - say: "{p} ends the turn, with {coins|coin|coins} unspent."
    - coins = 0
    - draw(p, hand_size)

score:
  pearls: p.pearls
  worth of cards: sum(c.worth(p) for c in owned(p))
endings:
  last_tide:
    reason: The last tide is over.
    rank:
      - most: score(p)
      - fewest: count(owned(p))
        name: cards

metrics:
  cards_taken: 0
  raids_landed: 0
  buildings: sum(count(p.harbour) for p in players)
  scrapped: count(scrap)
invariants:
  nobody is in debt: coins >= 0 and all(p.pearls >= 0 for p in players)
  only buildings stand in a harbour: all(c.kind == building for p in players for c in p.harbour)
  the market is full while stock lasts: count(market) == stalls or not stock

labels:
  active: active player
  played: cards played
  discard: discard pile
layout:
  card: {corner: cost, foot: kind}
  loot: {symbol: coin, colour: yellow}
  crew: {symbol: person, colour: teal}
  building: {symbol: house, colour: brown}
  junk: {symbol: anchor, colour: grey}
  box: {place: nowhere}
  played: {place: bottom}
  reef: {place: bottom, order: 1}
  scrap: {as: pile, place: bottom, order: 1}
  discard: {as: pile}
  coins: {symbol: coin, colour: yellow}
  pearls: {symbol: circle}
