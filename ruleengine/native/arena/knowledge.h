/* What each seat knows. It is the twin of `engine/state/knowledge.py`, and of what the operations
   in `engine/operations` do to it. The rules call these functions only if `IS_TRACKED`. */
#define EVERYONE ((int32_t)(((uint64_t)1 << PLAYERS) - 1))
#define IS_TRACKED(s) ((HIDES_PIECES || SECRETS || HAS_TOGETHER) && (s)->is_tracked)

/* More kinds of journal entry. The join repeats all but `ANSWERED`, which is for searches. */
enum { FOLLOWED = CALLED + 1, SHOWN, DISCLOSED, ANSWERED, INSERTED, TOLD_FACT };

/* 0 if the seat knows the piece's face. Pieces with the same other number are a pool: the seat
   knows which faces they have between them. Inside `together`, only `s->seat` may be asked about. */
static inline int32_t pool_of(const State *s, int32_t seat, int32_t piece) {
  return HIDES_PIECES ? s->knowledge.pools[seat][piece] : 0;
}

/* Whether the seat knows a variable's value. For a piece's field, it must know the piece too. */
static inline int knows_slot(const State *s, int32_t seat, int32_t slot) {
  return !SECRETS || SLOT_SECRET[slot] < 0 || !(s->knowledge.unaware[SLOT_SECRET[slot]] >> seat & 1);
}

/* Puts the pieces, and every other piece of their pools, in one new pool. */
APART void merge_pools(Knowledge *known, int32_t seat, const int32_t *pieces, int32_t count) {
  int32_t *pool = known->pools[seat], fresh = ++known->last_pool[seat], kind = PIECE_KIND[*pieces];
  for (int32_t i = 0; i < count; i++) {
    int32_t old = pool[pieces[i]];
    pool[pieces[i]] = fresh;
    if (!old || old == fresh) continue;
    for (int32_t piece = KIND_START[kind]; piece < KIND_START[kind + 1]; piece++)
      pool[piece] = pool[piece] == old ? fresh : pool[piece];
  }
}

/* As `merge_pools`, unless they are one pool or all one known face. There is at least one. */
static inline void join_pools(Knowledge *known, int32_t seat, const int32_t *pieces, int32_t count) {
  const int32_t *pool = known->pools[seat];
  int32_t first = pool[*pieces], differs = 0;
  for (int32_t i = 1; i < count; i++) differs |= pool[pieces[i]] ^ first;
  if (!first)
    for (int32_t i = 1; i < count; i++) differs |= FACES[pieces[i]] ^ FACES[*pieces];
  if (differs) merge_pools(known, seat, pieces, count);
}

/* The seat loses track of which of these pieces is which. There is at least one. */
static inline void lose_track(Knowledge *known, int32_t seat, const int32_t *pieces, int32_t count) {
  if (HAS_FACTS(known, *pieces)) blur(known, seat, pieces, count, NONE);
  join_pools(known, seat, pieces, count);
}

/* From a hand, it could be any piece there with that face, so what the seat is left knowing must
   not depend on which it was. `kept` are others that the seat is looking at too. */
APART void learn_from_hand(State *s, int32_t seat, int32_t piece, List kept) {
  static int32_t numbers[SOME(PIECES)], alike[SOME(PIECES)];
  int32_t *pool = s->knowledge.pools[seat], zone = s->table.where[piece], pools = 1, count = 0;
  const int32_t *hand = s->table.cells + ZONE_START[zone];
  numbers[0] = pool[piece];
  for (const int32_t *other = hand; other < hand + s->table.sizes[zone]; other++) {
    int32_t number = pool[*other];
    if (number ? number == numbers[0] : FACES[*other] != FACES[piece]) continue;
    if (position_of(*other, kept.start, kept.count)) continue;
    if (!number) {
      pool[*other] = pool[piece];
      if (!HAS_FACTS(&s->knowledge, piece)) return;
      FaceSet *sets = s->knowledge.ruled_out[seat];
      sets[*other] = sets[piece], sets[piece] = (FaceSet){0};
      return;
    }
    if (!position_of(number, numbers, pools)) numbers[pools++] = number;
  }
  int32_t kind = ZONE_KIND[zone];
  for (int32_t other = KIND_START[kind]; pools > 1 && other < KIND_START[kind + 1]; other++)
    if (FACES[other] == FACES[piece] && position_of(pool[other], numbers, pools))
      alike[count++] = other;
  if (count) join_pools(&s->knowledge, seat, alike, count);
  if (HAS_FACTS(&s->knowledge, piece)) give_up_facts(s, seat, piece, kept);
}

static inline void learn_piece(State *s, int32_t seat, int32_t piece, List kept) {
  if (!s->knowledge.pools[seat][piece]) return;
  int32_t zone = s->table.where[piece];
  if (IS_HAND[zone] && ZONE_VIEWERS[zone] != 1 << seat) learn_from_hand(s, seat, piece, kept);
  s->knowledge.pools[seat][piece] = 0;
}

/* Comes just before the move. `with_the_rest` means that the piece's whole zone is moving. */
APART void follow_move(State *s, int32_t piece, int32_t to, int with_the_rest) {
  Knowledge *known = &s->knowledge;
  require_fit(piece, to);
  if (IN_TOGETHER(s)) *note(s, FOLLOWED, piece, to, 1) = with_the_rest;
  int32_t origin = s->table.where[piece], viewers = ZONE_VIEWERS[origin];
  int32_t watching = viewers | ZONE_VIEWERS[to] | known->on_show[piece];
  int from_hand = (IS_HAND[origin] || known->is_handpicked[piece]) && !with_the_rest;
  const int32_t *among = s->table.cells + ZONE_START[origin], count = s->table.sizes[origin];
  known->on_show[piece] = known->is_handpicked[piece] = 0;
  for (int32_t left = EVERYONE & ~viewers; left; left &= left - 1) {
    int32_t seat = __builtin_ctz((unsigned)left);
    if (watching >> seat & 1) {
      learn_piece(s, seat, piece, (List){0});
    } else if (from_hand && !follows(known, seat, piece)) {
      if (HAS_FACTS(known, piece)) blur(known, seat, among, count, IS_HAND[origin] ? piece : NONE);
      join_pools(known, seat, among, count);
    }
  }
  if (!HAS_FACTS(known, piece)) return;
  known->pointed[piece] = 0;
  for (int32_t seat = 0; seat < PLAYERS; seat++)
    if (!known->pools[seat][piece]) known->ruled_out[seat][piece] = (FaceSet){0};
}

APART void follow_shuffle(State *s, int32_t zone) {
  const int32_t *pieces = s->table.cells + ZONE_START[zone], count = s->table.sizes[zone];
  for (int32_t seat = 0; count && seat < PLAYERS; seat++)
    if (!(ZONE_VIEWERS[zone] >> seat & 1)) lose_track(&s->knowledge, seat, pieces, count);
    else if (HAS_FACTS(&s->knowledge, *pieces)) keep_common_facts(&s->knowledge, seat, pieces, count);
  for (int32_t i = 0; s->knowledge.is_showing && i < count; i++) s->knowledge.on_show[pieces[i]] = 0;
}

/* Comes just after a piece is put between others. `knowers` are the seats that know where. */
APART void follow_insertion(State *s, int32_t zone, int32_t knowers) {
  const int32_t *pieces = s->table.cells + ZONE_START[zone], count = s->table.sizes[zone];
  if (IN_TOGETHER(s)) note(s, INSERTED, zone, knowers, 0);
  knowers |= ZONE_VIEWERS[zone];
  for (int32_t seat = 0; seat < PLAYERS; seat++)
    if (!(knowers >> seat & 1)) lose_track(&s->knowledge, seat, pieces, count);
  for (int32_t i = 0; i < count; i++) s->knowledge.on_show[pieces[i]] &= knowers;
}

static inline int32_t mask_of(const int32_t *seats, int32_t count) {
  int32_t mask = 0;
  for (int32_t i = 0; i < count; i++) mask |= 1 << within(seats[i], PLAYERS);
  return mask;
}

/* Inside `together`, a seat sees at once what its own steps show it. The others wait for the join. */
APART void show(State *s, const int32_t *pieces, int32_t count, int32_t viewers) {
  if (IN_TOGETHER(s)) {
    copy(note(s, SHOWN, viewers, count, count), count, pieces, count);
    viewers &= 1 << s->seat;
  }
  for (int32_t i = 0; i < count; i++) {
    int32_t piece = within(pieces[i], PIECES);
    for (int32_t left = viewers; left; left &= left - 1)
      learn_piece(s, __builtin_ctz((unsigned)left), piece, (List){pieces, count});
    s->knowledge.on_show[piece] |= viewers;
    s->knowledge.is_showing = 1;
  }
}

/* Adds a piece to those that a `look` question shows, in order of zone and face. Gives how many. */
APART int32_t add_looked_at(const State *s, int32_t *pieces, int32_t count, int32_t piece) {
  if (position_of(within(piece, PIECES), pieces, count)) return count;
  const int32_t *where = s->table.where;
  int32_t at = count;
  for (; at > 0; at--) {
    int32_t last = pieces[at - 1];
    if (where[last] != where[piece] ? where[last] < where[piece] : FACES[last] <= FACES[piece]) break;
    pieces[at] = last;
  }
  pieces[at] = piece;
  return count + 1;
}

/* Comes with each answer that was asked for: what was shown can no longer be followed. */
static inline void end_showing(State *s) {
  if (!HIDES_PIECES || !s->knowledge.is_showing) return;
  memset(s->knowledge.on_show, 0, sizeof s->knowledge.on_show);
  if (FACT_WORDS) memset(s->knowledge.pointed, 0, sizeof s->knowledge.pointed);
  s->knowledge.is_showing = 0;
}

static inline void handpick(State *s, int32_t seat, int32_t piece) {
  s->knowledge.on_show[piece] = 1 << seat;
  s->knowledge.is_showing = s->knowledge.is_handpicked[piece] = 1;
}

APART void note_answer(State *s, int32_t question, int32_t branch, const int32_t *values, int count) {
  copy(note(s, ANSWERED, question, branch, count), count, values, count);
}

/* A store to a secret variable. `is_obvious` means that the rules alone tell everyone the value. */
static inline void follow_store(State *s, int32_t slot, int is_obvious) {
  int32_t secret = SLOT_SECRET[slot];
  s->knowledge.unaware[secret] = is_obvious ? 0 : SECRET_UNAWARE[secret];
  if (IN_TOGETHER(s)) s->is_hidden_at_join[secret] = 1;
}

/* `lists` has a list of secrets for each seat: first where each starts and the last one ends. */
APART void hide_secrets(State *s, const int32_t *lists, int32_t seat) {
  for (int32_t at = lists[seat]; at < lists[seat + 1]; at++)
    s->knowledge.unaware[lists[at]] = SECRET_UNAWARE[lists[at]];
}

APART void disclose(State *s, int32_t slot, int32_t viewers) {
  if (IN_TOGETHER(s)) {
    note(s, DISCLOSED, slot, viewers, 0);
    viewers &= 1 << s->seat;
  }
  s->knowledge.unaware[SLOT_SECRET[slot]] &= ~viewers;
}

/* Comes after `begin_together`. `lists`, as for `hide_secrets`, are what each seat might set. */
APART void follow_fork(State *s, const int32_t *join, const int32_t *lists) {
  s->entry_knowledge = s->knowledge;
  memset(s->is_hidden_at_join, 0, sizeof s->is_hidden_at_join);
  for (int32_t seat = 0; seat < PLAYERS; seat++)
    for (int32_t at = lists[seat]; join[JOIN_SEATS] >> seat & 1 && at < lists[seat + 1]; at++)
      s->is_hidden_at_join[lists[at]] = 1;
}

/* Comes before `next_seat`. Each seat, and then the join, starts from what was known on entry. */
APART void follow_join(State *s, const int32_t *join) {
  if (IN_TOGETHER(s)) s->knowledge = s->entry_knowledge;
  for (int32_t secret = 0; !join[JOIN_SEATS] && secret < SECRETS; secret++)
    if (s->is_hidden_at_join[secret]) s->knowledge.unaware[secret] = SECRET_UNAWARE[secret];
}

/* A seat chose its move before the others' gifts came, so nobody mistakes the piece for one of them.
   The join's entries run from `first` to `move`. */
static void follow_past_gifts(State *s, const int32_t *first, const int32_t *move) {
  static int32_t pieces[SOME(PIECES)];
  int32_t piece = move[FIRST], zone = s->table.where[piece], size = s->table.sizes[zone];
  int32_t *cells = s->table.cells + ZONE_START[zone], *kept = s->table.sizes + zone;
  memcpy(pieces, cells, (size_t)size * sizeof *cells);
  for (const int32_t *entry = first; ZONE_VIEWERS[zone] && zone != move[SECOND] && entry < move;
       entry += entry[LENGTH]) {
    if (entry[KIND] != MOVED || !entry[PAYLOAD + IS_GIFT] || entry[FIRST] == piece) continue;
    int32_t at = position_of(entry[FIRST], cells, *kept);
    if (at) memmove(cells + at - 1, cells + at, (size_t)((*kept)-- - at) * sizeof *cells);
  }
  follow_move(s, piece, move[SECOND], move[PAYLOAD]);
  memcpy(cells, pieces, (size_t)(*kept = size) * sizeof *cells);
}

static void repeat_fact(State *s, const int32_t *entry);

static void repeat_for_knowledge(State *s, const int32_t *first, const int32_t *entry) {
  if (!IS_TRACKED(s)) return;
  if (HIDES_PIECES && entry[KIND] == FOLLOWED) follow_past_gifts(s, first, entry);
  if (HIDES_PIECES && entry[KIND] == INSERTED) follow_insertion(s, entry[FIRST], entry[SECOND]);
  if (HIDES_PIECES && entry[KIND] == SHOWN) show(s, entry + PAYLOAD, entry[SECOND], entry[FIRST]);
  if (FACT_WORDS && entry[KIND] == TOLD_FACT) repeat_fact(s, entry);
  if (SECRETS && entry[KIND] == DISCLOSED) disclose(s, entry[FIRST], entry[SECOND]);
}
