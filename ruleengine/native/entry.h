/* What Python calls. */

static int run(State *s) {
  forget(s);
  REQUIRE(MAIN(s, s->stack, 0));
  s->guesser = 0;
  return s->outcome.ending < 0 ? WAITING : OVER;
}

static void set_up(State *s, const int32_t *options, uint64_t seed, int plays_on) {
  heed_signals();
  memset(s, 0, offsetof(State, table.cells));
  s->given = s->seat = s->outcome.ending = -1;
  s->plays_on = plays_on;
  s->seed = mix(seed);
  for (int seat = 0; seat < PLAYERS; seat++) s->bots[seat] = mix(s->seed + BOT_KEYS[seat]);
  copy(s->options, OPTIONS, options, OPTIONS);
  for (int32_t piece = 0; piece < PIECES; piece++) lay(s, piece, HOMES[piece], 0);
  s->work = WORK_BETWEEN_ANSWERS;
  s->stack[0] = 0;
  forget(s);
  REQUIRE(!SETUP(s, s->stack, 0));
  s->work = WORK_BETWEEN_ANSWERS, s->overtime.laps = 0;
  s->stack[0] = 0;
}

EXPORT int state_size(void) { return (int)sizeof(State); }
EXPORT void watch_signals(int (*check)(void)) { is_interrupted = check; }
EXPORT void read_outcome(const State *s, Outcome *outcome) { *outcome = s->outcome; }
EXPORT void read_table(const State *s, Table *table) { *table = s->table; }

/* Plays up to the first question. */
EXPORT int start(State *s, const int32_t *options, uint64_t seed) {
  if (setjmp(on_fault)) return stopped_by;
  set_up(s, options, seed, 0);
  return run(s);
}

/* Answers the waiting question, and plays up to the next. */
EXPORT int answer(State *s, int32_t index) {
  if (s->outcome.ending >= 0 || index < 0 || index >= s->answers + s->unlisted) return FAULTED;
  if (setjmp(on_fault)) return stopped_by;
  s->given = index;
  return run(s);
}

/* Plays the numbered games of a run with random bots, and gives how many did not finish.
   The ending of such a game is its reason, negated. */
EXPORT int play_out(State *s, const int32_t *options, uint64_t seed, int64_t first, int32_t count,
                    Outcome *outcomes) {
  volatile int32_t done = 0, unfinished = 0;
  if (setjmp(on_fault)) {
    if (stopped_by == INTERRUPTED) return count - done;
    outcomes[done++].ending = -stopped_by;
    unfinished++;
  }
  for (; done < count; done++) {
    set_up(s, options, mix(mix(seed) + (uint64_t)(first + done + 1) * GAMMA) >> 11, 1);
    run(s);
    outcomes[done] = s->outcome;
  }
  return unfinished;
}

/* The halves of a square are summed apart, so that no total can overflow. */
typedef struct {
  int64_t answers, endings[SOME(ENDINGS)], wins[PLAYERS][PLAYERS];
  int64_t sums[PLAYERS + METRICS], high[PLAYERS + METRICS], low[PLAYERS + METRICS];
} Totals;

EXPORT void add_up(const Outcome *outcomes, int32_t count, Totals *totals) {
  for (const Outcome *game = outcomes; game < outcomes + count; game++) {
    if (game->ending < 0) continue;
    totals->answers += game->answered;
    totals->endings[game->ending]++;
    for (int i = 1; i <= game->winners[0]; i++)
      totals->wins[game->winners[i]][game->winners[0] - 1]++;
    for (int i = 0; i < PLAYERS + METRICS; i++) {
      int64_t value = i < PLAYERS ? game->scores[1 + i] : game->metrics[i - PLAYERS];
      totals->sums[i] += value;
      totals->high[i] += value * value >> 32;
      totals->low[i] += value * value & UINT32_MAX;
    }
  }
}
