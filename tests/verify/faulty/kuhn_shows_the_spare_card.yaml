extends: kuhn_poker
about: A secret is in a view alone. A card's caption compares it with the card that was not dealt.
pieces:
  card:
    show: "{this.rank - deck.top.rank} above the spare" # fault
