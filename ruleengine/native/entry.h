/* What Python calls in every build. */

EXPORT int state_size(void) { return (int)sizeof(State); }
EXPORT void watch_signals(int (*check)(void)) { is_interrupted = check; }
EXPORT void read_outcome(const State *s, Outcome *outcome) { *outcome = s->outcome; }
EXPORT void read_table(const State *s, Table *table) { *table = s->table; }

/* Plays the numbered games of a run with random bots, and gives how many did not finish.
   The ending of such a game is its reason, negated. */
EXPORT int play_out(State *s, const int32_t *options, uint64_t seed, int64_t first, int32_t count,
                    Outcome *outcomes) {
  volatile int32_t done = 0, unfinished = 0;
  begin_run();
  if (setjmp(on_fault)) {
    if (stopped_by == INTERRUPTED) return count - done;
    outcomes[done++].ending = -stopped_by;
    unfinished++;
  }
  for (; done < count; done++) {
    play_at_random(s, options, mix(mix(seed) + (uint64_t)(first + done + 1) * GAMMA) >> 11);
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
