# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: Salt Roads
about: >-
  Lead a caravan between nine towns. Load salt, tea and silk, trade with your rivals,
  and be the first to fill each town's order. Paved roads are quicker, and bring in goods.
rulebook: rulebooks/salt_roads.md
players: {min: 2, max: 6, default: 3}
narrate: []

options:
  rounds: {default: 8, min: 1, max: 20, about: How many turns each player has}
  days_a_turn: {default: 3, min: 1, max: 6, about: How far a caravan travels in one turn}
  load_limit: {default: 7, min: 3, max: 12, about: The most goods that a caravan keeps}

constants:
  goods_loaded: 2
  largest_offer: 3
  paving_cost: 2
  orders_on_show: 4
  highway_points: 3

enums:
  good: [salt, tea, silk]

boards:
  town: {kind: map, routes: road}

tables:
  town:
    rows:
      - {name: Whitepan, makes: salt, x: 0, y: 5}
      - {name: Highleaf, makes: tea, x: 6, y: 6}
      - {name: Loomgate, makes: silk, x: 12, y: 5}
      - {name: Mothwell, makes: silk, x: 1, y: 3}
      - {name: Crossing, makes: salt, x: 6, y: 3}
      - {name: Mistford, makes: tea, x: 11, y: 3}
      - {name: Greenstep, makes: tea, x: 0, y: 0}
      - {name: Mulberry, makes: silk, x: 6, y: 0}
      - {name: Brinemouth, makes: salt, x: 12, y: 0}
  road:
    rows:
      - {id: pass_road, from: whitepan, to: highleaf, days: 3}
      - {id: ridge_road, from: highleaf, to: loomgate, days: 3}
      - {id: salt_track, from: whitepan, to: mothwell, days: 1}
      - {id: tea_stairs, from: highleaf, to: crossing, days: 2}
      - {id: silk_lane, from: loomgate, to: mistford, days: 1}
      - {id: west_way, from: mothwell, to: crossing, days: 2}
      - {id: east_way, from: crossing, to: mistford, days: 2}
      - {id: hollow_way, from: mothwell, to: greenstep, days: 2}
      - {id: south_way, from: crossing, to: mulberry, days: 2}
      - {id: marsh_road, from: mistford, to: brinemouth, days: 2}
      - {id: old_road, from: greenstep, to: mulberry, days: 3}
      - {id: coast_road, from: mulberry, to: brinemouth, days: 3}

pieces:
  order:
    fields: {wants: amount of good}
    show: "{this.town} wants {this.wants}: {this.points} points"
    rows:
      - {id: wedding, town: whitepan, wants: 2 silk + 2 tea, points: 5}
      - {id: harvest_fair, town: highleaf, wants: 2 salt + 2 silk, points: 5}
      - {id: weavers_feast, town: loomgate, wants: 2 salt + 2 tea, points: 5}
      - {id: tea_house, town: mothwell, wants: 3 tea, points: 3}
      - {id: grand_bazaar, town: crossing, wants: 2 salt + 2 tea + 2 silk, points: 7}
      - {id: pickling, town: mistford, wants: 3 salt, points: 3}
      - {id: temple_banners, town: greenstep, wants: 3 silk, points: 3}
      - {id: dye_works, town: mulberry, wants: 3 salt + 1 tea, points: 5}
      - {id: sailmakers, town: brinemouth, wants: 3 silk + 1 tea, points: 5}
      - {id: inn, town: crossing, wants: 1 tea + 1 silk, points: 2}
      - {id: ferry_house, town: mistford, wants: 1 salt + 1 silk, points: 2}
      - {id: school, town: mothwell, wants: 1 salt + 1 tea, points: 2}

zones:
  deck: {holds: order, seen_by: nobody}
  notice_board: order
  player.filled: order

state:
  round: 0
  player.caravan: crossing
  player.load: amount of good
  road.paver: no player

functions:
  days_for(p, r): 1 if r.paver == p else r.days
  within_reach(p): reach(p.caravan, days_a_turn, days_for(p, r) for r in roads) + p.caravan
  highway(p): longest_trail(r in roads if r.paver == p)
  highway_bonus(p): highway_points if all(highway(p) > highway(rival) for rival in others(p)) else 0
  order_points(p): sum(o.points for o in p.filled)
  paved_roads(p): count(r in roads if r.paver == p)

play:
  - set_up
  - repeat: rounds
    do:
      - round += 1
      - turn(p) for p in players

phases:
  set_up:
    - shuffle(deck); deal(deck, notice_board, orders_on_show)
    - say: "The caravans meet at {crossing}."
    - for: p in others(players.first)
      do:
        - p.load += 1 salt
        - say: "{p} plays later, and starts with 1 salt."

  turn(p):
    - travel(p)
    - load_up(p)
    - trade(p)
    - do_business(p)
    - lighten(p)

  travel(p):
    - ask: p
      prompt: Travel to which town? You may stay where you are.
      choose: {town: within_reach(p)}
      say: "{p} goes to {town}."
    - p.caravan = town

  load_up(p):
    - let town = p.caravan
    - p.load += goods_loaded * town.makes
    - say: "{p} loads {goods_loaded} {town.makes}."
    - for: rival in others(p) if any(r.paver == rival for r in town.roads)
      do:
        - rival.load += town.makes
        - say: "{rival} has paved a road to {town}, and gets 1 {town.makes}."

  trade(p):
    - ask: p
      prompt: Offer a trade to whom?
      choose: {partner: rival in others(p) if rival.load}
      optional: no_trade
      else: return
    - let offered = choose_amount(p, p.load, 1, largest_offer, "Give which goods?")
    - let wanted = choose_amount(p, partner.load, 1, largest_offer, "For which of {partner}'s goods?")
    - say: "{p} offers {partner} {offered} for {wanted}."
    - ask: partner
      prompt: "Give {wanted} to {p}, and get {offered}?"
      then:
        - transfer(offered, p.load, partner.load)
        - transfer(wanted, partner.load, p.load)
        - say: "{partner} agrees."
      else: say("{partner} refuses.")

  do_business(p):
    ask: p
    prompt: Fill an order here, or pave a road from here?
    answers:
      fill:
        choose: {order: o in notice_board if o.town == p.caravan and p.load >= o.wants}
        say: "{p} delivers {order.wants} for the {order}, and scores {order.points|point|points}."
        do:
          - p.load -= order.wants
          - move(order, p.filled)
          - if: deck
            then:
              - deal(deck, notice_board)
              - say: "There is a new order: the {notice_board.top}."
      pave:
        if: count(p.load) >= paving_cost
        choose: {road: r in p.caravan.roads if not r.paver}
        do:
          - let wages = choose_amount(p, p.load, paving_cost, paving_cost, "Pay which goods?")
          - p.load -= wages; road.paver = p
          - say: "{p} pays {wages}, and paves the road {road}."
      rest: nothing

  lighten(p):
    - let excess = count(p.load) - load_limit
    - return if excess <= 0
    - let left = choose_amount(p, p.load, excess, excess, "Leave which goods behind?")
    - p.load -= left
    - say: "{p} can keep only {load_limit} goods, and leaves {left} behind."

score: order_points(p) + paved_roads(p) + highway_bonus(p)
endings:
  season_over:
    reason: The last round has been played.
    rank:
      - most: score(p)
      - most: count(p.load)

metrics:
  orders_filled: sum(count(p.filled) for p in players)
  roads_paved: count(r in roads if r.paver)

labels:
  filled: filled orders
  paver: paved by
layout:
  salt: {symbol: diamond, colour: blue}
  tea: {symbol: leaf, colour: green}
  silk: {symbol: flag, colour: pink}
