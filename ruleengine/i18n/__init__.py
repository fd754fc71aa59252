"""The program's own words, in the reader's language. A game's words are in its file.

Code makes a `Message`, which holds English and the values that fill it. It is worded only when
it is shown, from the gettext catalogue in `locales`.
"""

from ruleengine.i18n.catalogue import current_language, languages, speaking
from ruleengine.i18n.messages import (
    Message,
    Problem,
    all_of,
    joined,
    msg,
    msg_in,
    one_of,
    plural,
    problem,
    quoted,
)
from ruleengine.i18n.negotiation import best_language
from ruleengine.i18n.system_errors import reason_of

__all__ = [
    "Message",
    "Problem",
    "all_of",
    "best_language",
    "current_language",
    "joined",
    "languages",
    "msg",
    "msg_in",
    "one_of",
    "plural",
    "problem",
    "quoted",
    "reason_of",
    "speaking",
]
