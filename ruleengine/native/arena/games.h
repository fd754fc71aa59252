/* Plays numbered games with a bot in each seat. `arena/games.py` has the same structs. */
enum { CUT_OFF = INTERRUPTED + 1 };
enum { RANDOM_PLAYER, POLICY_PLAYER, SEARCH_PLAYER };

typedef struct {
  int32_t kind, narrowing_count;
  const Narrowing *narrowings;
  const Policy *policy;
  int32_t iterations; /* Of a search, which a policy may guide. 0 is `greedy`. */
} Player;

typedef struct {
  uint64_t seed;
  const int64_t *numbers;
  int32_t count, rotate, limit, is_tracked;
  const int32_t *options;
  const Player *players; /* By seat, in game 0. */
  Traces *traces;        /* Or null. */
} Series;

static struct {
  const Series *series;
  const State *game; /* Not one that a bot imagines. */
  const Player *seats[PLAYERS];
  int is_cut_off;
  Shortlist left;    /* The answers that the bot at hand may pick from, if it has narrowings. */
} referee;

static inline uint64_t decision_bits(State *s, int32_t seat) {
  return mix(s->bots[seat] += GAMMA);
}

/* The seat's answer, or -1 if the game is to wait for `search_for_answer`. */
static int32_t pick_answer(State *s, const Question *question) {
  const Player *player = referee.seats[question->seat];
  if (player->narrowing_count)
    narrow_answers(s, question, player->narrowings, player->narrowing_count, &referee.left);
  if (player->kind == SEARCH_PLAYER) return -1;
  uint64_t bits = decision_bits(s, question->seat);
  const uint8_t *allowed = player->narrowing_count ? referee.left.allowed : 0;
  if (player->kind == POLICY_PLAYER) return policy_pick(player->policy, s, question, allowed, bits);
  if (!allowed && question->unlisted) return question->count + below(bits, question->unlisted);
  return allowed ? pick_from_shortlist(&referee.left, bits) : below(bits, question->count);
}

/* The answer of the seat `s->asked`, whose game is waiting at the question. If the player has
   narrowings, it must be one of `referee.left`. */
static int32_t search_for_answer(State *s, const Player *player) {
  uint64_t bits = decision_bits(s, s->asked);
  const uint8_t *allowed = player->narrowing_count ? referee.left.allowed : 0;
  if (player->policy) return guided_pick(player->policy, s, player->iterations, allowed, bits);
  return search_pick(s, player->iterations, allowed, bits);
}

static void referee_question(State *s, const Question *question) {
  if (question->is_asked && s->given < 0) {
    if (s->outcome.answered >= referee.series->limit) {
      /* The interpreter starts every seat of a `together` at once, and may have met a fault in a
         later one by now. So the game plays on to the join, to look for it. */
      if (!IN_TOGETHER(s)) stop(CUT_OFF);
      referee.is_cut_off = 1;
      s->given = below(decision_bits(s, question->seat), question->count);
      return;
    }
    if ((s->given = pick_answer(s, question)) < 0) return;
  }
  if (!referee.series->traces) return;
  int32_t pick = question->is_asked ? s->given : 0;
#if WIDE_FIELDS
  if (pick >= question->count) pick = nearest_listed(pick - question->count, 0);
#endif
  trace_question(s, question, pick);
}

static void referee_together(State *s) {
  if (s != referee.game) return;
  if (referee.is_cut_off) stop(CUT_OFF);
  if (referee.series->traces) trace_together(s);
}

static void stop_refereeing(void) {
  on_question = 0;
  on_together = 0;
  on_move = 0;
}

static void play_game(State *s, const Series *series, int64_t number) {
  uint64_t seed = mix(mix(series->seed) + (uint64_t)(number + 1) * GAMMA) >> 11;
  int32_t turn = series->rotate ? (int32_t)(number % PLAYERS) : 0;
  for (int seat = 0; seat < PLAYERS; seat++)
    referee.seats[(seat + turn) % PLAYERS] = series->players + seat;
  referee.is_cut_off = 0;
  stop_refereeing();
  if (series->is_tracked) set_up_tracked(s, series->options, seed);
  else set_up(s, series->options, seed, 0);
  s->plays_on = 0;
  on_question = referee_question;
  on_together = referee_together;
  if (series->traces) {
    on_move = trace_move;
    begin_trace();
  }
  while (run(s) == WAITING) {
    on_question = 0;
    s->given = search_for_answer(s, referee.seats[s->asked]);
    on_question = referee_question;
  }
  if (referee.is_cut_off) stop(CUT_OFF);
}

/* Gives how many games it played. The ending of one that did not finish is its reason, negated.
   It stops early after a game that is out of room, and when the traces are full. */
EXPORT int play_series(State *s, const Series *series, Outcome *outcomes) {
  volatile int32_t done = 0, count = series->count;
  Traces *traces = series->traces;
  referee.series = series;
  referee.game = s;
  if (traces) open_traces(traces, s);
  if (setjmp(on_fault)) {
    outcomes[done++].ending = -stopped_by;
    if (stopped_by == INTERRUPTED || stopped_by == OUT_OF_ROOM) count = done;
  }
  for (; done < count && !(traces && traces->name_count > MOST_NAMES / 2); done++) {
    play_game(s, series, series->numbers[done]);
    if (traces && !end_trace(s, done)) break;
    outcomes[done] = s->outcome;
  }
  stop_refereeing();
  return done;
}

/* As `add_up`, for one game in every `step`. */
EXPORT void add_up_every(const Outcome *outcomes, int32_t first, int32_t stop, int32_t step, Totals *totals) {
  for (int32_t game = first; game < stop; game += step) add_up(outcomes + game, 1, totals);
}
