/* A tape is one game as data. The interpreter can play it again, and so can the fuzzer. */
#include <stdlib.h>

/* `key` stands for what was answered, whichever copy of a piece it was and wherever it was listed. */
typedef struct { int32_t index, seat; uint32_t key; } Pick;

/* A roll has no `depth`. `value` is the side or the face, and `answers` were given before it. */
typedef struct { int32_t stream, turn, depth, index, value, answers; } Draw;

/* How the players of one game lean, and how its chance is loaded: see `habits.h`. */
enum { GENES = 256 };
typedef struct {
  int32_t lapses, habitual, loaded; /* Each out of 256. */
  int32_t is_alike;                 /* Whether all seats have the same habits. */
  int32_t skilled;                  /* A bit for each seat that plays by what has won. */
  uint8_t genes[GENES];
} Habits;

typedef struct {
  int32_t setup, seed, pick_count, draw_count;
  Pick *picks;
  Draw *draws;
  int32_t users;
  Habits habits;
} Tape;

enum { MOST_DRAWS = 1 << 19 };
static Pick live_picks[ANSWERS_PER_GAME + 1];
static Draw live_draws[MOST_DRAWS];

/* The game that is being played. */
static State game;
static Tape tape = {.picks = live_picks, .draws = live_draws};

static uint64_t random_state;
static inline uint64_t random_bits(void) { return mix(random_state += GAMMA); }
static inline int32_t random_below(int32_t count) { return below(random_bits(), count); }
static inline int one_in(int32_t count) { return !random_below(count); }

static inline uint32_t combine(uint32_t hash, int32_t value) {
  hash = (hash + (uint32_t)value + 1) * 0x9E3779B1u;
  return hash ^ hash >> 15;
}

/* A copy of the live tape, which lasts until its last user drops it. Null if memory has run out. */
static Tape *copy_tape(void) {
  size_t picks = (size_t)tape.pick_count * sizeof(Pick);
  size_t draws = (size_t)tape.draw_count * sizeof(Draw);
  Tape *kept = malloc(sizeof *kept + picks + draws);
  if (!kept) return 0;
  *kept = tape;
  kept->users = 1;
  kept->picks = memcpy(kept + 1, tape.picks, picks);
  kept->draws = memcpy(kept->picks + tape.pick_count, tape.draws, draws);
  return kept;
}

static Tape *share(Tape *kept) { return kept->users++, kept; }

static void drop(Tape *kept) {
  if (kept && !--kept->users) free(kept);
}

/* A position to come back to. It is good while the live tape still starts as it did then. */
typedef struct {
  State state;
  Pending pending[SOME(ZONES)];
  int32_t pick_count, draw_count;
} Snapshot;

APART void save(Snapshot *to) {
  clone(&to->state, &game);
  memcpy(to->pending, pending, sizeof pending);
  to->pick_count = tape.pick_count, to->draw_count = tape.draw_count;
}

APART void restore(const Snapshot *from) {
  clone(&game, &from->state);
  memcpy(pending, from->pending, sizeof pending);
  tape.pick_count = from->pick_count, tape.draw_count = from->draw_count;
}

/* The tape that the game follows for as long as it fits, up to `answers` answers. One pick may be
   `changed`, and each draw is made afresh with a chance of `redrawn` in 65,536. */
static struct { const Tape *tape; int32_t answers, changed, redrawn; } model;

enum { DRAW_BUCKETS = 1 << 17, MOST_MODEL_DRAWS = DRAW_BUCKETS / 2 };
static int32_t draw_buckets[DRAW_BUCKETS];
static uint32_t draw_mask;

static int32_t *draw_bucket(int32_t stream, int32_t turn, int32_t depth) {
  for (uint32_t at = combine(combine(combine(0, stream), turn), depth);; at++) {
    int32_t *bucket = draw_buckets + (at & draw_mask);
    if (!*bucket) return bucket;
    const Draw *draw = model.tape->draws + *bucket - 1;
    if (draw->stream == stream && draw->turn == turn && draw->depth == depth) return bucket;
  }
}

static void follow(const Tape *kept, int32_t answers) {
  int32_t count = smaller(kept->draw_count, MOST_MODEL_DRAWS);
  model.tape = kept, model.answers = answers, model.changed = -1, model.redrawn = 0;
  for (draw_mask = 1; draw_mask < 2 * (uint32_t)count - !!count;) draw_mask = 2 * draw_mask + 1;
  memset(draw_buckets, 0, (draw_mask + 1) * sizeof *draw_buckets);
  for (int32_t n = 0; n < count; n++)
    *draw_bucket(kept->draws[n].stream, kept->draws[n].turn, kept->draws[n].depth) = n + 1;
}

static const Draw *model_draw(int32_t stream, int32_t turn, int32_t depth) {
  if (!model.tape || tape.pick_count > model.answers) return 0;
  int32_t found = *draw_bucket(stream, turn, depth);
  if (!found || (model.redrawn && random_below(65536) < model.redrawn)) return 0;
  return model.tape->draws + found - 1;
}
