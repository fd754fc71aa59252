"""The keys of a way of paying, and of its sources, in words."""

from __future__ import annotations

from ruleengine.document.nodes import Node, text_of
from ruleengine.i18n import Message, msg_in
from ruleengine.sheet.texts import written


def payment_facts(keys: dict[str, Node]) -> list[Message]:
    facts = [fact for key, node in keys.items() if (fact := _fact(key, written(node)))]
    if text_of(keys.get("ask")) == "false":
        facts.append(msg_in("sheet", "always paid in the cheapest way"))
    return facts


def _fact(key: str, value: str) -> Message | None:
    return {
        "discount": msg_in("sheet", "{value} is taken off the cost", value=value),
        "wild": msg_in("sheet", "{value} can pay for anything", value=value),
        "any": msg_in("sheet", "anything can pay for {value}", value=value),
        "money": msg_in("sheet", "prices are paid from {value}", value=value),
        "fee": msg_in("sheet", "a fee of {value} is due too", value=value),
        "for": msg_in("sheet", "one for each {value}", value=value),
        "spend": msg_in("sheet", "goods are spent from {value}", value=value),
        "to": msg_in("sheet", "they go to {value}", value=value),
        "use": msg_in("sheet", "gives {value}, which is not used up", value=value),
        "one_of": msg_in("sheet", "gives one of {value}", value=value),
        "price": msg_in("sheet", "each costs {value}", value=value),
        "paid_to": msg_in("sheet", "the price is added to {value}", value=value),
    }.get(key)
