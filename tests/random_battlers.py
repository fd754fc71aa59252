"""Random card battlers: created pieces, targets, changes with `until`, and circular modifiers."""

import random

_EFFECTS = (
    "hurt(target, 2)",
    "hurt(roll(field + players), 1)",
    "create(rat, p.board, 2) if count(p.board) < 4",
    "create(rat, p.deck); shuffle(p.deck)",
    "create(p.deck.top.id, p.hand) if p.deck",
    "copy(target, p.board) if not is_player(target) and count(p.board) < 5",
    "copy(p.hand.top, p.deck) if p.hand",
    "transform(target, rat) if target in field",
    "transform(p.hand.top, rat) if p.hand",
    "transform(p.deck.top, this.id) if p.deck",
    "destroy(c in target.holder.board if c.attack > 2)",
    "destroy((p + 1).hand.top) if (p + 1).hand",
    "c.attack += 2 until end of turn for c in p.board",
    "target.armour += 1 until end of round",
    "target.armour = 3 until end of turn; target.armour *= 2 until end of round",
    "c.attack = 0 until end of round for c in (p + 1).board",
    "tax -= 1 until end of turn",
)
_TRIGGERS = (
    "modify card.armour in board when it != this to value + 1",
    "modify player.armour in board when it == this.holder to value + it.armour",
    "modify tax in board, hand to value + 1",
    "modify attack in board when it.attack >= 2 to value + 1",
    "modify attack in board when it.attack == max(c.attack for c in field) to value - 1",
    "modify attack in board when any(c.attack > it.attack for c in field) to value + it.armour",
    "modify card.armour in board to min(3, value + this.attack)",
    "after hurt in board when x == this or x == this.holder do this.armour += 1 until end of round",
    "after move in board when piece == rat and to == zone(this) do hurt(this.holder + 1, 1)",
)
_GAME = """
pieces:
  card:
    copies: 2
    reserve: 12
    show: "{{this.name}} {{this.attack}}"
    fields: {{attack: 1, "effect(p, target)": nothing}}
    rows:
{rows}
      - {{id: rat, copies: 0}}
zones:
  box: card
  player.deck: {{holds: card, seen_by: nobody}}
  player.hand: {{holds: card, seen_by: owner}}
  player.board: card
state: {{tax: 0, card.damage: 0, card.armour: 0, player.damage: 0, player.armour: 0}}
functions:
  field(): "[c for p in players for c in p.board]"
  hurt(x, n): x.damage += max(0, n + tax - x.armour)
play:
  - shuffle(box); deal(box, p.deck, {half}) for p in players; shuffle(p.deck) for p in players
  - deal(p.deck, p.hand, 2) for p in players
  - {{repeat: 4, do: round}}
phases:
  round: turn(p) for p in players
  turn(p):
    - deal_up_to(p.deck, p.hand, 1)
    - ask: p
      optional: true
      choose: {{card: p.hand, target: field + players}}
      then: move(card, p.board); card.effect(p, target)
    - return if not p.board
    - let foe = choose(p, (p + 1).board or [p + 1]); hurt(foe, p.board.top.attack)
    - destroy(c in field if c.damage > 2)
score: count(cards) - p.damage
"""


def game(seed, size=6):
    """Consecutive seeds use every effect and trigger between them."""
    chooser, rows = random.Random(seed), []
    for number in range(size):
        effect = _EFFECTS[(seed * size + number) % len(_EFFECTS)]
        cells = {"id": f"c{number}", "attack": chooser.randint(0, 3), "effect": effect}
        cells["effect"] += f"; {chooser.choice(_EFFECTS)}" * (seed > 2 and "target" not in effect)
        if number % 2:
            cells["triggers"] = _TRIGGERS[(seed * size + number) // 2 % len(_TRIGGERS)]
        rows.append(f"      - {cells}")
    return _GAME.format(rows="\n".join(rows), half=size)
