"""A table's seats, links and bookkeeping: all that is saved about it, apart from its moves."""

from __future__ import annotations

import secrets
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ruleengine.control_characters import is_control
from ruleengine.i18n import msg
from ruleengine.program.ir.values import seat_letter
from ruleengine.web.refusals import Refusal

Role = Literal["host", "screen", "watch", "seat"]


def new_token() -> str:
    return secrets.token_urlsafe(18)


def link(token: str) -> str:
    return f"/t/{token}"


def checked_name(name: str, longest: int = 40) -> str:
    """The name with its spaces tidied. Raises `Refusal` if it is too long or could mislead."""
    if len(name := " ".join(name.split())) > longest:
        raise Refusal("invalid", msg("A name has at most {most} characters.", most=longest))
    if any(map(is_control, name)):
        raise Refusal("invalid", msg("A name cannot hold control characters."))
    return name


def require_own_name(names: Sequence[str], seat: int) -> None:
    """Raises `Refusal` if the seat's name reads like another's. No name reads as the letter."""
    shown = [name or seat_letter(each) for each, name in enumerate(names)]
    read = list(map(_as_read, shown))
    if read.count(read[seat]) > 1:
        raise Refusal("invalid", msg("Another seat is already called {name}.", name=shown[seat]))


def _as_read(name: str) -> str:
    """Without differences of case, of width, of spacing, or of characters that are not drawn."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return "".join(char for char in plain if unicodedata.category(char) not in ("Cf", "Zs"))


@dataclass(frozen=True)
class TableSettings:
    """Never changed in place: new settings take effect once they are on disk.

    The fields' names are keys in the tables file, so they stay as they are.
    """

    title: str
    names: list[str]
    bots: list[str | None]
    """`None` is a person."""
    options: dict[str, object]
    """Only those that differ from the game file's defaults."""
    seat_tokens: list[str]
    host_token: str = field(default_factory=new_token)
    screen_token: str = field(default_factory=new_token)
    watch_token: str = field(default_factory=new_token)
    follows: bool = True
    """Whether it is played by the game file's rules, and not by a record's own."""
    edition: int = 0
    """Counts the times that the game has been replaced, which makes earlier questions stale."""
    why: str | None = None
    """What began this edition: `branch`, `reload`, `again` or `restore`."""
    begun_at: int | None = None
    """How many answers came before the first that a person gave."""
    kept: list[dict[str, Any]] = field(default_factory=list)
    """The `id`, `why`, `time`, `moves` and `name` of each game that was kept. The first release
    noted only the first three. One that is gone stays, as `removed`, so no id is used twice.
    """
    resume: int | None = None
    """A kept game that new rules cut short. Each reload tries it again, until a person plays on."""
    parted: str | None = None
    """Set while new rules cut the game short. Pages get the reason from `TableSession.parted`."""
    over: bool = False
    closed: bool = False
    away: list[int] = field(default_factory=list)
    """The seats whose people play by their own links, and so on no shared screen."""
    game_name: str = ""
    """What the host called the game on the table while it was kept."""

    @property
    def people_here(self) -> list[int]:
        """The seats that the host's page and the shared screen play."""
        return [seat for seat, bot in enumerate(self.bots) if not bot and seat not in self.away]

    @property
    def shown_names(self) -> list[str]:
        return [name or seat_letter(seat) for seat, name in enumerate(self.names)]

    def with_new_links(self) -> TableSettings:
        return replace(
            self,
            seat_tokens=[new_token() for _ in self.seat_tokens],
            host_token=new_token(),
            screen_token=new_token(),
            watch_token=new_token(),
        )

    def settled(self) -> TableSettings:
        """The same, with no game waiting to be tried again under the next rules."""
        return replace(self, resume=None, parted=None)

    def access_by_token(self) -> dict[str, tuple[Role, int | None]]:
        """The role and the seat that each token gives."""
        return {
            self.host_token: ("host", None),
            self.screen_token: ("screen", None),
            self.watch_token: ("watch", None),
            **{token: ("seat", seat) for seat, token in enumerate(self.seat_tokens)},
        }

    def links(self) -> dict[str, Any]:
        return {
            "host": link(self.host_token),
            "screen": link(self.screen_token),
            "watch": link(self.watch_token),
            "seats": list(map(link, self.seat_tokens)),
        }
