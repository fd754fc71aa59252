"""Moves a table's game over to the game file's rules, as they were last saved."""

from __future__ import annotations

from dataclasses import replace

from ruleengine.diagnostics import DefinitionError
from ruleengine.engine import Game
from ruleengine.i18n import speaking
from ruleengine.records import chance_of
from ruleengine.web.refusals import diagnostics
from ruleengine.web.tables.replaying import replayed
from ruleengine.web.tables.session import TableSession


async def reload(table: TableSession, *, adopt: bool = False) -> None:
    """Replays the game by the file's rules, if it follows them or is to `adopt` them.

    If they do not allow all of it, the whole game is kept, to be tried at the next reload.
    """
    async with table.lock:
        game_file, old = table.services.game_file, table.state.game
        table.build_faults, table.setup_fault = [], None
        if (adopt or table.settings.follows) and not game_file.is_stand_in:
            try:
                game = await game_file.game_for(
                    old.players, table.settings.options, old.program.format
                )
            except DefinitionError as fault:
                table.build_faults = diagnostics(fault, str(game_file.path))
            else:
                await _replay_by(table, game)
        table.changed()


async def _replay_by(table: TableSession, game: Game) -> None:
    settings = replace(table.settings, follows=True)
    resume = settings.resume
    if game is table.state.game and table.settings.follows:
        if resume and settings.parted and not table.parted:  # The server has been restarted.
            table.parted = (await replayed(await table.kept(resume), game, is_changed=True)).parted
        return
    record = await table.kept(resume) if resume else table.record()
    replay = await replayed(record, game, is_changed=True)
    if replay.states:
        states, parted = replay.states, replay.parted
        ends_early = states[-1].is_over and record["result"] is None
        is_cut = ends_early or len(states) <= len(record["answers"])
        is_lost = parted or not record["chance"].items() <= chance_of(states[-1]).items()
        with speaking("en"):  # It is stored, so it must not depend on the server's locale.
            reason = str(parted) if is_cut else None
        settings = replace(
            settings,
            resume=(resume or len(settings.kept) + 1) if is_lost else None,
            parted=reason,
        )
        await table.put_game(states, settings, "reload", keep=bool(is_lost and not resume))
        table.parted = parted
        if replay.fault:
            table.fail(None, replay.fault)
    elif replay.fault:
        table.setup_fault = table.reported(replay.fault)
