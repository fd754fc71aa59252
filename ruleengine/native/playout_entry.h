/* How the playout build sets a game up and plays it. */

static void draw_ahead(State *s, uint64_t seed) {
  s->seed = mix(seed);
  for (int seat = 0; seat < PLAYERS; seat++)
    s->bot_bits[seat] = mix(s->bots[seat] = mix(s->seed + BOT_KEYS[seat]) + GAMMA);
  for (int die = 0; die < DICE; die++) s->die_bits[die] = next_key(s, die);
}

/* Every game of a run starts from the same table, unless chance has a hand in setting it up. */
static struct {
  int is_known;
  unsigned char head[offsetof(State, table.cells)];
  int32_t pieces[SOME(PIECES)], piles[SOME(PIECES)], pile_count;
} opening;

static void keep_opening(const State *s) {
  memcpy(opening.head, s, sizeof opening.head);
  int32_t *pieces = opening.pieces, count = 0;
  for (int32_t zone = 0; zone < ZONES; zone++) {
    if (!s->table.sizes[zone]) continue;
    opening.piles[count++] = zone;
    memcpy(pieces, s->table.cells + ZONE_START[zone], s->table.sizes[zone] * sizeof *pieces);
    pieces += s->table.sizes[zone];
  }
  opening.pile_count = count, opening.is_known = 1;
}

static void copy_opening(State *s) {
  memcpy(s, opening.head, sizeof opening.head);
  const int32_t *pieces = opening.pieces;
  for (int32_t i = 0; PIECES && i < opening.pile_count; i++) {
    int32_t zone = opening.piles[i];
    memcpy(s->table.cells + ZONE_START[zone], pieces, s->table.sizes[zone] * sizeof *pieces);
    pieces += s->table.sizes[zone];
  }
}

static void begin_run(void) { opening.is_known = 0; }

static void play_at_random(State *s, const int32_t *options, uint64_t seed) {
  heed_signals();
  if (!SETUP_IS_FIXED || UNLIKELY(!opening.is_known)) {
    lay_out(s, options);
    if (!SETUP_IS_FIXED) draw_ahead(s, seed);
    s->next_check = smaller(256, ANSWERS_PER_GAME + 1);
    REQUIRE(!SETUP(s, 0));
    s->work = WORK_BETWEEN_ANSWERS, s->overtime.laps = 0;
    if (SETUP_IS_FIXED) keep_opening(s);
  }
  if (SETUP_IS_FIXED) copy_opening(s), draw_ahead(s, seed);
  forget(s);
  REQUIRE(MAIN(s, 0));
#if IS_PROFILED
  running_line = 0;
#endif
}
