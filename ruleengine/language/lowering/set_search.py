"""The routines that find which picks can still end in a legal set.

They keep nothing between picks. For each item that could be picked next they look for one legal
set that holds it, and that set then vouches for its other items too.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from ruleengine.diagnostics import Place
from ruleengine.language.lowering import nested, set_pruning
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.relocation import free_slots, relocated
from ruleengine.language.lowering.set_items import Items, key_type, likeness, likeness_in_lists
from ruleengine.language.symbols.entries import Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.shorthands import contains, is_filled
from ruleengine.program.ir.values import BOOL, NONE, NUMBER, Type
from ruleengine.program.limits import SET_SEARCH_DISCOUNT


class _Routine:
    """One generated routine. Its last parameters are the caller's locals that the test reads."""

    def __init__(self, search: SetSearch, returns: Type, *parameters: Type) -> None:
        caller, self._search, self.place = search.caller, search, search.place
        self.body = caller.context.body(caller.name, self.place, "set_search")
        self.body.returns, self.number = returns, caller.program.add_routine(None)
        self.parameters = [self._parameter(type_) for type_ in parameters]
        self._captured = {slot: self._parameter(caller.locals[slot]) for slot in search.captured}
        self.items = Items(self.body, search.chosen.type, search.likeness, self.place)

    def _parameter(self, type_: Type) -> ex.Local:
        self.body.parameter(None, type_)
        return self.body.read(len(self.body.locals) - 1)

    def call(self, *arguments: ex.Expr, inside: _Routine | None = None) -> ex.Call:
        """A call from another of these routines, or else from the one that asks."""
        reads = (
            inside._captured.values() if inside else map(self._search.caller.read, self._captured)
        )
        assert self.body.returns is not None
        return ex.Call(self.number, (*arguments, *reads), self.place, self.body.returns)

    def passes(self, test: ex.Expr, chosen: ex.Expr | None, size: ex.Expr | None = None) -> ex.Expr:
        """One of the caller's tests, for that set and that final size."""
        search, body = self._search, self.body
        given = {search.chosen: chosen, search.size: size}
        own = {local.slot: body.slot(local.type) for local in given}
        slots = own | {slot: local.slot for slot, local in self._captured.items()}
        found = relocated(test, search.caller.locals, body, slots)
        for local, value in given.items():
            if value is not None and local.slot in free_slots(test):
                found = ex.Let(own[local.slot], value, found)
        return found

    def keep(self, value: ex.Expr, type_: Type | None = None) -> ex.Local:
        return self.body.store(Typed(value, type_ or value.type), self.place)

    def assign(self, local: ex.Local, value: ex.Expr) -> None:
        self.body.emit(ins.SetLocal(self.body.origin(self.place), local.slot, value))

    def give(self, value: ex.Expr, when: ex.Expr | None = None) -> None:
        step = ins.Return(self.body.origin(self.place), value)
        if when is None:
            self.body.emit(step)
            return
        with self.body.when(when, self.place):
            self.body.emit(step)

    @contextmanager
    def each(self, items: ex.Expr, type_: Type) -> Iterator[ex.Local]:
        item = self.body.local(type_)
        with self.body.each(Typed(items, type_.listed), item.slot, self.place):
            yield item

    def finish(self) -> _Routine:
        self.body.program.routines[self.number] = self.body.finish()
        return self


class SetSearch(ABC):
    """Gives expressions for the routine that asks. There, `test` reads the set in `chosen`."""

    def __init__(
        self, caller: Body, source: Typed, chosen: ex.Local, test: ex.Expr, place: Place
    ) -> None:
        self.caller, self.source, self.chosen = caller, source, chosen
        self.test, self.place = test, place
        self.size = caller.local(NUMBER)
        self.captured = sorted(free_slots(test) - {chosen.slot})
        self.likeness = likeness(caller, chosen.type, test)

    @abstractmethod
    def candidates(self) -> ex.Expr:
        """Everything that might ever be picked."""

    @abstractmethod
    def next_picks(self, picked: ex.Expr, wants_all: bool = True) -> ex.Expr:
        """What may follow these picks. Unless `wants_all`, it is enough to find some of that."""

    @abstractmethod
    def is_legal(self, picked: ex.Expr) -> ex.Expr:
        """Whether these picks are a whole set."""

    @abstractmethod
    def whole(self, picked: ex.Expr) -> ex.Expr:
        """The set that they are. It does not depend on the order of the picks."""

    @property
    def may_be_empty(self) -> bool:
        return True


class SubsetSearch(SetSearch):
    """Among all subsets of a list: depth first, one size at a time."""

    def __init__(
        self,
        caller: Body,
        source: Typed,
        chosen: ex.Local,
        test: ex.Expr,
        place: Place,
        sizes: tuple[ex.Expr, ex.Expr],
    ) -> None:
        super().__init__(caller, source, chosen, test, place)
        self._fewest, self._most = sizes
        self._bounds = set_pruning.bounds(caller, test, chosen, self.size, source.expr)
        self._ordering, self._picks = self._write_ordering(), self._write_picks()

    def candidates(self) -> ex.Expr:
        return self.source.expr

    def next_picks(self, picked: ex.Expr, wants_all: bool = True) -> ex.Expr:
        sizes = self._fewest, self._most
        call = self._picks.call(self.source.expr, picked, *sizes, ex.Const(wants_all, BOOL))
        # The other kind is made many times over, by the search for an earlier field.
        return replace(call, discount=SET_SEARCH_DISCOUNT) if wants_all else call

    def is_legal(self, picked: ex.Expr) -> ex.Expr:
        count, caller = ex.Length(picked), self.caller
        fits = ex.Logic(
            "and", ex.Compare(">=", count, self._fewest), ex.Compare("<=", count, self._most)
        )
        if self.test == ex.TRUE:
            return fits
        whole = caller.slot(self.chosen.type)
        test = relocated(self.test, caller.locals, caller, {self.chosen.slot: whole})
        return ex.Logic("and", fits, ex.Let(whole, self.whole(picked), test))

    def whole(self, picked: ex.Expr) -> ex.Expr:
        return self._ordering.call(self.source.expr, picked)

    @property
    def may_be_empty(self) -> bool:
        return not isinstance(self._fewest, ex.Const) or self._fewest.value == 0

    def _write_ordering(self) -> _Routine:
        listed = self.chosen.type
        routine = _Routine(self, listed, listed, listed)
        source, picked = routine.parameters
        routine.give(routine.items.in_order(picked, routine.keep(routine.items.keys(source))))
        return routine.finish()

    def _write_picks(self) -> _Routine:
        listed, place = self.chosen.type, self.place
        routine = _Routine(self, listed, listed, listed, NUMBER, NUMBER, BOOL)
        source, picked, fewest, most, wants_all = routine.parameters
        items = routine.items
        rest = routine.keep(items.without_each(source, picked), listed)
        one_more = ex.Arithmetic("+", ex.Length(picked), ex.ONE, place)
        low = ex.Arithmetic("max", fewest, one_more, place)
        sizes = ex.Range(low, ex.Arithmetic("min", most, ex.Length(source), place), place)
        if self.test == ex.TRUE:
            routine.give(ex.Either(is_filled(sizes), rest, items.empty))
            return routine.finish()
        completion = self._write_completion()
        order, found = routine.keep(items.keys(source)), routine.keep(items.no_keys)
        pool, waiting = routine.keep(rest), routine.keep(rest)
        with routine.each(self._quickest_first(routine, sizes, picked, source), NUMBER) as size:
            routine.assign(pool, self._viable(routine, picked, rest, size))
            with routine.each(ex.Either(is_filled(pool), waiting, items.empty), listed.item) as new:
                is_new = ex.Not(contains(found, items.key(new)))
                with routine.body.when(ex.Logic("and", is_new, contains(pool, new)), place):
                    start = items.added(picked, new), items.without(pool, new)
                    legal = routine.keep(completion.call(order, *start, size, inside=routine))
                    routine.give(legal, ex.Logic("and", ex.Not(wants_all), is_filled(legal)))
                    added = items.after(legal, ex.Length(picked))
                    routine.assign(found, items.with_keys_of(found, added))
                    with routine.body.when(ex.Not(is_filled(legal)), place):
                        routine.assign(pool, items.unlike(pool, new))
            routine.assign(
                waiting, items.kept(waiting, lambda x: ex.Not(contains(found, items.key(x))))
            )
            routine.give(rest, ex.Not(is_filled(waiting)))
        routine.give(items.kept(rest, lambda each: contains(found, items.key(each))))
        return routine.finish()

    def _quickest_first(
        self, routine: _Routine, sizes: ex.Expr, picked: ex.Expr, source: ex.Expr
    ) -> ex.Expr:
        """Large sets first if they pass more easily, and else the sizes with the fewest sets."""
        size, place, bounds = routine.body.local(NUMBER), self.place, self._bounds
        key = ex.Arithmetic("-", ex.Length(source), size, place)
        if bounds.of_whole is None or bounds.of_part is not None:
            needed = ex.Arithmetic("-", size, ex.Length(picked), place)
            key = ex.Arithmetic("min", ex.Arithmetic("-", needed, ex.ONE, place), key, place)
        fits = bounds.of_size and routine.passes(bounds.of_size, None, size)
        return ex.Fold("sort", sizes, size.slot, fits, key, place)

    def _viable(self, routine: _Routine, start: ex.Expr, rest: ex.Expr, size: ex.Expr) -> ex.Expr:
        """Those of the rest that could each join the start."""
        test, items = self._bounds.of_part, routine.items
        if test is None:
            return rest
        return items.kept(rest, lambda each: routine.passes(test, items.added(start, each), size))

    def _write_completion(self) -> _Routine:
        """Gives `start` and then enough of the `rest` to pass the test, or else an empty list."""
        listed, place = self.chosen.type, self.place
        keys = key_type(listed, self.likeness).listed
        routine = _Routine(self, listed, keys, listed, listed, NUMBER)
        order, start, given, size = routine.parameters
        items = routine.items

        def passes(chosen: ex.Expr) -> ex.Expr:
            return routine.passes(self.test, items.in_order(chosen, order))

        needed = routine.keep(ex.Arithmetic("-", size, ex.Length(start), place))
        with routine.body.when(ex.Compare("==", needed, ex.Const(0)), place):
            routine.give(ex.Either(passes(start), start, items.empty))
        with routine.body.when(ex.Compare("==", needed, ex.ONE), place):
            last = routine.keep(items.first(given, lambda each: passes(items.added(start, each))))
            routine.give(items.empty, ex.Compare("==", last, ex.Const(NONE, last.type)))
            routine.give(items.added(start, ex.Local(last.slot, listed.item)))
        rest = routine.keep(self._viable(routine, start, given, size), listed)
        again = routine.body.label()
        routine.body.mark(again)
        routine.give(items.empty, ex.Compare("<", ex.Length(rest), needed))
        if (test := self._bounds.of_whole) is not None:
            is_in_reach = routine.passes(test, ex.Concat(start, rest, place), size)
            routine.give(items.empty, ex.Not(is_in_reach))
        new = routine.keep(ex.Item(rest, ex.ONE), listed.item)
        routine.assign(rest, items.without(rest, new))
        legal = routine.keep(
            routine.call(order, items.added(start, new), rest, size, inside=routine)
        )
        if items.may_repeat:
            routine.assign(rest, items.unlike(rest, new))
        routine.body.emit(ins.JumpUnless(routine.body.origin(place), is_filled(legal), again))
        routine.give(legal)
        return routine.finish()


class ListSearch(SetSearch):
    """Among the inner lists of a list of lists."""

    def __init__(
        self, caller: Body, source: Typed, chosen: ex.Local, test: ex.Expr, place: Place
    ) -> None:
        super().__init__(caller, source, chosen, test, place)
        self.likeness = likeness_in_lists(caller, chosen.type)
        self._picks = self._write_picks()
        self._test = self._write_match(BOOL, lambda _: ex.TRUE, ex.FALSE)
        self._match = self._write_match(chosen.type, lambda found: found, ex.Const((), chosen.type))

    def candidates(self) -> ex.Expr:
        return nested.flattened(self.caller, self.source, self.place).expr

    def next_picks(self, picked: ex.Expr, wants_all: bool = True) -> ex.Expr:
        return self._picks.call(self.source.expr, picked)

    def is_legal(self, picked: ex.Expr) -> ex.Expr:
        return self._test.call(self.source.expr, picked)

    def whole(self, picked: ex.Expr) -> ex.Expr:
        return self._match.call(self.source.expr, picked)

    @contextmanager
    def _each_holding(self, routine: _Routine, op: str) -> Iterator[ex.Local]:
        """Each legal list that holds the picks, and whose length compares so with theirs."""
        lists, picked = routine.parameters
        parts = nested.stored(routine.body, typed(lists), self.place)
        with routine.each(parts.numbers, NUMBER) as number:
            each = routine.keep(parts.part(number).expr, self.chosen.type)
            fits = ex.Compare(op, ex.Length(each), ex.Length(picked))
            holds = ex.Logic("and", fits, routine.items.includes(each, picked))
            with routine.body.when(
                ex.Logic("and", holds, routine.passes(self.test, each)), self.place
            ):
                yield each

    def _write_picks(self) -> _Routine:
        listed = self.chosen.type
        routine = _Routine(self, listed, self.source.type, listed)
        (lists, picked), items = routine.parameters, routine.items
        found = routine.keep(items.no_keys)
        with self._each_holding(routine, ">") as each:
            routine.assign(found, items.with_keys_of(found, items.beyond(each, picked)))

        def is_offered(item: ex.Expr) -> ex.Expr:
            is_wanted = contains(found, items.key(item))
            is_piece = listed.base == "piece"
            return (
                ex.Logic("and", is_wanted, ex.Not(contains(picked, item)))
                if is_piece
                else is_wanted
            )

        everything = nested.flattened(routine.body, typed(lists), self.place).expr
        routine.give(items.kept(everything, is_offered))
        return routine.finish()

    def _write_match(
        self, returns: Type, found: Callable[[ex.Expr], ex.Expr], otherwise: ex.Expr
    ) -> _Routine:
        routine = _Routine(self, returns, self.source.type, self.chosen.type)
        with self._each_holding(routine, "==") as each:
            routine.give(found(each))
        routine.give(otherwise)
        return routine.finish()
