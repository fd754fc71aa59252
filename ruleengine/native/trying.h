/* The undo log of `try`. A try never waits for an answer, so one log serves every state.

   An entry is a word of `table.values` and what it held. For a move, `word` is -1 minus the
   piece, `old` is the zone that it left, and the entry before says how many lay above it. */
typedef struct { int32_t word, old; } Undo;

enum { TRAIL_ENTRIES = TRAIL_ROOM };
static Undo trail[TRAIL_ENTRIES], *trail_end;
static int has_try_ended; /* A tried step has ended the game, so the steps around it stop too. */

static inline Undo *begin_try(State *s) {
  if (!s->tries++) trail_end = trail;
  return trail_end;
}

static inline Undo *extend_trail(int32_t entries) {
  REQUIRE_ROOM(entries <= trail + TRAIL_ENTRIES - trail_end);
  return (trail_end += entries) - entries;
}

/* Comes before a store to so many words. */
static inline void save_words(const State *s, int32_t word, int32_t words) {
  Undo *entry = extend_trail(words);
  for (int32_t i = 0; i < words; i++) entry[i] = (Undo){word + i, s->table.values[word + i]};
}

static inline void try_move(State *s, int32_t piece, int32_t zone, int32_t place) {
  require_fit(piece, zone);
  Undo *entry = extend_trail(2);
  entry[1] = (Undo){-1 - piece, s->table.where[piece]};
  entry[0].old = lift(s, piece);
  lay(s, piece, zone, above_place(s, zone, place));
}

static inline void end_try(State *s, Undo *start, int has_moves) {
  for (const Undo *entry = trail_end; entry > start;) {
    Undo last = *--entry;
    if (has_moves && last.word < 0) {
      lift(s, -1 - last.word);
      lay(s, -1 - last.word, last.old, (--entry)->old);
    } else {
      s->table.values[last.word] = last.old;
    }
  }
  trail_end = start;
  s->tries--;
}
