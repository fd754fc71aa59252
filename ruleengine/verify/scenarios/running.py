"""Runs a scenario's script: gives its answers and makes its checks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ruleengine.diagnostics import DefinitionError, Diagnostic, Place, error, suggest
from ruleengine.document.nodes import Node
from ruleengine.engine import Game, IllegalAction, Impossible, RuleFault, State, Wording
from ruleengine.engine.lowlevel import describe
from ruleengine.language.catalog import entries, items, scalar
from ruleengine.language.extras import Probe
from ruleengine.program.ir.values import NONE, Type, seat_letter
from ruleengine.verify.coverage.collector import Coverage
from ruleengine.verify.scenarios.arranging import arrange, unused_cards
from ruleengine.verify.scenarios.reading import Line, Scenario


def run_all(
    scenarios: Iterable[Scenario], coverage: Coverage | None = None
) -> Iterator[tuple[Scenario, list[Diagnostic]]]:
    games: dict[int, Game] = {}
    for scenario in scenarios:
        if id(scenario.program) not in games:
            watcher = coverage.watcher(scenario.program) if coverage else None
            games[id(scenario.program)] = Game(scenario.program, watcher=watcher)
        yield scenario, run(scenario, games[id(scenario.program)])


def run(scenario: Scenario, game: Game) -> list[Diagnostic]:
    """Why the scenario fails, or nothing if it passes."""
    place, runner, faults = scenario.place, None, []
    try:
        runner = _Runner(game, scenario)
        for line in scenario.script:
            place = line.place
            runner.follow(line)
        if (rolls := runner.state.position.rolls) < len(scenario.dice):
            message = f"`dice` lists {len(scenario.dice)}, but the script rolled {rolls}"
            raise error(scenario.place, message)
    except Impossible as fault:
        faults = [Diagnostic(place, str(fault), "check this scenario's `dice` and `cards`")]
    except RuleFault as fault:
        faults = [Diagnostic(place, "a rule failed here"), *fault.diagnostics]
    except DefinitionError as fault:
        faults = list(fault.diagnostics)
    return faults + (unused_cards(game.machine, runner.state.position, scenario) if runner else [])


def _texts(node: Node) -> list[str]:
    return [" ".join(scalar(item).text.split()) for item in items(node)]


def _listed(texts: Iterable[object]) -> str:
    return "[" + ", ".join(map(str, texts)) + "]"


class _Runner:
    def __init__(self, game: Game, scenario: Scenario) -> None:
        self.game, self.machine = game, game.machine
        with game.locating(None, scenario.seed):
            position = self.machine.new_position(scenario.seed, tracked=True)
        with game.locating(position, scenario.seed):
            arrange(self.machine, position, scenario)
            self.machine.enter(
                position, game.program.main if scenario.start is None else scenario.start
            )
        self.state = State(game, position, scenario.seed)

    def follow(self, line: Line) -> None:
        if len(line.word) == 1:
            self._answer(line)
            return
        if line.word not in ("asked", "legal"):
            self._take_forced_answers()
        getattr(self, f"_{line.word}")(line)

    def _take_forced_answers(self, wanted: tuple[int, str] | None = None) -> None:
        """A script may leave out a question that has one answer."""
        while len(waiting := self.state.to_act) == 1:
            only, *others = self.state.legal_actions(waiting[0])
            if others or wanted in ((waiting[0], only.key), (waiting[0], only.label)):
                return
            self.state.apply(waiting[0], only)

    def _seat(self, letter: str, place: Place) -> int:
        letters = [seat_letter(seat) for seat in range(self.game.players)]
        if letter not in letters:
            raise error(place, f"there is no player {letter}", f"they are {', '.join(letters)}")
        return letters.index(letter)

    def _now(self) -> str:
        state = self.state
        if not state.to_act:
            return (
                f"the game is over, with `{state.ending}`"
                if state.is_over
                else "the steps have finished"
            )
        return "; ".join(
            f"{seat_letter(seat)} is asked `{legal[0].question}`: {_listed(a.key for a in legal)}"
            for seat in state.to_act
            if (legal := state.legal_actions(seat))
        )

    def _answer(self, line: Line) -> None:
        seat = self._seat(line.word, line.place)
        for node, answer in zip(items(line.node), _texts(line.node), strict=True):
            self._take_forced_answers((seat, answer))
            try:
                self.state.apply(seat, answer)
            except IllegalAction:
                raise error(
                    node.place, f"{line.word} cannot answer `{answer}`", self._now()
                ) from None

    def _run(self, line: Line) -> None:
        assert line.routine is not None
        if self.state.to_act or self.state.is_over:
            raise error(line.place, "`run` must come after the steps of `start`", self._now())
        with self.game.locating(self.state.position, self.state.seed):
            self.machine.enter(self.state.position, line.routine)

    def _value(self, probe: Probe) -> object:
        with self.game.locating(self.state.position, self.state.seed):
            return self.machine.read(self.state.position, probe.routine)

    def _shown(self, probe: Probe) -> str:
        assert probe.type is not None
        position, value = self.state.position, self._value(probe)
        assert isinstance(value, int | tuple)
        type_ = probe.type
        if type_.base == "zone" and isinstance(value, int) and value != NONE:
            type_, value = Type("piece", type_.table), position.zones[value]
        key = Wording(self.game.program).key(type_, describe(position, type_, value))
        return f"`{probe.text}` is {key}"

    def _expect(self, line: Line) -> None:
        for node in items(line.node):
            test, sides = line.probes[scalar(node).text]
            if not self._value(test):
                raise error(
                    node.place, f"expected `{test.text}`", ", and ".join(map(self._shown, sides))
                )

    def _same(self, line: Line, what: str, wanted: list[str], found: list[str]) -> None:
        if wanted != found:
            message = f"expected {what} {_listed(wanted)}, but found {_listed(found)}"
            raise error(line.place, message, self._now())

    def _asked(self, line: Line) -> None:
        wanted = sorted(_texts(line.node))
        if wanted != [seat_letter(seat) for seat in self.state.to_act]:
            self._take_forced_answers()
        self._same(line, "to be asked", wanted, [seat_letter(seat) for seat in self.state.to_act])

    def _legal(self, line: Line) -> None:
        for letter, listed in entries(line.node):
            seat, wanted = self._seat(letter.text, letter.place), sorted(_texts(listed))
            if wanted != sorted(action.key for action in self.state.legal_actions(seat)):
                self._take_forced_answers()
            found = sorted(action.key for action in self.state.legal_actions(seat))
            self._same(line, f"for {letter.text} the answers", wanted, found)

    def _ending(self, line: Line) -> None:
        self._same(line, "the ending", _texts(line.node), [self.state.ending or "none"])

    def _result(self, line: Line, found: list[int] | None) -> list[int]:
        if found is None:
            raise error(line.place, "the game is not over", self._now())
        return found

    def _winners(self, line: Line) -> None:
        found = [seat_letter(seat) for seat in self._result(line, self.state.winners)]
        self._same(line, "the winners", sorted(_texts(line.node)), found)

    def _scores(self, line: Line) -> None:
        found = [str(score) for score in self._result(line, self.state.scores)]
        self._same(line, "the scores", _texts(line.node), found)

    def _metrics(self, line: Line) -> None:
        self._result(line, self.state.scores)
        found = self.state.metrics or {}
        for name, value in entries(line.node):
            if name.text not in found:
                hint = suggest(name.text, found)
                raise error(name.place, f"there is no metric `{name.text}`", hint)
            self._same(line, f"for `{name.text}`", _texts(value), [str(found[name.text])])

    def _told(self, line: Line, wanted: bool = True) -> None:
        for letter, listed in entries(line.node):
            story = self.state.story(self._seat(letter.text, letter.place))
            for node, words in zip(items(listed), _texts(listed), strict=True):
                found = next((sentence for sentence in story if words in sentence), None)
                if wanted and found is None:
                    hint = "lately: " + " ".join(story[-4:]) if story else "nothing has been said"
                    raise error(node.place, f"{letter.text} was not told `{words}`", hint)
                if not wanted and found is not None:
                    raise error(node.place, f"{letter.text} was told `{words}`", found)

    def _not_told(self, line: Line) -> None:
        self._told(line, False)

    def _knows(self, line: Line, wanted: bool = True) -> None:
        for letter, listed in entries(line.node):
            seat = self._seat(letter.text, letter.place)
            for node in items(listed):
                known = self._known(seat, line.probes[scalar(node).text][0], node.place)
                if any(is_known != wanted for is_known in known):
                    verb = "does not know" if wanted else "knows"
                    raise error(node.place, f"{letter.text} {verb} `{scalar(node).text}`")

    def _does_not_know(self, line: Line) -> None:
        self._knows(line, False)

    def _known(self, seat: int, probe: Probe, place: Place) -> list[bool]:
        if (variable := self.state.view(seat)["values"].get(probe.text)) is not None:
            return [not variable["hidden"]]
        value, position = self._value(probe), self.state.position
        if probe.type is None or probe.type.base not in ("piece", "zone"):
            raise error(place, f"`{probe.text}` is not a piece, a zone or a variable")
        if probe.type.base == "zone" and isinstance(value, int) and value != NONE:
            value = position.zones[value]
        pieces = value if isinstance(value, tuple) else (value,)
        if not pieces or NONE in pieces:
            raise error(place, f"there is nothing in `{probe.text}` to know")
        knowledge = position.thread(seat).knowledge
        assert knowledge is not None
        return [not knowledge.pools[seat][piece] for piece in pieces]
