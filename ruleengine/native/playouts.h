/* What only the playout build has: random answers, and moves with few branches to mispredict. */

#if IS_PROFILED
EXPORT volatile int32_t running_line; /* See `profiling.py`. */
#endif

__attribute__((cold)) APART void check_length(State *s) {
  REQUIRE(s->outcome.answered <= ANSWERS_PER_GAME);
  s->next_check = smaller(s->outcome.answered + 256, ANSWERS_PER_GAME + 1);
  look_for_signals();
}

/* As `choose`. Bits are drawn a turn ahead, so the processor learns sooner which way play goes. */
static inline int32_t pick_at_random(State *s, int32_t seat, int32_t count, int is_asked) {
  if (UNLIKELY(!is_asked)) {
    spend(s, WORK_PER_TURN);
    return 0;
  }
  int32_t pick = below(s->bot_bits[seat], count);
  s->bot_bits[seat] = mix(s->bots[seat] += GAMMA);
  s->work = WORK_BETWEEN_ANSWERS, s->overtime.laps = 0;
  if (UNLIKELY(++s->outcome.answered >= s->next_check)) check_length(s);
  return pick;
}

static inline int32_t roll_below(State *s, int32_t stream, int32_t count) {
  int32_t pick = below(s->die_bits[stream], count);
  s->die_bits[stream] = next_key(s, stream);
  return pick;
}

static inline void put_on(State *s, int32_t piece, int32_t zone, int32_t kind) {
  s->table.cells[ZONE_START[zone] + s->table.sizes[zone]++] = piece;
  s->table.where[piece] = zone;
  if (HAS_MEMOS) s->moves[kind]++;
}

APART void move_onto(State *s, int32_t piece, int32_t zone, int32_t kind) {
  lift(s, piece);
  put_on(s, piece, zone, kind);
}

static inline void move_top(State *s, int32_t from, int32_t to, int32_t kind) {
  REQUIRE(s->table.sizes[from] > 0);
  put_on(s, s->table.cells[ZONE_START[from] + --s->table.sizes[from]], to, kind);
}

APART void move_all(State *s, int32_t from, int32_t to, int32_t kind) {
  int32_t count = s->table.sizes[from], *pieces = s->table.cells + ZONE_START[from];
  spend(s, (int64_t)count * WORK_PER_TURN);
  s->table.sizes[from] = 0;
  int32_t *top = s->table.cells + ZONE_START[to] + s->table.sizes[to];
  s->table.sizes[to] += count;
  for (int32_t i = 0; i < count; i++) s->table.where[top[i] = pieces[i]] = to;
  if (HAS_MEMOS) s->moves[kind]++;
}

/* As `next_seat`, where no seat can notice what another does. */
static inline int next_separate_seat(State *s, int32_t *join) {
  s->work = s->entry_work, s->overtime = s->entry_overtime;
  s->seat = join[JOIN_SEATS] ? __builtin_ctz((unsigned)join[JOIN_SEATS]) : -1;
  join[JOIN_SEATS] &= join[JOIN_SEATS] - 1;
  return s->seat >= 0;
}
