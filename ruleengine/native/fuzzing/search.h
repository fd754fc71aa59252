/* All that one search remembers between calls. Several may share a loaded library. */

/* For each site, the fuzzer tries to make the value lower, higher, and nearer to the other result. */
enum { LOWER, HIGHER, NEARER, AIMS };

/* A game that got to `gap` after so many answers. A smaller gap is better. */
typedef struct { Tape *tape; int32_t gap, answers; } Route;

/* The first routes are the earliest for each gap. The rest are recent ones, which keep it varied. */
enum { EARLIEST_ROUTES = 18, ROUTES = 24 };
typedef struct {
  Route routes[ROUTES];
  int32_t best, is_started, gains, rarity, stale;
  int32_t is_common;         /* Whether one of the first games got to its site. */
  int32_t climb_best, stuck; /* As `best` and `stale`, but since the climb last started over. */
  int32_t is_noted; /* Whether the game in hand has a gain here. */
} Target;

typedef struct { int32_t results, least, most; } Seen;

/* Why a game goes to the interpreter. `FAULTED` and `OUT_OF_ROOM` are reasons too. */
enum { NEW_WAY = INTERRUPTED + 1, LOOP, CLAIM_MET };
enum { MOST_FINDS = 64, MOST_WAYS = 32 };

/* The interpreter is to play `answers` of the tape. A loop runs from `first` answers to there.
   Each of the `ways` is twice a site, plus its result. With more than fit, there are none. */
typedef struct {
  Tape *tape;
  int32_t reason, answers, first, way_count, ways[MOST_WAYS];
} Find;

enum { MERITS = 1 << 14, MOST_SETUPS = 128, MOST_TACTICS = 8 };
typedef struct { int32_t total, count; } Merit;

typedef struct {
  int64_t games, ended, answers, work, news;
} Tally;

typedef struct {
  Tally tally;
  uint64_t random_state;
  int64_t spent[MOST_TACTICS];
  int32_t tactics;        /* A bit for each that is in use. */
  int32_t setup_count, options[MOST_SETUPS][SOME(OPTIONS)];
  int32_t biased_answers; /* After so many, play is uniform, so that stalling ends. */
  int32_t pursued;        /* The target that has just gained, or -1. */
  int32_t find_count;
  Find finds[MOST_FINDS];
  Route line;             /* How far the skilled game has got. */
  LoopMemory loops;
  Merit merits[MERITS];
  Window dull[SOME(SITES)];
  Seen seen[SOME(SITES)];
  Target targets[SOME(SITES) * AIMS];
} Search;

static Search *search;

/* Queues the live game for the interpreter. Gives null if there is no room. */
static Find *hand_over(int32_t reason, int32_t first, int32_t answers) {
  Tape *kept = search->find_count < MOST_FINDS ? copy_tape() : 0;
  if (!kept) return 0;
  Find *find = search->finds + search->find_count++;
  *find = (Find){kept, reason, answers, first};
  return find;
}
