/* Looks for combos and stalemates. When a question comes round again with as many pieces in each
   zone, the players may give the answers since then again and again, under fair chance. A lap that
   lasts is handed over, and `verify/loops` judges it. */
enum { LONGEST_SEARCH = 300, LONGEST_LAP = 24, LAPS_TO_LAST = 40, LAP_PATIENCE = 200 };

static struct { uint32_t outline; int32_t branch; } asked_before[LONGEST_SEARCH];

/* The picks from `first` to `end`, while they are being repeated. `at` is the next to give. */
static struct {
  int32_t first, end, at, laps, is_shared;
  uint32_t same, alike; /* Hashes of its answers, and of their branches. */
  int32_t values[SOME(VALUE_WORDS)];
} lap;

/* A lap that takes pieces has the same sizes only once none are left, so some games ignore sizes. */
static int is_outline_loose;

static inline int is_repeating(void) { return lap.end > 0; }

static uint32_t outline_of(const Offer *offer) {
  uint32_t outline = combine(combine(0, offer->id), offer->seat);
  for (int32_t zone = 0; zone < ZONES && !is_outline_loose; zone++) outline = outline * 31 + (uint32_t)game.table.sizes[zone];
  return outline;
}

static int32_t index_of_pick(const Offer *offer, const Pick *pick) {
  for (int32_t index = 0; pick->seat == offer->seat && index < offer->count; index++)
    if (key_of(offer, index) == pick->key) return index;
  return -1;
}

/* Starts to repeat the picks since an earlier question like this one, if that seems worth it. */
static void look_back(const Offer *offer) {
  int32_t now = tape.pick_count, first = -1;
  for (int32_t at = now - 1, found = 0; at >= larger(0, now - LONGEST_LAP); at--)
    if (asked_before[at].outline == asked_before[now].outline && one_in(++found)) first = at;
  if (first < 0 || index_of_pick(offer, tape.picks + first) < 0) return;
  lap.same = lap.alike = 0, lap.is_shared = 0;
  for (int32_t at = first; at < now; at++) {
    lap.same += combine(0, (int32_t)tape.picks[at].key);
    lap.alike |= 1u << asked_before[at].branch % 31;
    lap.is_shared |= tape.picks[at].seat != offer->seat;
  }
  lap.alike = combine(lap.alike, lap.is_shared);
  const int32_t *wasted = search->loops.wasted;
  int32_t waste = wasted[lap.same % LAP_KINDS] + wasted[lap.alike % LAP_KINDS] / 256;
  if (!one_in(1 + smaller(waste / LAP_PATIENCE, 200))) return;
  lap.first = lap.at = first, lap.end = now, lap.laps = 0;
  memcpy(lap.values, game.table.values, sizeof lap.values);
}

static void stop_repeating(void) {
  int32_t *wasted = search->loops.wasted, cost = tape.pick_count - lap.end;
  wasted[lap.same % LAP_KINDS] = smaller(FARTHEST, wasted[lap.same % LAP_KINDS] + cost);
  wasted[lap.alike % LAP_KINDS] = smaller(FARTHEST / 2, wasted[lap.alike % LAP_KINDS] + cost);
  lap.end = 0;
}

/* The interpreter is slow, so it gets ever fewer of the laps with the same branches and trend. */
static void hand_over_lap(void) {
  uint32_t kind = lap.alike;
  for (int32_t word = 0; word < VALUE_WORDS; word++)
    if (game.table.values[word] - (int64_t)lap.values[word] >= LAPS_TO_LAST / 4) kind = combine(kind, word);
  int32_t count = ++search->loops.handed[kind % LAP_KINDS];
  if (!(count & (count - 1)))
    hand_over(LOOP, lap.end, smaller(tape.pick_count, lap.end + 3 * (lap.end - lap.first)));
}

/* The lap's next answer, or -1. One player may skip those that a draw has not brought. */
static int32_t repeat_lap(const Offer *offer) {
  int32_t length = lap.end - lap.first;
  for (int32_t skipped = 0; skipped < (lap.is_shared ? 1 : length); skipped++) {
    int32_t index = index_of_pick(offer, tape.picks + lap.at);
    if (++lap.at == lap.end) lap.at = lap.first, lap.laps++;
    if (index >= 0) return index;
  }
  return -1;
}

static int32_t pick_for_loops(const Offer *offer) {
  int32_t now = tape.pick_count, index = -1, is_in_search = now < LONGEST_SEARCH;
  if (is_in_search) asked_before[now].outline = outline_of(offer);
  if (is_in_search && !is_repeating()) look_back(offer);
  if (is_repeating() && (index = repeat_lap(offer)) < 0) stop_repeating();
  if (is_repeating() && lap.laps >= LAPS_TO_LAST) {
    hand_over_lap();
    stop_repeating();
    stop_at = 0;
  }
  if (index < 0) index = pick_by_taste(offer);
  /* A turn that lives on stacked luck would otherwise take up the whole game. */
  if (!is_repeating() && note_answer(offer, index) > LONGEST_LAP) index = random_below(offer->count);
  if (is_in_search) values_of(offer, index, &asked_before[now].branch);
  else if (!is_repeating()) stop_at = 0;
  return index;
}

static int32_t draw_for_loops(const int32_t *pieces, int32_t count, int32_t depth) {
  return is_repeating() ? -1 : draw_by_taste(pieces, count, depth);
}

static void play_for_loops(void) {
  fair_habits();
  choose_taste();
  lap.end = 0, is_outline_loose = one_in(4);
  own_pick = pick_for_loops, own_draw = draw_for_loops;
  int status = begin(taste.setup, (int32_t)(random_bits() >> 33), TO_THE_END);
  own_pick = 0, own_draw = 0;
  if (is_repeating()) stop_repeating();
  keep_taste();
  end_game(status);
}

/* Tells the search of a piece whose row a variant wrote, to be a favourite more often. */
EXPORT void add_changed_piece(Search *opened, int32_t piece) {
  LoopMemory *memory = &opened->loops;
  if (memory->changed_count < PIECES) memory->changed[memory->changed_count++] = piece;
}
