/* The state, and what changes it. It holds no pointer, so assignment clones it. */
#define SOME(count) ((count) ? (count) : 1)
#define IN_TOGETHER(s) (HAS_TOGETHER && (s)->seat >= 0)

typedef struct {
  int32_t values[SOME(VALUE_WORDS)];
  int32_t sizes[SOME(ZONES)], where[SOME(PIECES)], cells[SOME(CELLS)];
} Table;

/* Each list starts with its length. `ending` is -1 until the end, as is `payoffs[0]` for none. */
typedef struct {
  int32_t ending, answered;
  int32_t winners[1 + PLAYERS], scores[1 + PLAYERS], payoffs[1 + PLAYERS], metrics[SOME(METRICS)];
} Outcome;

#if ARENA
/* See `arena/knowledge.h`. A secret is a slot of a variable that not everyone sees. */
typedef struct {
  int32_t pools[PLAYERS][SOME(HIDES_PIECES * PIECES)], last_pool[PLAYERS];
  int32_t on_show[SOME(HIDES_PIECES * PIECES)], is_showing; /* To whom, since the last answer. */
  int32_t unaware[SOME(SECRETS)];                           /* The seats that do not know each. */
  uint8_t is_handpicked[SOME(HIDES_PIECES * PIECES)];
  /* See `arena/facts.h`. `pointed` is as `on_show`, for a piece in a hand that a fact was told of. */
  int32_t has_facts, pointed[FACT_WORDS ? PIECES : 1];
  FaceSet ruled_out[FACT_WORDS ? PLAYERS : 1][FACT_WORDS ? PIECES : 1];
} Knowledge;

/* The running `together`: where its frame lies, how to resume at its start, and its join's words. */
typedef struct { int32_t frame, resume, join; } Fork;
#endif

/* The laps since the last answer, and the work that was left at the first of them. */
typedef struct { int64_t laps, work; } Overtime;

typedef struct {
  int32_t asked, answers;   /* The question that is waiting. */
  int32_t unlisted;         /* How many more it has, after those: see `wide.h`. */
  int32_t given;            /* Its answer, or -1. */
  int32_t plays_on;         /* Whether the bot streams answer every other question. */
  int32_t seat;             /* Inside `together`, whose steps are running, or else -1. */
  int32_t is_guess;         /* Whether a search is imagining this game. */
  int32_t guesser;          /* From a deal to the end of the next run, 1 plus whose guess it is. */
  int32_t journal_end;
  int32_t tries;            /* How many are running, one inside another: see `trying.h`. */
#if ARENA
  int32_t is_tracked;       /* Whether `knowledge` is kept. */
  int32_t answerer;         /* Who gave the last answer, or -1 if it was taken without asking. */
  Fork fork;
#endif
  int64_t work, entry_work; /* Never more than the interpreter has left. */
  Overtime overtime, entry_overtime;
  uint64_t seed, bots[PLAYERS];
#if PLAYOUTS
  uint64_t bot_bits[PLAYERS], die_bits[SOME(DICE)]; /* The next of each: see `playouts.h`. */
  int32_t next_check;
#endif
  uint64_t visit, stores[SOME(VARIABLES)], moves[SOME(KINDS)]; /* Counters that show when a memo is stale. */
  uint32_t turns[SOME(STREAMS)];
  int32_t options[SOME(OPTIONS)], result[RESULT_WORDS];
  Outcome outcome;
  Table table;
  int32_t stack[STACK_WORDS], journal[SOME(JOURNAL_WORDS) + PLAYOUTS * SLACK];
#if ARENA
  Knowledge knowledge, entry_knowledge; /* Inside `together`, the seat's own and that on entry. */
  uint8_t is_hidden_at_join[SOME(SECRETS)];
#endif
} State;

#if ARENA
static inline void end_showing(State *s);
static void repeat_for_knowledge(State *s, const int32_t *first, const int32_t *entry);
#endif

/* In the arena, a trace is told just before a piece moves for good, and before a `together`. */
static void (*on_move)(State *s, int32_t piece, int32_t zone), (*on_together)(State *s);

/* Zones are mostly empty, so a large state is quicker to copy zone by zone. */
static inline void clone(State *to, const State *from) {
#if ARENA
  if (from->is_tracked) to->knowledge = from->knowledge;
  if (from->is_tracked && IN_TOGETHER(from)) {
    to->entry_knowledge = from->entry_knowledge;
    memcpy(to->is_hidden_at_join, from->is_hidden_at_join, sizeof from->is_hidden_at_join);
  }
#endif
  if (offsetof(State, journal) <= 4096 + 128 * ZONES) {
    memcpy(to, from, offsetof(State, journal) + (size_t)from->journal_end * sizeof *from->journal);
    return;
  }
  memcpy(to, from, offsetof(State, table.cells));
  for (int32_t zone = 0; zone < ZONES; zone++)
    for (int32_t at = ZONE_START[zone], left = from->table.sizes[zone]; left > 0; left--, at++)
      to->table.cells[at] = from->table.cells[at];
  memcpy(to->stack, from->stack, sizeof from->stack);
  memcpy(to->journal, from->journal, (size_t)from->journal_end * sizeof *from->journal);
}

/* Makes every memo stale. It must follow any change that is not a store, a move or a shuffle. */
static inline void forget(State *s) {
  static uint64_t visits;
  if (HAS_MEMOS) s->visit = visits += GAMMA; /* Far apart, since a memo adds counters to it. */
}

/* Work that was only estimated may not really have run out: see `codegen/prepaid.py`. */
#define REQUIRE_WORK(condition) \
  do { if (ESTIMATES_WORK) REQUIRE_ROOM(condition); else REQUIRE(condition); } while (0)

static inline void spend(State *s, int64_t amount) { REQUIRE_WORK((s->work -= amount) >= 0); }

__attribute__((cold)) APART void count_lap(State *s) {
  int64_t laps = s->overtime.laps++;
  if (!laps) s->overtime.work = s->work;
  REQUIRE_WORK(laps < OVERTIME_LAPS && s->work >= 0);
  REQUIRE_WORK(laps < HEAVY_LAPS || s->overtime.work - s->work <= HEAVY_LAPS_WORK);
}

/* Charges for a turn of an open loop or a recursive call: see `engine/operations/overtime.py`. */
static inline void spend_lap(State *s, int64_t amount) {
  if (UNLIKELY((s->work -= amount) < OVERTIME)) count_lap(s);
}

/* Whether so much work could not be taken for an endless loop, so that a memo may stand for it. */
static inline int can_skip(const State *s, int64_t work) {
  return !UNLIKELY(work > OVERTIME_LAPS && s->work - work < OVERTIME);
}

static inline void open_frame(State *s, int32_t *frame, int32_t words, int depth) {
  REQUIRE(depth < CALL_DEPTH);
  REQUIRE_ROOM(words <= s->stack + STACK_WORDS - frame);
  frame[0] = 0;
}

/* Comes with each answer. `seat` is -1 for one that is taken without asking. */
static inline void follow_answer(State *s, int32_t seat) {
#if ARENA
  s->answerer = seat;
  if (seat >= 0 && s->is_tracked) end_showing(s);
#endif
}

/* With one answer, a question is asked if `if_forced` is 2, or is 1 outside a `together`. */
#define IS_ASKED(s, count, if_forced) ((count) > 1 || (if_forced) > !!IN_TOGETHER(s))

/* The index of the answer, or -1 to wait for one. */
static inline int32_t choose(State *s, int32_t seat, int32_t count, int even_if_forced) {
  REQUIRE(IN_TOGETHER(s) ? seat == s->seat : (uint32_t)seat < PLAYERS);
  if (count == 1 && !IS_ASKED(s, count, even_if_forced)) {
    spend(s, WORK_PER_TURN);
    follow_answer(s, -1);
    return 0;
  }
  heed_signals();
  int32_t pick = s->given;
  s->work = WORK_BETWEEN_ANSWERS, s->overtime.laps = 0;
  if (UNLIKELY(pick >= 0)) {
    REQUIRE(pick < count);
    s->given = -1;
  } else if (UNLIKELY(!s->plays_on)) {
    s->asked = seat;
    s->answers = count;
    return -1;
  } else {
    pick = below(mix(s->bots[seat] += GAMMA), count);
  }
  REQUIRE(++s->outcome.answered <= ANSWERS_PER_GAME);
  follow_answer(s, seat);
  return pick;
}

static inline uint64_t next_key(State *s, int32_t stream) {
  return mix(s->seed + STREAM_KEYS[stream] + ++s->turns[stream] * GAMMA);
}

static inline int32_t top(const State *s, int32_t zone) {
  int32_t size = s->table.sizes[within(zone, ZONES)];
  return size ? s->table.cells[ZONE_START[zone] + size - 1] : NONE;
}

/* Takes a piece out of its zone, and gives how many lay above it. */
#if PLAYOUTS && defined __SSE2__
typedef int32_t Four __attribute__((vector_size(16), aligned(4), may_alias));
typedef float FourFloats __attribute__((vector_size(16)));
#define MATCHES(cells, n, piece) \
  (__builtin_ia32_movmskps((FourFloats)(((const Four *)(cells))[n] == (piece))) << 4 * (n))

/* It takes four or sixteen cells at a time, for which each zone has spare room at its end. */
static inline int32_t lift(State *s, int32_t piece) {
  int32_t zone = s->table.where[piece], *cells = s->table.cells + ZONE_START[zone];
  int32_t *last = cells + --s->table.sizes[zone], found;
  if (last < cells + 4) {
    cells += __builtin_ctz((unsigned)MATCHES(cells, 0, piece));
    *(Four *)cells = *(Four *)(cells + 1);
    return (int32_t)(last - cells);
  }
  while (!(found = MATCHES(cells, 0, piece) | MATCHES(cells, 1, piece) |
                   MATCHES(cells, 2, piece) | MATCHES(cells, 3, piece))) cells += 16;
  cells += __builtin_ctz((unsigned)found);
  int32_t above = (int32_t)(last - cells);
  do {
    Four *to = (Four *)cells, *from = (Four *)(cells + 1);
    Four a = from[0], b = from[1], c = from[2], d = from[3];
    to[0] = a, to[1] = b, to[2] = c, to[3] = d;
  } while ((cells += 16) < last);
  return above;
}
#else
static inline int32_t lift(State *s, int32_t piece) {
  int32_t zone = s->table.where[piece], *cells = s->table.cells + ZONE_START[zone];
  int32_t last = --s->table.sizes[zone], at = last, carried = cells[at];
  if (UNLIKELY(last > 16 && carried != piece)) { /* A long pile closes up faster all at once. */
    for (at = 0; cells[at] != piece;) at++;
    memmove(cells + at, cells + at + 1, (size_t)(last - at) * sizeof *cells);
    return last - at;
  }
  while (carried != piece) {
    int32_t lower = cells[--at];
    cells[at] = carried;
    carried = lower;
  }
  return last - at;
}
#endif

static inline void lay(State *s, int32_t piece, int32_t zone, int32_t above) {
  int32_t *cells = s->table.cells + ZONE_START[zone], at = s->table.sizes[zone]++;
  for (; above > 0; above--, at--) cells[at] = cells[at - 1];
  cells[at] = piece;
  s->table.where[piece] = zone;
  if (HAS_MEMOS) s->moves[ZONE_KIND[zone]]++;
}

/* The state before the first rule runs, but for its seeds. */
static inline void lay_out(State *s, const int32_t *options) {
  memset(s, 0, offsetof(State, table.cells));
  s->given = s->seat = s->outcome.ending = -1;
  copy(s->options, OPTIONS, options, OPTIONS);
  for (int32_t piece = 0; piece < PIECES; piece++) lay(s, piece, HOMES[piece], 0);
  s->work = WORK_BETWEEN_ANSWERS;
  forget(s);
}

/* A zone has room for its own kind of piece alone. */
static inline void require_fit(int32_t piece, int32_t zone) {
  REQUIRE(PIECE_KIND[within(piece, PIECES)] == ZONE_KIND[within(zone, ZONES)]);
}

/* How many pieces lie above one that goes in at `place`: from 1 at the bottom, or 0 for the top. */
static inline int32_t above_place(const State *s, int32_t zone, int32_t place) {
  return place ? s->table.sizes[zone] + 1 - place : 0;
}

APART void move(State *s, int32_t piece, int32_t zone, int32_t place) {
  require_fit(piece, zone);
  if (ARENA && on_move) on_move(s, piece, zone);
  lift(s, piece);
  lay(s, piece, zone, above_place(s, zone, place));
}

/* Settled at once: a shuffle comes out the same whenever its cards are read. */
APART void shuffle(State *s, int32_t zone) {
  int32_t *cells = s->table.cells + ZONE_START[within(zone, ZONES)], size = s->table.sizes[zone];
  spend(s, size);
  if (HAS_MEMOS) s->moves[ZONE_KIND[zone]]++;
  for (int32_t i = 1; i < size; i++) {
    int32_t piece = cells[i], at = i;
    for (; at > 0; at--) {
      int32_t lower = cells[at - 1];
      if (FACES[lower] != FACES[piece] ? FACES[lower] < FACES[piece] : lower < piece || s->is_guess)
        break;
      cells[at] = lower;
    }
    cells[at] = piece;
  }
  for (uint64_t key = next_key(s, ZONE_STREAM[zone]); size > 1; size--) {
    int32_t pick = below(mix(key += GAMMA), size), piece = cells[pick];
    cells[pick] = cells[size - 1];
    cells[size - 1] = piece;
  }
}

APART int are_one_answer(const State *s, int32_t a, int32_t b, int32_t seat, int look) {
  if (a == b) return 1;
  int32_t zone = s->table.where[a];
  if (FACES[a] != FACES[b] || zone != s->table.where[b] || HOSTS_ZONES[a]) return 0;
  if (!look && !(ZONE_VIEWERS[zone] >> within(seat, PLAYERS) & 1)) return 0;
  for (int32_t i = FIELDS_START[a], j = FIELDS_START[b]; i < FIELDS_START[a + 1]; i++, j++) {
    const int32_t *x = s->table.values + FIELD_WORD[i], *y = s->table.values + FIELD_WORD[j];
    if (*x != *y || (FIELD_IS_LIST[i] && !same_items(x + 1, *x, y + 1, *y))) return 0;
  }
  return 1;
}

static inline int32_t distinct_pieces(
    const State *s, int32_t *to, const int32_t *from, int32_t count, int32_t seat, int look) {
  uint64_t seen = 0;
  int32_t kept = 0;
  for (int32_t i = 0; i < count; i++) {
    int32_t piece = within(from[i], PIECES);
    uint64_t bit = (uint64_t)1 << (FACES[piece] & 63);
    int32_t other = seen & bit ? 0 : kept;
    seen |= bit;
    while (other < kept && !are_one_answer(s, to[other], piece, seat, look)) other++;
    if (other < kept) continue;
    int32_t at = kept++;
    for (; look && at > 0 && FACES[to[at - 1]] > FACES[piece]; at--) to[at] = to[at - 1];
    to[at] = piece;
  }
  return kept;
}

/* Whether the list holds another piece that, keys aside, is the same answer. */
APART int has_copy(
    const State *s, const int32_t *from, int32_t count, int32_t piece, int32_t seat, int look) {
  for (int32_t i = 0; i < count; i++)
    if (FACES[from[i]] == FACES[piece] && from[i] != piece &&
        are_one_answer(s, from[i], piece, seat, look)) return 1;
  return 0;
}

/* As `distinct_pieces`, but copies merge only if their keys are equal. `keys` has `width` words
   for each piece, which need be set only where `has_copy` holds. */
APART int32_t distinct_by_keys(const State *s, int32_t *to, const int32_t *from, int32_t count,
                               const int32_t *keys, int32_t width, int32_t seat, int look) {
  int32_t kept = 0;
  for (int32_t i = 0; i < count; i++) {
    int32_t piece = from[i], other = 0;
    for (; other < i && from[other] != piece; other++)
      if (are_one_answer(s, from[other], piece, seat, look) &&
          same_items(keys + other * width, width, keys + i * width, width)) break;
    if (other < i) continue;
    int32_t at = kept++;
    for (; look && at > 0 && FACES[to[at - 1]] > FACES[piece]; at--) to[at] = to[at - 1];
    to[at] = piece;
  }
  return kept;
}
