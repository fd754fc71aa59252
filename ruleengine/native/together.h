/* `together` runs the seats one after another. What each does goes in the journal and is then
   undone, so the next seat sees the table as it was on entry. The join does it all again.
   Locals need no undoing: the language lets a seat change only those made inside.

   An entry is its length, its kind, two operands, a payload, and its length once more. */
enum { JOIN_SEATS, JOIN_START, JOIN_CURSOR, JOIN_ROUTINE };
enum { STORED, MOVED, CALLED };
enum { LENGTH, KIND, FIRST, SECOND, PAYLOAD };
enum { IS_GIFT = 3 }; /* In a move's payload: it goes into another seat's zone. */

static inline int32_t *note(State *s, int32_t kind, int32_t first, int32_t second, int32_t words) {
  int32_t *entry = s->journal + s->journal_end, length = PAYLOAD + words + 1;
  REQUIRE_ROOM(length <= JOURNAL_WORDS - s->journal_end);
  s->journal_end += length;
  entry[LENGTH] = entry[length - 1] = length;
  entry[KIND] = kind;
  entry[FIRST] = first;
  entry[SECOND] = second;
  return entry + PAYLOAD;
}

static inline void claim(const State *s, int32_t owner) {
  if (owner < -1) {
    int32_t host = -2 - owner, rows = OWNED_ROWS[PIECE_KIND[host]];
    owner = rows ? FACES[host] / rows : ZONE_SEAT[s->table.where[host]];
  }
  REQUIRE(owner == s->seat);
}

/* Comes before the store. `slot` is -1 for the language's own variables, which the join drops. */
APART void note_store(State *s, int32_t slot, int32_t word, int32_t words) {
  if (slot >= 0) claim(s, SLOT_OWNER[slot]);
  if (words == 1) *note(s, STORED, word, slot >= 0, 1) = s->table.values[word];
  else copy(note(s, STORED, word, slot >= 0, words), words, s->table.values + word, words);
}

APART void move_and_note(State *s, int32_t piece, int32_t zone, int32_t place) {
  require_fit(piece, zone);
  int32_t origin = s->table.where[piece], *payload = note(s, MOVED, piece, zone, 4);
  claim(s, ZONE_OWNER[origin]);
  payload[IS_GIFT] = ZONE_OWNER[zone] >= 0 && ZONE_OWNER[zone] != s->seat;
  payload[0] = place;
  payload[1] = origin;
  payload[2] = lift(s, piece);
  lay(s, piece, zone, above_place(s, zone, place));
}

APART void note_call(State *s, int32_t routine, int is_last, const int32_t *frame, int32_t words) {
  copy(note(s, CALLED, routine, is_last, words), words, frame, words);
}

/* Notes each call of `afterwards` again at the end. In its place is left a store that is dropped. */
static inline void postpone_last_calls(State *s, int32_t start) {
  for (int32_t at = start; at < s->journal_end; at += s->journal[at]) {
    int32_t *entry = s->journal + at;
    if (entry[KIND] != CALLED || !entry[SECOND]) continue;
    note_call(s, entry[FIRST], 0, entry + PAYLOAD, entry[LENGTH] - PAYLOAD - 1);
    entry[KIND] = STORED, entry[SECOND] = 0;
  }
}

static inline void begin_together(State *s, int32_t *join, const int32_t *seats, int32_t count) {
  if (ARENA && on_together) on_together(s);
  join[JOIN_SEATS] = 0;
  for (int32_t i = 0; i < count; i++) join[JOIN_SEATS] |= 1 << within(seats[i], PLAYERS);
  join[JOIN_START] = join[JOIN_CURSOR] = s->journal_end;
  s->entry_work = s->work, s->entry_overtime = s->overtime;
}

/* Swaps a noted value with the table's: it undoes a store, and leaves the new value noted. */
static inline void exchange(State *s, int32_t *entry) {
  int32_t *value = s->table.values + entry[FIRST], *noted = entry + PAYLOAD;
  const int32_t *end = entry + entry[LENGTH] - 1;
  do {
    int32_t old = *noted;
    *noted = *value;
    *value++ = old;
  } while (++noted < end);
}

static inline void undo_seat(State *s, const int32_t *join) {
  for (int32_t at = s->journal_end; at > join[JOIN_CURSOR];) {
    int32_t *entry = s->journal + (at -= s->journal[at - 1]);
    if (entry[KIND] == STORED) exchange(s, entry);
    if (entry[KIND] == MOVED) {
      lift(s, entry[FIRST]);
      lay(s, entry[FIRST], entry[PAYLOAD + 1], entry[PAYLOAD + 2]);
    }
  }
}

/* Undoes the last seat's steps. Starts the next seat, or else takes on every seat's variables. */
APART int next_seat(State *s, int32_t *join) {
  undo_seat(s, join);
  s->work = s->entry_work, s->overtime = s->entry_overtime;
  forget(s);
  if (join[JOIN_SEATS]) {
    s->seat = __builtin_ctz((unsigned)join[JOIN_SEATS]);
    join[JOIN_SEATS] &= join[JOIN_SEATS] - 1;
    join[JOIN_CURSOR] = s->journal_end;
    return 1;
  }
  s->seat = -1;
  for (int32_t at = join[JOIN_CURSOR] = join[JOIN_START]; at < s->journal_end; at += s->journal[at])
    if (s->journal[at + KIND] == STORED && s->journal[at + SECOND]) exchange(s, s->journal + at);
  if (HAS_AFTERWARDS) postpone_last_calls(s, join[JOIN_START]);
  return 0;
}

/* Repeats the noted moves, and gives true once it has made the frame of a noted call. */
APART int repeat_until_call(State *s, int32_t *join, int32_t *callee, int depth) {
  while (join[JOIN_CURSOR] < s->journal_end) {
    const int32_t *entry = s->journal + join[JOIN_CURSOR];
    join[JOIN_CURSOR] += entry[LENGTH];
    if (entry[KIND] == MOVED) move(s, entry[FIRST], entry[SECOND], entry[PAYLOAD]);
#if ARENA
    if (entry[KIND] > CALLED) repeat_for_knowledge(s, s->journal + join[JOIN_START], entry);
#endif
    if (entry[KIND] == CALLED) {
      int32_t words = FRAME_WORDS[join[JOIN_ROUTINE] = entry[FIRST]];
      spend(s, WORK_PER_TURN);
      open_frame(s, callee, words, depth);
      copy(callee, words, entry + PAYLOAD, entry[LENGTH] - PAYLOAD - 1);
      return 1;
    }
  }
  s->journal_end = join[JOIN_START];
  return 0;
}
