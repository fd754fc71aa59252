"""The arena build with a few more entry points, through which tests look inside it."""

from array import array
from ctypes import c_int32, c_uint64, c_void_p
from unittest.mock import patch

from native_support import interpreted_table, native_table

from ruleengine.engine import RuleFault, Stream
from ruleengine.engine.state.facts import Facts
from ruleengine.engine.state.shortlists import every_index
from ruleengine.native import game as loading
from ruleengine.native.codegen.emit import emit
from ruleengine.native.game import OUT_OF_ROOM, OVER, WAITING, pointer
from ruleengine.native.importing import Importer
from ruleengine.program.analysis.prompts import topics

AWKWARD = """
    players: 3
    pieces:
      card:
        rows:
          - {id: ant, rank: 1, copies: 6}
          - {id: bee, rank: 2, copies: 5}
          - {id: cat, rank: 3, copies: 4}
          - {id: dog, rank: 5, copies: 3}
    zones:
      deck: {holds: card, seen_by: nobody}
      spare: {holds: card, seen_by: nobody}
      player.hand: {holds: card, seen_by: owner}
      player.stock: {holds: card, seen_by: nobody}
      player.played: card
    state:
      card.wear: 0
      player.points: 0
      player.bid: {start: 0, seen_by: owner, values: 0..2}
      player.dice: {start: "[1, 1]", seen_by: owner, values: 1..3}
      omen: {start: 1, seen_by: nobody, values: 1..3}
    functions:
      boast(p): [p.points += 1]
    triggers:
      - after: boast
        do: {ask: p + 1, choose: {n: 1..2}, then: p.points += n * count(p.played)}
    play:
      - c.wear = position(c) % 2 for c in deck
      - shuffle(deck); deal(deck, spare, 4); shuffle(spare); omen = roll(1..3)
      - {for: p in players, do: "deal(deck, p.hand, 2); deal(deck, p.stock, 2); shuffle(p.stock)"}
      - {for: p in players, do: "p.dice = [roll(1..3), roll(1..3)]"}
      - together: p in players
        do:
          - {ask: p, choose: {n: 0..2}, then: p.bid = n}
          - {ask: p, look: true, choose: {c: p.stock}, then: "move(c, p.hand)"}
          - reveal(p.bid) if p.bid == 2
          - reveal(p.hand.top) if p.bid == 1
          - {ask: p, choose: {c: p.hand}, then: "move(c, p.played); boast(p)"}
          - {ask: p, answers: {draw: "move(p.stock, p.hand)", stay: nothing}}
      - together: p in players
        do:
          - {ask: p, choose: {c: p.hand}, then: "move(c, (p + 1).hand); (p + 1).points += c.rank"}
          - afterwards(boast(p)); deal_up_to(deck, p.stock, 1)
          - {ask: p, then: nothing}
      - for: p in players
        do:
          - {ask: p, look: true, choose: {c: spare, n: 1..2}, then: "move(c, p.hand); p.bid = n"}
          - {ask: p, choose: {c: (p + 1).hand}, then: "look(p, c); c.wear += 1"}
          - {ask: p, choose: {c: p.hand}, then: "move(c, (p + 2).hand)"}
          - {ask: p, secret: true, choose: {n: 0..2}, then: p.bid = n if n > 0}
          - {ask: p, answers: {peek: "look(p, omen); look(p, (p + 1).dice)", stay: shuffle(p.hand)}}
      - for: p in players
        do: {ask: p, choose: {c: p.hand}, then: "move(c, p.played)"}
    score: p.points + p.bid * omen + sum(p.dice) + sum(c.rank + c.wear for c in p.played)
    endings: {over: {rank: [most: score(p)]}}
"""
"""Every way to learn or lose track of something, inside `together` and outside it."""

_PROBE = """
static int32_t probe_words[20000], probe_count;

static void probe_question(State *s, const Question *q) {
  int32_t *to = probe_words;
  const int32_t *shape = PROBE_SHAPES[q->number];
  *to++ = q->number, *to++ = q->seat, *to++ = q->count;
  for (int i = 0; i < shape[0]; i++) *to++ = q->topics[i];
  for (int branch = 0; branch < shape[1]; branch++)
    for (int i = 0; i < q->offers[branch].count * shape[2 + branch]; i++)
      *to++ = q->offers[branch].start[i];
  for (int piece = 0; piece < PIECES; piece++) *to++ = FACES[piece];
  probe_count = (int32_t)(to - probe_words);
}

EXPORT int probe_shown(int32_t *to) {
  memcpy(to, probe_words, probe_count * sizeof *to);
  return probe_count;
}

EXPORT int probe_start(State *s, const int32_t *options, uint64_t seed) {
  if (setjmp(on_fault)) return stopped_by;
  on_question = probe_question;
  set_up_tracked(s, options, seed);
  s->plays_on = 0;
  return run(s);
}

EXPORT int probe_import(State *s, const int32_t *options, const int32_t *words) {
  if (setjmp(on_fault)) return restore_faces(), stopped_by;
  on_question = probe_question;
  import_waiting(s, options, words);
  int status = run(s);
  restore_faces();
  return status;
}

/* Deals a pack of faces to a pool of the pieces from `first` on. Gives indexes into the pack. */
EXPORT int probe_deal(int first, int count, const int32_t *pack, const FaceSet *sets,
                      uint64_t stream, int32_t *dealt) {
  static int32_t pool[3 + 2 * PIECES], faces[SOME(PIECES)];
  static FaceSet ruled_out[SOME(PIECES)];
  pool[0] = 1, pool[1] = pool[2 + count] = count;
  for (int i = 0; i < count; i++) {
    pool[2 + i] = pool[3 + count + i] = first + i;
    faces[first + i] = pack[i], ruled_out[first + i] = sets[i];
  }
  fit_pools(pool, faces, ruled_out);
  deal_pool(0, pool + 3 + count, count, dealt, &stream);
  for (int i = 0; i < count; i++) dealt[i] -= first;
  return 0;
}

EXPORT int probe_knowledge(const State *s, int32_t *words) {
  int32_t *to = words;
  for (int seat = 0; seat < PLAYERS; seat++) {
    for (int piece = 0; piece < PIECES; piece++) *to++ = pool_of(s, seat, piece);
    for (int slot = 0; slot < PROBE_SLOTS; slot++) *to++ = knows_slot(s, seat, slot);
  }
  for (int piece = 0; HIDES_PIECES && piece < PIECES; piece++)
    *to++ = s->knowledge.on_show[piece], *to++ = s->knowledge.is_handpicked[piece];
  for (int piece = 0; FACT_WORDS && piece < PIECES; piece++) {
    *to++ = s->knowledge.pointed[piece];
    for (int seat = 0; seat < PLAYERS; seat++, to += 2 * FACT_WORDS)
      memcpy(to, &s->knowledge.ruled_out[seat][piece], 8 * FACT_WORDS);
  }
  return (int)(to - words);
}
"""


def _with_probe(unit):
    shapes = (
        [len(topics(unit.program, ask)), len(ask.branches), *(len(b.fields) for b in ask.branches)]
        for ask in unit.questions
    )
    rows = ", ".join(f"(const int32_t[]){{{', '.join(map(str, shape))}}}" for shape in shapes)
    tables = f"static const int32_t *const PROBE_SHAPES[] = {{{rows}}};"
    return f"{emit(unit)}\n#define PROBE_SLOTS {len(unit.layout.slot_family)}\n{tables}\n{_PROBE}"


def probed(rules, room=1):
    with patch.object(loading, "emit", _with_probe):
        return loading.NativeGame(rules.program, room, arena=True)


def words_at(words):
    return c_void_p(words.buffer_info()[0])


def known_in_c(native, state):
    words = (c_int32 * 20_000)()
    return words[: native.call("probe_knowledge", pointer(state), words)]


def known_in_python(native, thread):
    knowledge, layout, words = thread.knowledge, thread.layout, []
    for seat in layout.seats:
        words += knowledge.pools[seat]
        slots = range(len(layout.slot_family))
        words += (knowledge.secret_viewers.get(slot, -1) >> seat & 1 for slot in slots)
    for piece in range(len(thread.faces)) if native.unit.hides_pieces else ():
        words += knowledge.on_show.get(piece, 0), piece in knowledge.handpicked
    facts, size = knowledge.facts or Facts(len(layout.seats)), 8 * native.unit.fact_words
    for piece in range(len(thread.faces)) if size else ():
        words.append(facts.pointed.get(piece, 0))
        for masks in facts.ruled_out:
            words += array("i", masks.get(piece, 0).to_bytes(size, "little"))
    return words


def shown(native):
    """The last question that `on_question` saw: its number, seat, offers, topics and faces."""
    words = (c_int32 * 20_000)()
    return words[: native.call("probe_shown", words)]


def assert_same(native, state, thread):
    assert native_table(native, state) == interpreted_table(thread)
    assert known_in_c(native, state) == known_in_python(native, thread)


def imported(native, importer, game, seat):
    state, words = bytearray(native.state_size), importer.waiting(game.position, seat)
    status = native.call("probe_import", pointer(state), native.options, words_at(words))
    thread = game.position.thread(seat)
    assert (status, native.question(state)) == (WAITING, (seat, len(thread.answers)))
    assert_same(native, state, thread)
    return state


def play_in_step(rules, native, seed):
    """A game wholly in C, and one that is imported now and then, follow the interpreter's."""
    importer, stream, asked = Importer(native.unit), Stream(seed, "test"), 0
    whole, followers = bytearray(native.state_size), []
    status = native.call("probe_start", pointer(whole), native.options, c_uint64(seed))
    question = shown(native)
    try:
        game = rules.start(seed)
        while not game.is_over and status != OUT_OF_ROOM:
            seat, asked = game.to_act[0], asked + 1
            for state in (whole, *followers):
                assert_same(native, state, game.position.thread(seat))
            fresh = imported(native, importer, game, seat)
            assert shown(native) == question
            imported(native, importer, game, game.to_act[-1])
            # An import has no later seat's answers, nor an earlier seat's.
            if seat == min(game.position.forks or [seat]):
                followers = [fresh, *followers[: asked % 4]]
            legal = game.legal_actions(seat)
            index = stream.below(len(legal))
            action, index = legal[index], every_index(game.position.thread(seat).answers)[index]
            game.apply(seat, action)
            for state in followers:
                native.answer(state, index)
            status, question = native.answer(whole, index), shown(native)
    except RuleFault:
        return asked
    if status == OUT_OF_ROOM:
        return play_in_step(rules, probed(rules, native.unit.room * 4), seed)
    assert status == OVER
    assert_same(native, whole, game.position)
    return asked
