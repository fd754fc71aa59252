"""Moves a table's game over to the game file's rules, as they were last saved.

Rules that leave the past alone apply at once. Any others become the table's `offer`, and the host
chooses between `carry_on` and `replay_from_start`.
"""

from __future__ import annotations

from dataclasses import replace

from ruleengine.diagnostics import DefinitionError, Diagnostic
from ruleengine.engine import Game
from ruleengine.i18n import msg, speaking
from ruleengine.program.ir.model import FORMAT
from ruleengine.records import Record, chance_of, under_one_set_of_rules
from ruleengine.web.refusals import Refusal, diagnostics
from ruleengine.web.tables.offer import Offer, leaves_the_past_alone
from ruleengine.web.tables.replaying import Replay, replayed
from ruleengine.web.tables.session import TableSession


async def reload(table: TableSession, *, adopt: bool = False) -> None:
    """Tries the file's rules, if the table follows them or is to `adopt` them."""
    async with table.lock:
        game_file = table.services.game_file
        table.build_faults, table.setup_fault, table.offer = [], None, None
        if (adopt or table.settings.follows) and not game_file.is_stand_in:
            try:
                await _try(table, await _files_game(table, table.state.game.program.format))
            except DefinitionError as fault:
                table.build_faults = diagnostics(fault, str(game_file.path))
        table.changed()


async def after_going_back(table: TableSession, game: Game) -> None:
    """`game` was on the table. An earlier position may have older rules, or suit waiting ones."""
    if table.offer or table.state.game is not game:
        await reload(table)


async def carry_on(table: TableSession, offer: str) -> None:
    """Goes on from the present position under the waiting rules."""
    async with table.lock:
        after = _waiting(table, offer).carried(table.state)
        if isinstance(after, Diagnostic):
            message = msg("The game cannot go on from here: {reason}.", reason=after.message)
            raise Refusal("invalid", message)
        settings = replace(table.settings.settled(), follows=True)
        states = table.states.first(len(table.states) - 1)
        states.append(after)
        await table.put_game(states, settings, "carry", keep=False, is_mended=True)


async def replay_from_start(table: TableSession, offer: str) -> None:
    """Gives the same answers again under the waiting rules, and keeps the present game."""
    async with table.lock:
        game, record = _waiting(table, offer).game, under_one_set_of_rules(table.record())
        game = await table.services.game_file.in_thread(game.in_format, record["format"])
        await _put(table, record, await replayed(record, game, is_changed=True), keep=True)
        table.changed()


def _waiting(table: TableSession, offer: str) -> Offer:
    if table.offer is None or table.offer.id != offer:
        raise Refusal(
            "invalid", msg("The table has just changed. Look at it before you ask again.")
        )
    return table.offer


async def _files_game(table: TableSession, format: int) -> Game:
    players, options = table.state.game.players, table.settings.options
    return await table.services.game_file.game_for(players, options, format)


async def _try(table: TableSession, game: Game) -> None:
    resume = table.settings.resume
    if game is table.state.game and table.settings.follows:
        if resume and table.settings.parted and not table.parted:  # The server has been restarted.
            record = await _to_resume(table, resume, game)
            table.parted = (await replayed(record, game, is_changed=True)).parted
        return
    if resume or len(table.states) == 1:
        # The host has already chosen to replay this game, or nobody has answered yet.
        record = await _to_resume(table, resume, game) if resume else table.record()
        record = record if resume else under_one_set_of_rules(record)
        await _put(table, record, await replayed(record, game, is_changed=True))
        return
    # After a change of rules, these may fit the whole game, or else the part since the change.
    whole = table.record()
    records = [under_one_set_of_rules(whole), whole] if table.state.earlier else [whole]
    replays = []
    for record in records:
        replays.append(replay := await replayed(record, game, is_changed=True))
        if not replay.states and record is records[0]:
            await _put(table, record, replay)
            return
        if await leaves_the_past_alone(table.states, replay):
            await _put(table, record, replay)
            return
    is_cut = len(replays[0].states) < len(table.states)
    table.offer = Offer(await _files_game(table, FORMAT), is_cut=is_cut)


async def _to_resume(table: TableSession, kept: int, game: Game) -> Record:
    """Its own latest rules bring it back as it was, with any changes of rules in it."""
    record = await table.kept(kept)
    return record if record["rules"] == game.rules else under_one_set_of_rules(record)


async def _put(table: TableSession, record: Record, replay: Replay, *, keep: bool = False) -> None:
    """If the replay lacks part of the record, the whole game is kept for the next reload."""
    if not replay.states:
        table.setup_fault = table.reported(replay.fault) if replay.fault else None
        return
    settings, states, parted = table.settings, replay.states, replay.parted
    resume = settings.resume
    ends_early = states[-1].is_over and record["result"] is None
    is_cut = ends_early or len(states) <= len(record["answers"])
    is_lost = parted or not record["chance"].items() <= chance_of(states[-1]).items()
    with speaking("en"):  # It is stored, so it must not depend on the server's locale.
        reason = str(parted) if is_cut else None
    settings = replace(
        settings,
        follows=True,
        resume=(resume or len(settings.kept) + 1) if is_lost else None,
        parted=reason,
    )
    keep = bool(keep or is_lost) and not resume
    await table.put_game(states, settings, "reload", keep=keep, is_mended=True, origin=record)
    table.parted = parted
    if replay.fault:
        table.fail(None, replay.fault)
