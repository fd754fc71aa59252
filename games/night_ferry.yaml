# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: Night Ferry
about: >-
  Smugglers hide among the crew. Lay a card face down and claim that it is anything you like.
  The crew win if every smuggler goes overboard before the ferry lands.
rulebook: rulebooks/night_ferry.md
players: {min: 3, max: 6, default: 5}
narrate: []

options:
  laps: {default: 3, min: 1, max: 6, about: The crossing lasts this many turns for each player}
  full_footing: {default: 3, min: 1, max: 5, about: Slips that put a player overboard}

pieces:
  badge:
    rows:
      - {id: smuggler, name: Smuggler, copies: (count(players) - 1) // 2}
      - {id: crew, name: Crew, copies: count(players) // 2 + 1}
  card:
    fields:
      aimed: false # Whether it needs a target
      effect_amount: 0 # The number in its effect, if there is one
      effect(user, target): nothing
    rows:
      - id: shove
        name: Shove
        copies: 9
        aimed: true
        text: The target slips.
        effect: slip(target)
      - id: lantern
        name: Lantern
        copies: 5
        aimed: true
        text: Look at the target's badge.
        effect: look(user, target.role)
      - id: handrail
        name: Handrail
        copies: 4
        effect_amount: 1
        text: Regain {this.effect_amount} footing.
        effect:
          - user.footing = min(user.footing + this.effect_amount, full_footing)
          - say: "{user} grips the rail, and has {user.footing} footing out of {full_footing}."
      - id: come_about
        name: Come About
        copies: 4
        effect_amount: 2
        text: The order of play reverses. Draw {this.effect_amount}.
        effect:
          - clockwise = not clockwise
          - draw(user, this.effect_amount)
          - say: "The order of play reverses, and {user} draws."
      - id: belay
        name: Belay
        copies: 8
        text: Cancel a claim, even another Belay.

zones:
  badges: {holds: badge, seen_by: nobody}
  deck: {holds: card, seen_by: nobody}
  laid: {holds: card, seen_by: nobody}
  pile: {holds: card, seen_by: nobody, covered: true}
  player.role: {holds: badge, seen_by: owner}
  player.hand: {holds: card, seen_by: owner}

state:
  turns_left: laps * count(players)
  clockwise: true
  player.footing: full_footing

functions:
  is_aboard(p): p.footing > 0
  is_smuggler(p): smuggler in p.role
  following(p): "[q in (others(p) if clockwise else reversed(others(p))) if q.is_aboard]"
  draw(p, n): deal_up_to(deck, p.hand, n, pile)
  slip(p):
    - p.footing -= 1
    - say: "{p} slips, and has {p.footing} footing left."
    - return if p.is_aboard
    - announce: "{p} goes overboard, wearing the {p.role.top} badge."
    - move(p.hand, pile)
    - overboard += 1
    - finish if all(q.is_smuggler != p.is_smuggler for q in following(p))
  finish():
    - reveal(p.role) for p in players
    - if: not any(p.is_aboard and p.is_smuggler for p in players)
      then: end caught
    - elif: turns_left == 0
      then: end landed
    - else: end seized
  stands(p, claim): # Whether the claim survives. Anyone with a card may claim a Belay.
    - let card = choose(p, p.hand, "Lay which card face down, as your {claim}?")
    - move(card, laid)
    - for: q in following(p)
      do:
        ask: q
        prompt: "{p} claims {claim}. Do you let it stand?"
        answers:
          allow: nothing
          doubt:
            - announce: "{q} doubts it, and the card is {card}."
            - doubts += 1
            - if: card == claim
              then: say("{p} told the truth, so {q} was wrong to doubt.")
              else: say("{p} is caught bluffing.")
            - slip(q if card == claim else p)
            - return card == claim
          belay:
            if: q.hand
            say: "{q} claims Belay against {p}'s {claim}."
            do:
              - belays += 1
              - return not stands(q, belay)
    - say: "Nobody stops {p}'s {claim}."
    - return true

play:
  - set_up
  - let p = players.first
  - while: turns_left > 0
    do:
      - turn(p)
      - turns_left -= 1
      - p = following(p).first
  - finish

phases:
  set_up:
    - shuffle(badges)
    - deal(badges, p.role) for p in players
    - shuffle(deck)
    - draw(p, 3) for p in players
  turn(p):
    - draw(p, 1)
    - ask: p
      prompt: What do you claim to play? You need not hold it.
      choose:
        claim: [shove, lantern, handrail, come_about]
    - let target = choose(p, following(p), "{claim} at whom?") if claim.aimed else p
    - if: claim.aimed
      then: say("{p} claims {claim} at {target}.")
      else: say("{p} claims {claim}.")
    - if: stands(p, claim) and p.is_aboard and target.is_aboard
      then: claim.effect(p, target)
      else: say("The {claim} comes to nothing.")
    - move(laid, pile)

endings:
  caught:
    among: not p.is_smuggler
    say: Every smuggler is overboard.
    wins: The whole crew wins, aboard or not.
    excluded: Smuggler
  seized:
    among: p.is_smuggler
    say: The crew are all overboard, and the smugglers sail on.
    wins: Every smuggler wins, aboard or not.
    excluded: Crew
  landed:
    among: p.is_smuggler
    say: The ferry lands with a smuggler aboard.
    wins: Every smuggler wins, aboard or not.
    excluded: Crew

metrics:
  doubts: 0
  belays: 0
  overboard: 0
invariants:
  footing stays in range: all(p.footing in 0..full_footing for p in players)
  nobody overboard holds cards: all(p.is_aboard or not p.hand for p in players)
  everyone has one badge: all(count(p.role) == 1 for p in players)

labels:
  role: badge
  laid: laid face down
  pile: discard pile
layout:
  badges: {place: nowhere}
  role: {colour: blue}
  footing: {as: tokens, symbol: anchor, colour: white}
  smuggler: {symbol: moon, colour: black}
  crew: {symbol: anchor, colour: blue}
  shove: {symbol: bolt, colour: red}
  lantern: {symbol: eye, colour: yellow}
  handrail: {symbol: heart, colour: green}
  come_about: {symbol: arrow, colour: teal}
  belay: {symbol: shield, colour: purple}
