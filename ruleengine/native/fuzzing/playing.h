/* Plays the live game: each answer and draw comes from the model tape, or else from the habits. */

static int32_t stop_at; /* The game waits at the question that comes after so many answers. */

/* A tactic may set these for one game, to answer and draw in the habits' place. -1 declines. */
static int32_t (*own_pick)(const Offer *offer);
static int32_t (*own_draw)(const int32_t *pieces, int32_t count, int32_t depth);

static void note_draw(int32_t stream, int32_t turn, int32_t depth, int32_t index, int32_t value) {
  REQUIRE(tape.draw_count < MOST_DRAWS);
  tape.draws[tape.draw_count++] = (Draw){stream, turn, depth, index, value, tape.pick_count};
}

APART int32_t roll(State *s, int32_t stream, const int32_t *sides, int32_t count) {
  int32_t turn = (int32_t)++s->turns[stream];
  const Draw *wanted = model_draw(stream, turn, 0);
  int32_t index = wanted ? position_of(wanted->value, sides, count) - 1 : -1;
  if (index < 0) index = habitual_draw(stream, sides, count, 0);
  note_draw(stream, turn, 0, index, sides[index]);
  return sides[index];
}

/* Gives how far above `low` it is. The two ends come up as often as all the rest. */
APART int32_t roll_wide(State *s, int32_t stream, int32_t low, int32_t count) {
  int32_t turn = (int32_t)++s->turns[stream];
  const Draw *wanted = model_draw(stream, turn, 0);
  int64_t index = wanted ? (int64_t)wanted->value - low : -1;
  if (index < 0 || index >= count)
    index = random_below(2) ? random_below(count) : random_below(2) * (count - 1);
  note_draw(stream, turn, 0, (int32_t)index, low + (int32_t)index);
  return (int32_t)index;
}

static int32_t first_with_face(const int32_t *pieces, int32_t count, int32_t face) {
  for (int32_t i = 0; i < count; i++)
    if (FACES[pieces[i]] == face) return i;
  return -1;
}

/* The twin of `settle` in `engine/operations/table.py`. An oracle names only a face, so the copy
   that is drawn must be the one that the interpreter will take. */
APART void settle(State *s, int32_t zone, int only_top) {
  Pending *rest = pending + zone;
  int32_t *cells = s->table.cells + ZONE_START[zone], stream = ZONE_STREAM[zone];
  int32_t turn = (int32_t)s->turns[stream];
  uint64_t key = mix(s->seed + STREAM_KEYS[stream] + (uint64_t)turn * GAMMA);
  while (rest->left > 1) {
    int32_t depth = ++rest->depth, seeded = below(mix(key + (uint64_t)depth * GAMMA), rest->left);
    const Draw *wanted = model_draw(stream, turn, depth);
    int32_t index = wanted ? first_with_face(cells, rest->left, wanted->value) : -1;
    if (index < 0 && own_draw && !has_drawn_long(1)) index = own_draw(cells, rest->left, depth);
    if (index < 0) index = habitual_draw(stream, cells, rest->left, 1);
    int32_t face = FACES[cells[index]];
    index = FACES[cells[seeded]] == face ? seeded : first_with_face(cells, rest->left, face);
    note_draw(stream, turn, depth, index, face);
    int32_t piece = cells[index];
    cells[index] = cells[--rest->left];
    cells[rest->left] = piece;
    if (only_top) break;
  }
  if (rest->left < 2) rest->left = 0;
}

APART void shuffle_lazily(State *s, int32_t zone) {
  int32_t *cells = s->table.cells + ZONE_START[within(zone, ZONES)], size = s->table.sizes[zone];
  spend(s, size);
  if (HAS_MEMOS) s->moves[ZONE_KIND[zone]]++;
  for (int32_t i = 1; i < size; i++) {
    int32_t piece = cells[i], at = i;
    for (; at > 0; at--) {
      int32_t lower = cells[at - 1];
      if (FACES[lower] != FACES[piece] ? FACES[lower] < FACES[piece] : lower < piece) break;
      cells[at] = lower;
    }
    cells[at] = piece;
  }
  s->turns[ZONE_STREAM[zone]]++;
  pending[zone] = (Pending){size > 1 ? size : 0, 0};
  if (ZONE_VIEWERS[zone]) settle(s, zone, 0);
}

/* The first sites are the sizes of the families of zones. */
APART void move_and_probe(State *s, int32_t piece, int32_t zone, int32_t place) {
  require_fit(piece, zone);
  int32_t origin = s->table.where[piece], left = pending[origin].left;
  const int32_t *cells = s->table.cells + ZONE_START[origin];
  if (left && !position_of(piece, cells + left, s->table.sizes[origin] - left)) settle(s, origin, 0);
  if (place && place <= pending[zone].left) settle(s, zone, 0);
  if (IN_TOGETHER(s)) move_and_note(s, piece, zone, place);
  else move(s, piece, zone, place);
  PROBE(ZONE_SITE[origin], s->table.sizes[origin]);
  PROBE(ZONE_SITE[zone], s->table.sizes[zone]);
}

static int32_t model_pick(const Offer *offer) {
  int32_t at = tape.pick_count;
  if (!model.tape || at >= model.answers) return -1;
  const Pick *pick = model.tape->picks + at;
  if (at == model.changed) return (pick->index + 1 + random_below(offer->count - 1)) % offer->count;
  if (pick->index < offer->count && key_of(offer, pick->index) == pick->key) return pick->index;
  for (int32_t index = 0; index < offer->count; index++)
    if (key_of(offer, index) == pick->key) return index;
  return pick->index % offer->count;
}

APART int32_t answer_question(
    State *s, int32_t question, const List *offers, int32_t seat, int32_t count, int even_if_forced) {
  if (count == 1 && !IS_ASKED(s, count, even_if_forced)) return choose(s, seat, count, 0);
  if (tape.pick_count >= stop_at) return s->given = -1, choose(s, seat, count, even_if_forced);
  int32_t first = FIRST_BRANCH[question], index = s->given;
  Offer offer = {question, within(seat, PLAYERS), count, FIRST_BRANCH[question + 1] - first, first, offers};
  if (index < 0) index = model_pick(&offer);
  if (index < 0 && own_pick) index = own_pick(&offer);
  if (index < 0) index = habitual_pick(&offer);
  s->given = within(index, count);
  tape.picks[tape.pick_count++] = (Pick){index, seat, key_of(&offer, index)};
  return choose(s, seat, count, even_if_forced);
}

static int guarded_run(int is_new) {
  if (setjmp(on_fault)) return stopped_by;
  if (is_new) set_up(&game, search->options[tape.setup], (uint32_t)tape.seed, 0);
  int status = run(&game);
  if (status == OVER) test_claims(&game);
  return status;
}

static int play_until(int32_t answers, int is_new) {
  int32_t before = tape.pick_count;
  stop_at = answers;
  int status = guarded_run(is_new);
  search->tally.work += 1 + tape.pick_count - before;
  if (!is_muted) search->tally.answers += tape.pick_count - before;
  if (status == FAULTED || status == OUT_OF_ROOM) hand_over(status, 0, tape.pick_count);
  return status;
}

/* Each of these gives `WAITING` if the game stands at a question. Then `game` holds the whole
   position, `game.asked` the seat and `game.answers` how many answers it has. A game that fails is
   handed over. After a game's last step, call `end_game`. */

/* Starts a game, and plays so many answers. */
static int begin(int32_t setup, int32_t seed, int32_t answers) {
  tape.setup = setup, tape.seed = seed, tape.pick_count = tape.draw_count = 0;
  memset(pending, 0, sizeof pending);
  return play_until(answers, 1);
}

/* Plays so many more answers. */
static int play_on(int32_t answers) { return play_until(tape.pick_count + answers, 0); }

/* Gives the answer at that index. */
static int give(int32_t index) { return game.given = index, play_on(1); }

/* Plays the start of a tape again. It counts as work, but not as answers tried. */
static int replay(const Tape *kept, int32_t answers) {
  follow(kept, answers);
  tape.habits = kept->habits;
  is_muted = 1;
  int status = begin(kept->setup, kept->seed, answers);
  is_muted = 0, model.tape = 0;
  return status;
}

/* Counts the game and keeps what was new in it. Call it before `restore`, `begin` or `replay`. */
static void end_game(int status) {
  enum { WORK_PER_GAME = 2 + sizeof(State) / 8192 };
  search->tally.games++, search->tally.ended += status == OVER;
  search->tally.work += WORK_PER_GAME;
  keep_gains();
}

/* The usual set-up comes first, and gets more games than any other. */
static int begin_afresh(int32_t answers) {
  int32_t setup = one_in(3) ? 0 : random_below(search->setup_count);
  return begin(setup, (int32_t)(random_bits() >> 33), answers);
}

static inline int should_return(void) { return search->find_count; }
