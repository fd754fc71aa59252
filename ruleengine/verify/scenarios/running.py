"""Runs a scenario's script: gives its answers and makes its checks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from ruleengine.diagnostics import DefinitionError, Diagnostic, Place, error, suggestion
from ruleengine.document.nodes import Node
from ruleengine.document.readers import entries, items, scalar
from ruleengine.engine import (
    Game,
    IllegalAction,
    Impossible,
    RuleFault,
    State,
    Wording,
    is_called,
    legal_keys,
    shortlist,
    spelt_out,
)
from ruleengine.engine.lowlevel import observations
from ruleengine.i18n import Message, Problem, joined, msg, msg_in, problem
from ruleengine.language import Probe
from ruleengine.program.ir.values import NONE, Type, seat_letter
from ruleengine.verify.coverage.collector import Coverage
from ruleengine.verify.scenarios import sets
from ruleengine.verify.scenarios.arranging import arrange, unused_cards
from ruleengine.verify.scenarios.reading import Line, Scenario


def run_all(
    scenarios: Iterable[Scenario], coverage: Coverage | None = None
) -> Iterator[tuple[Scenario, list[Diagnostic]]]:
    """Runs each scenario, and gives it with its faults. It passed if there are none."""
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
            message = problem(
                "unused-dice",
                "`dice` lists {listed}, but the script rolled {rolled}",
                listed=len(scenario.dice),
                rolled=rolls,
            )
            raise error(scenario.place, message)
    except Impossible as fault:
        message = problem("impossible-chance", "{reason}", reason=fault.args[0])
        faults = [Diagnostic(place, message, msg("check this scenario's `dice` and `cards`"))]
    except RuleFault as fault:
        faults = [
            Diagnostic(place, problem("rule-failed", "a rule failed here")),
            *fault.diagnostics,
        ]
    except DefinitionError as fault:
        faults = list(fault.diagnostics)
    return faults + (unused_cards(game.machine, runner.state.position, scenario) if runner else [])


def _texts(node: Node) -> list[str]:
    return [" ".join(scalar(item).text.split()) for item in items(node)]


def _listed(texts: Iterable[object]) -> str:
    return "[" + ", ".join(map(str, texts)) + "]"


def _mismatch(check: str, subject: str, **lists: str) -> Problem:
    """What to say when that check of a script finds another list than the one wanted."""
    return {
        "asked": problem(
            "wrong-seats-asked", "expected to be asked {wanted}, but found {found}", **lists
        ),
        "legal": problem(
            "wrong-answers",
            "expected for {seat} the answers {wanted}, but found {found}",
            seat=subject,
            **lists,
        ),
        "ending": problem(
            "wrong-ending", "expected the ending {wanted}, but found {found}", **lists
        ),
        "winners": problem(
            "wrong-winners", "expected the winners {wanted}, but found {found}", **lists
        ),
        "scores": problem(
            "wrong-scores", "expected the scores {wanted}, but found {found}", **lists
        ),
        "metrics": problem(
            "wrong-metric",
            "expected for `{metric}` {wanted}, but found {found}",
            metric=subject,
            **lists,
        ),
    }[check]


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
        """Gives each answer that is the only one, up to `wanted`: a script may leave these out."""
        sets.end_sets(self.state, wanted)
        while len(waiting := self.state.to_act) == 1:
            only, *others = shortlist(self.state, waiting[0])
            if others or (wanted and wanted[0] == waiting[0] and is_called(only, wanted[1])):
                return
            if wanted and sets.give_whole(self.state.clone(), *wanted):
                return
            self.state.apply(waiting[0], only)

    def _seat(self, letter: str, place: Place) -> int:
        letters = [seat_letter(seat) for seat in range(self.game.players)]
        if letter not in letters:
            message = problem("unknown-seat", "there is no player {seat}", seat=letter)
            raise error(place, message, msg("they are {seats}", seats=joined(letters)))
        return letters.index(letter)

    def _now(self) -> Message:
        """A hint that says what the game is waiting for."""
        state = self.state
        if state.is_over:
            return msg("the game is over, with `{ending}`", ending=state.ending)
        if not state.to_act:
            return msg("the steps have finished")
        questions = (
            msg(
                "{seat} is asked `{question}`: {answers}",
                seat=seat_letter(seat),
                question=legal[0].question,
                answers=_listed(legal_keys(state, seat)),
            )
            for seat in state.to_act
            if (legal := state.legal_actions(seat))
        )
        return joined(questions, msg_in("list", "; "))

    def _with_first_ids(self, answer: str) -> str:
        """A script may name an edge or a corner from any place that has it."""

        def first_id(word: re.Match[str]) -> str:
            for table in self.game.program.tables:
                if table.board and word[0] in table.board.other_ids:
                    return table.ids[table.board.other_ids[word[0]]]
            return word[0]

        return re.sub(r"\w+", first_id, answer)

    def _answer(self, line: Line) -> None:
        seat = self._seat(line.word, line.place)
        for node, written in zip(items(line.node), _texts(line.node), strict=True):
            answer = self._with_first_ids(written)
            self._take_forced_answers((seat, answer))
            try:
                self.state.apply(seat, answer)
            except IllegalAction:
                if sets.give_whole(self.state, seat, answer):
                    continue
                message = problem(
                    "illegal-answer",
                    "{seat} cannot answer `{answer}`",
                    seat=line.word,
                    answer=written,
                )
                raise error(node.place, message, self._now()) from None

    def _run(self, line: Line) -> None:
        assert line.routine is not None
        if self.state.to_act or self.state.is_over:
            message = problem("run-too-early", "`run` must come after the steps of `start`")
            raise error(line.place, message, self._now())
        with self.game.locating(self.state.position, self.state.seed):
            self.machine.enter(self.state.position, line.routine)

    def _value(self, probe: Probe) -> object:
        with self.game.locating(self.state.position, self.state.seed):
            return self.machine.read(self.state.position, probe.routine)

    def _shown(self, probe: Probe) -> Message:
        assert probe.type is not None
        position, value = self.state.position, self._value(probe)
        assert isinstance(value, int | tuple)
        type_ = probe.type
        if type_.base == "zone" and isinstance(value, int) and value != NONE:
            type_, value = Type("piece", type_.table), position.zones[value]
        key = Wording(self.game.program).key(type_, observations.describe(position, type_, value))
        return msg("`{expression}` is {value}", expression=probe.text, value=key)

    def _expect(self, line: Line) -> None:
        for node in items(line.node):
            test, sides = line.probes[scalar(node).text]
            if not self._value(test):
                message = problem("expectation-failed", "expected `{test}`", test=test.text)
                hint = joined(map(self._shown, sides), msg_in("list", ", and ")) if sides else None
                raise error(node.place, message, hint)

    def _same(self, line: Line, wanted: list[str], found: list[str], subject: str = "") -> None:
        if wanted != found:
            message = _mismatch(line.word, subject, wanted=_listed(wanted), found=_listed(found))
            raise error(line.place, message, self._now())

    def _asked(self, line: Line) -> None:
        wanted = sorted(_texts(line.node))
        if wanted != [seat_letter(seat) for seat in self.state.to_act]:
            self._take_forced_answers()
        self._same(line, wanted, [seat_letter(seat) for seat in self.state.to_act])

    def _legal(self, line: Line) -> None:
        for letter, listed in entries(line.node):
            seat, wanted = (
                self._seat(letter.text, letter.place),
                sorted(map(self._with_first_ids, _texts(listed))),
            )
            if spelt_out(wanted) != spelt_out(legal_keys(self.state, seat)):
                self._take_forced_answers()
            found = sorted(legal_keys(self.state, seat))
            if spelt_out(wanted) != spelt_out(found):
                self._same(line, wanted, found, letter.text)

    def _ending(self, line: Line) -> None:
        self._same(line, _texts(line.node), [self.state.ending or "none"])

    def _result(self, line: Line, found: list[int] | None) -> list[int]:
        if found is None:
            raise error(line.place, problem("game-not-over", "the game is not over"), self._now())
        return found

    def _winners(self, line: Line) -> None:
        found = [seat_letter(seat) for seat in self._result(line, self.state.winners)]
        self._same(line, sorted(_texts(line.node)), found)

    def _scores(self, line: Line) -> None:
        found = [str(score) for score in self._result(line, self.state.scores)]
        self._same(line, _texts(line.node), found)

    def _metrics(self, line: Line) -> None:
        self._result(line, self.state.scores)
        found = self.state.metrics or {}
        for name, value in entries(line.node):
            if name.text not in found:
                hint = suggestion(name.text, found)
                message = problem("unknown-metric", "there is no metric `{name}`", name=name.text)
                raise error(name.place, message, hint)
            self._same(line, _texts(value), [str(found[name.text])], name.text)

    def _told(self, line: Line, wanted: bool = True) -> None:
        for letter, listed in entries(line.node):
            story = self.state.story(self._seat(letter.text, letter.place))
            for node, words in zip(items(listed), _texts(listed), strict=True):
                found = next((sentence for sentence in story if words in sentence), None)
                if wanted and found is None:
                    message = problem(
                        "not-told", "{seat} was not told `{words}`", seat=letter.text, words=words
                    )
                    lately = msg("lately: {story}", story=" ".join(story[-4:]))
                    raise error(
                        node.place, message, lately if story else msg("nothing has been said")
                    )
                if not wanted and found is not None:
                    message = problem(
                        "was-told", "{seat} was told `{words}`", seat=letter.text, words=words
                    )
                    raise error(node.place, message, msg("{sentence}", sentence=found))

    def _not_told(self, line: Line) -> None:
        self._told(line, False)

    def _knows(self, line: Line, wanted: bool = True) -> None:
        for letter, listed in entries(line.node):
            seat = self._seat(letter.text, letter.place)
            for node in items(listed):
                probe, fact = line.probes[scalar(node).text]
                known = fact and self._known_fact(seat, probe, *fact)
                known = known or self._known(seat, probe, node.place)
                names = {"seat": letter.text, "secret": scalar(node).text}
                if wanted and not all(known):
                    raise error(
                        node.place, problem("not-known", "{seat} does not know `{secret}`", **names)
                    )
                if not wanted and any(known):
                    raise error(node.place, problem("is-known", "{seat} knows `{secret}`", **names))

    def _does_not_know(self, line: Line) -> None:
        self._knows(line, False)

    def _known_fact(self, seat: int, fact: Probe, about: Probe, by_face: Probe) -> list[bool]:
        """For each piece, whether the seat knows the value. A test must also be true."""
        pieces, values = self._value(about), self._value(by_face)
        assert isinstance(pieces, tuple) and isinstance(values, tuple) and fact.type is not None
        position = self.state.position.thread(seat)
        assert position.knowledge is not None
        found = [
            {values[face] for face in position.knowledge.could_be(seat, piece, position.faces)}
            for piece in pieces
        ]
        return [each == {True} if fact.type.base == "bool" else len(each) == 1 for each in found]

    def _known(self, seat: int, probe: Probe, place: Place) -> list[bool]:
        values = self.state.view(seat)["values"]
        if (variable := values.get(probe.text)) is not None:
            return [not variable["hidden"]]
        if probe.type is not None and probe.type.is_amount:
            start = f"{probe.text[:-1]}, " if probe.text.endswith("]") else f"{probe.text}["
            if words := [each for key, each in values.items() if key.startswith(start)]:
                return [not each["hidden"] for each in words]
        value, position = self._value(probe), self.state.position
        if probe.type is None or probe.type.base not in ("piece", "zone"):
            message = problem(
                "not-knowable", "`{name}` is not a piece, a zone or a variable", name=probe.text
            )
            raise error(place, message)
        if probe.type.base == "zone" and isinstance(value, int) and value != NONE:
            value = position.zones[value]
        pieces = value if isinstance(value, tuple) else (value,)
        if not pieces or NONE in pieces:
            message = problem(
                "nothing-to-know", "there is nothing in `{name}` to know", name=probe.text
            )
            raise error(place, message)
        knowledge = position.thread(seat).knowledge
        assert knowledge is not None
        return [not knowledge.pools[seat][piece] for piece in pieces]
