/* What the search for combos and stalemates remembers between games: see `loops.h`. */
enum { MOST_FAVOURITES = 6, KEPT_TASTES = 32, BRANCH_KINDS = 256, LAP_KINDS = 1 << 14 };
enum { ENDS_TURN, GETS_PIECE, LOSES_PIECE, EFFECTS };

/* How all the players of one game answer. A favourite is any one piece with the face. */
typedef struct {
  int32_t count, favourites[MOST_FAVOURITES];
  int32_t setup, luck, is_thrifty, thins, prolongs;
  uint32_t habits; /* The seed of each branch's weights. */
  int32_t promise; /* How near its game came to a loop. */
} Taste;

typedef struct { int32_t given, effects[EFFECTS]; } Experience;

typedef struct {
  int32_t changed_count, changed[SOME(PIECES)]; /* A piece of each row that a variant wrote. */
  Taste kept[KEPT_TASTES];
  Experience branches[BRANCH_KINDS];
  int32_t wasted[LAP_KINDS], handed[LAP_KINDS]; /* By the hash of a kind of lap. */
} LoopMemory;
