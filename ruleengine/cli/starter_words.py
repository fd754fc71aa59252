"""What players read in `templates/game.yaml`, so that a new game is in its author's language."""

from ruleengine.i18n import current_language, msg, msg_in
from ruleengine.i18n.catalogue import ENGLISH

_TEXTS = {
    "rounds_about": msg_in("new game", "Turns that each player takes"),
    "copper": msg_in("new game", "Copper (1)"),
    "silver": msg_in("new game", "Silver (2)"),
    "gold": msg_in("new game", "Gold (4)"),
    "thief": msg_in("new game", "Thief"),
    "thief_text": msg_in("new game", "Every other player loses 2 points."),
    "prompt": msg_in(
        "new game", "Play a card from your hand, or dig for the top card of the deck?"
    ),
    "book_title": msg_in("new game", "Your turn"),
    "book_turns": msg_in(
        "new game",
        "You start with three cards, and take {{rounds|turn|turns}}. On each, do one of these:",
    ),
    "book_play": msg_in("new game", "**Play** a card from your hand."),
    "book_dig": msg_in("new game", "**Dig**: play the top card of the deck, unseen."),
    "book_score": msg_in(
        "new game",
        "You score the card's points, and do what it says. At the end, the most points win.",
    ),
}
_NAMES = {
    "rounds": msg_in("new game", "rounds"),
    "card": msg_in("new game", "card"),
    "points": msg_in("new game", "points"),
    "deck": msg_in("new game", "deck"),
    "discard": msg_in("new game", "discard"),
    "hand": msg_in("new game", "hand"),
    "score": msg_in("new game", "score"),
    "turn": msg_in("new game", "turn"),
    "play": msg_in("new game", "play"),
    "pick": msg_in("new game", "pick"),
    "dig": msg_in("new game", "dig"),
    "most_points": msg_in("new game", "most points"),
}


def starter_words() -> dict[str, str]:
    """The template's values. Its names are English, so another language also lists their words."""
    lang, lines = current_language(), []
    if lang != ENGLISH:
        comment = msg("The words that players see for the names above.")
        lines = [
            f"# {comment}",
            "translations:",
            f"  {lang}:",
            *(f"    {name}: {word}" for name, word in _NAMES.items()),
        ]
    texts = {name: str(text) for name, text in _TEXTS.items()}
    return texts | {"language": lang, "translations": "\n".join(lines)}
