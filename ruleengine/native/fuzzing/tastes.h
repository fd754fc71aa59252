/* Players who collect a few faces and keep using them, with luck on their side. They are the twins
   of those in `verify/loops/tastes.py`, and learn as `experience.py` does. */
enum { NEVER = 1, USUAL = 1 << 14, MOST_WEIGHED = 48, MOST_CHOSEN = 64 };

static Taste taste;
static int8_t favourite_number[SOME(PIECES)]; /* From 1, or 0 for any other piece. */

/* The turn in hand. It is over when another seat is asked. */
static struct {
  int32_t seat, last_branch, uses[MOST_FAVOURITES], chosen_count;
  struct { int32_t branch, piece, was_own; } chosen[MOST_CHOSEN];
  int32_t last_shuffle; /* How many pieces were in the latest that has been drawn from. */
} turn;

static inline int are_copies(int32_t piece, int32_t other) {
  return FACES[piece] == FACES[other] && PIECE_KIND[piece] == PIECE_KIND[other];
}

static void add_favourite(int32_t piece) {
  for (int32_t n = 0; n < taste.count; n++)
    if (are_copies(taste.favourites[n], piece)) return;
  if (taste.count < MOST_FAVOURITES) taste.favourites[taste.count++] = piece;
}

/* Each face is about as likely, however many copies it has. Copies have adjacent numbers. */
static int32_t any_face(void) {
  int32_t chosen = 0;
  for (int32_t piece = 0, faces = 0; piece < PIECES; piece++)
    if ((!piece || !are_copies(piece, piece - 1)) && one_in(++faces)) chosen = piece;
  return chosen;
}

/* A new taste, or one made from a taste whose game came near to a loop. */
static void choose_taste(void) {
  LoopMemory *memory = &search->loops;
  Taste *model = memory->kept + random_below(KEPT_TASTES), *rival = memory->kept + random_below(KEPT_TASTES);
  if (rival->promise > model->promise) model = rival;
  int32_t others = random_below(4);
  taste = (Taste){
    .setup = one_in(2) ? 0 : random_below(search->setup_count),
    .luck = one_in(4) ? 128 : 250,
    .is_thrifty = !one_in(3), .thins = one_in(2), .prolongs = !one_in(4),
    .habits = (uint32_t)random_bits(),
  };
  if (model->promise && one_in(2)) {
    model->promise -= model->promise / 16 + 1;
    if (!one_in(3)) taste = *model, taste.count = taste.promise = 0;
    for (int32_t n = 0; n < model->count; n++)
      if (!one_in(5)) add_favourite(model->favourites[n]);
    others = random_below(2);
  } else if (memory->changed_count && !one_in(6)) {
    for (int n = 1 + random_below(5); n--;) add_favourite(memory->changed[random_below(memory->changed_count)]);
  }
  for (others += !taste.count; PIECES && others--;) add_favourite(any_face());
  memset(favourite_number, 0, sizeof favourite_number);
  for (int32_t piece = 0; piece < PIECES; piece++)
    for (int32_t n = 0; n < taste.count; n++)
      if (are_copies(taste.favourites[n], piece)) favourite_number[piece] = (int8_t)(n + 1);
  memset(&turn, 0, sizeof turn);
  turn.seat = -1;
}

static void keep_taste(void) {
  Taste *place = search->loops.kept + random_below(KEPT_TASTES);
  if (taste.promise > place->promise) *place = taste;
}

static inline Experience *experience_of(int32_t branch) { return search->loops.branches + branch % BRANCH_KINDS; }

static int usually(int32_t branch, int effect) {
  return 3 * experience_of(branch)->effects[effect] > 2 * experience_of(branch)->given;
}

static void count_given(int32_t branch) {
  enum { MEMORY = 1 << 20 };
  Experience *known = experience_of(branch);
  if (++known->given < MEMORY) return;
  known->given /= 2;
  for (int effect = 0; effect < EFFECTS; effect++) known->effects[effect] /= 2;
}

/* A piece that the answer names, a favourite if it can be, or -1. */
static int32_t piece_in(const Offer *offer, int32_t index, int32_t *branch) {
  const int32_t *value = values_of(offer, index, branch);
  int32_t piece = -1;
  for (int32_t field = FIRST_FIELD[*branch]; field < FIRST_FIELD[*branch + 1]; field++, value++)
    if (is_piece(field, *value) && (piece < 0 || favourite_number[*value])) piece = *value;
  return piece;
}

static int32_t weight_for(int32_t branch, int is_favourite) {
  static const int32_t HABITS[] = {USUAL / 50, USUAL / 3, USUAL, USUAL, 3 * USUAL, 20 * USUAL};
  static const int32_t LIKINGS[] = {60 * USUAL, 300 * USUAL, 1500 * USUAL};
  uint32_t habit = combine(taste.habits, branch) >> 8;
  int32_t weight = HABITS[habit % 6], liking = habit / 18 % 10 ? LIKINGS[habit / 6 % 3] : NEVER;
  if (taste.thins && usually(branch, LOSES_PIECE)) return is_favourite ? NEVER : 30 * weight;
  if (is_favourite) return liking;
  if (taste.is_thrifty && usually(branch, GETS_PIECE)) return NEVER;
  return taste.prolongs && usually(branch, ENDS_TURN) ? weight / 64 : weight;
}

static int32_t pick_by_taste(const Offer *offer) {
  int32_t chosen = 0, total = 0;
  for (int32_t n = 0; n < smaller(offer->count, MOST_WEIGHED); n++) {
    int32_t index = offer->count > MOST_WEIGHED ? random_below(offer->count) : n, branch;
    int32_t piece = piece_in(offer, index, &branch);
    int32_t weight = weight_for(branch, piece >= 0 && favourite_number[piece]);
    if (random_below(total += weight) < weight) chosen = index;
  }
  return chosen;
}

/* Gives a favourite if it can, and each of them about as often. -1 leaves the draw to chance. */
static int32_t draw_by_taste(const int32_t *pieces, int32_t count, int32_t depth) {
  enum { STACKED_DEPTH = 12 };
  if (depth == 1) turn.last_shuffle = count;
  if (depth > STACKED_DEPTH || random_below(256) >= taste.luck) return -1;
  int32_t chosen = -1, found = 0;
  for (int32_t n = 0, met = 0; n < count; n++) {
    int32_t bit = 1 << favourite_number[pieces[n]];
    if (bit > 1 && !(met & bit) && one_in(++found)) chosen = n;
    met |= bit;
  }
  return chosen;
}

static inline int is_own(int32_t piece) { return ZONE_SEAT[game.table.where[piece]] == turn.seat; }

static void begin_turn(int32_t seat) {
  if (turn.seat >= 0) experience_of(turn.last_branch)->effects[ENDS_TURN]++;
  for (int32_t n = 0; n < turn.chosen_count; n++) {
    int32_t branch = turn.chosen[n].branch, was_own = turn.chosen[n].was_own;
    count_given(branch);
    if (was_own != is_own(turn.chosen[n].piece))
      experience_of(branch)->effects[was_own ? LOSES_PIECE : GETS_PIECE]++;
  }
  turn.seat = seat, turn.chosen_count = 0;
  memset(turn.uses, 0, sizeof turn.uses);
}

/* Notes an answer that is about to be given. Gives how often the turn has used a favourite. */
static int32_t note_answer(const Offer *offer, int32_t index) {
  if (offer->seat != turn.seat) begin_turn(offer->seat);
  int32_t piece = piece_in(offer, index, &turn.last_branch), kinds = 0, total = 0, most = 0;
  if (piece < 0) count_given(turn.last_branch);
  if (piece >= 0 && turn.chosen_count < MOST_CHOSEN) {
    turn.chosen[turn.chosen_count].branch = turn.last_branch;
    turn.chosen[turn.chosen_count].piece = piece;
    turn.chosen[turn.chosen_count++].was_own = is_own(piece);
  }
  if (piece >= 0 && favourite_number[piece]) turn.uses[favourite_number[piece] - 1]++;
  for (int32_t n = 0; n < taste.count; n++)
    kinds += !!turn.uses[n], total += turn.uses[n], most = larger(most, turn.uses[n]);
  /* If it keeps using one favourite, a smaller shuffle means that it needs less luck. */
  int32_t thinness = most > 3 && turn.last_shuffle ? 720 / (turn.last_shuffle + 1) : 0;
  taste.promise = larger(taste.promise, 15 * kinds + 10 * smaller(total, 12) + thinness);
  return total;
}
