/* The ways to spend the search's work. Each call of one plays a few games. */
enum { TO_THE_END = 2 * ANSWERS_PER_GAME, LONGEST_BIASED = 5000 };

static Snapshot fork_point;

static void play_uniformly(void) {
  fair_habits();
  int status = begin_afresh(TO_THE_END);
  if (status == OVER) {
    learn_merits();
    if (!tape.setup && tape.pick_count > search->biased_answers)
      search->biased_answers = smaller(tape.pick_count, LONGEST_BIASED);
  }
  end_game(status);
}

static void play_with_habits(void) {
  new_habits();
  end_game(begin_afresh(TO_THE_END));
}

/* Every seat gives the answers that have won most, and the result teaches them more. */
static void play_by_merit(void) {
  fair_habits();
  tape.habits.skilled = -1;
  int status = begin_afresh(TO_THE_END);
  if (status == OVER) learn_merits();
  end_game(status);
}

/* Most games stop a short way past the place of interest, so a long game costs little more. */
static int32_t a_little_further(void) {
  static const int32_t LENGTHS[] = {4, 12, 12, 30, 30, 60, 120, 240};
  return one_in(search->biased_answers / 40 + 1) ? TO_THE_END : LENGTHS[random_below(8)];
}

/* Each order of size is as likely, from 0 up to `most`. */
static int32_t any_size(int32_t most) {
  return smaller(most, random_below(1 << random_below(bit_length(most) + 1)));
}

/* Follows the model from `from` answers on, but for one answer or a few draws. */
static void edit_model(const Route *route, int32_t from) {
  int32_t draws = 0, span = route->answers - from;
  for (int32_t n = 0; n < route->tape->draw_count; n++)
    draws += route->tape->draws[n].answers > from && route->tape->draws[n].answers <= route->answers;
  model.tape = route->tape, model.answers = route->answers, model.changed = -1, model.redrawn = 0;
  if (draws && (one_in(2) || route->answers <= larger(0, from)))
    model.redrawn = (65536 << random_below(3)) / draws;
  else
    model.changed = larger(0, from) + any_size(larger(0, span - 1));
}

/* Goes back along a route to the target, takes a snapshot, and tries some ways on from there. */
static void pursue(int32_t number) {
  enum { FEWEST_TRIES = 6, MOST_TRIES = 48, TRIES_PER_REPLAY = 4 };
  if (number >= 0) note_attempt(search->targets + number);
  const Route *chosen = number < 0 ? 0 : choose_route(search->targets + number);
  search->pursued = -1;
  if (!chosen) {
    watch(number), play_with_habits(), watch(-1);
    return;
  }
  Route route = *chosen;
  share(route.tape);
  int32_t how = random_below(100), is_edit = how >= 72;
  int32_t back = how < 40 ? 0 : 1 + (is_edit && one_in(2) ? random_below(route.answers + 1) : any_size(route.answers));
  int32_t from = how < 12 ? -1 : route.answers - back; /* -1 is before the first draw. */
  if (from >= 0 && replay(route.tape, from) != WAITING) /* The route ends with its game. */
    if (--from >= 0 && replay(route.tape, from) != WAITING) from = -1;
  if (from >= 0) save(&fork_point);
  if (is_edit) follow(route.tape, route.answers);
  watch(number);
  int64_t enough = search->tally.work + TRIES_PER_REPLAY * from;
  for (int tries = 0; tries < MOST_TRIES && !should_return(); tries++) {
    if (search->pursued >= 0 || (tries >= FEWEST_TRIES && search->tally.work >= enough)) break;
    int32_t answers = route.answers + a_little_further();
    inherit_habits(&route.tape->habits);
    if (is_edit) edit_model(&route, from);
    if (from >= 0) restore(&fork_point), end_game(play_on(answers - from));
    else if (is_edit) end_game(begin(route.tape->setup, route.tape->seed, answers));
    else end_game(begin_afresh(answers));
  }
  watch(-1);
  model.tape = 0;
  drop(route.tape);
}

static void pursue_near_miss(void) {
  int32_t last = search->pursued;
  pursue(last >= 0 && weight_of(last) ? last : choose_target(1));
}

static void pursue_extreme(void) { pursue(choose_target(0)); }

/* How well the seat has done: by the result if there is one, or else by its lead. */
static int64_t prospects(int status, int32_t seat) {
  const int64_t WIN = (int64_t)1 << 40;
  int32_t standings[PLAYERS], rival = PLAYERS > 1 ? INT32_MIN : 0;
  const int32_t *winners = game.outcome.winners;
  is_muted = 1;
  int is_known = status <= OVER && read_standings(&game, standings);
  is_muted = 0;
  for (int32_t other = 0; other < PLAYERS && is_known; other++)
    if (other != seat) rival = larger(rival, standings[other]);
  int64_t lead = is_known ? 2 * (int64_t)standings[seat] - rival : 0;
  if (status != OVER || !*winners) return lead;
  return lead + (position_of(seat, winners + 1, *winners) ? WIN / *winners : -WIN);
}

/* Takes one long game a few answers further. Each is the best of several, as judged by playing on
   from it. Those trials are games of the search like any other. */
static void play_with_foresight(void) {
  enum { QUESTIONS = 24, CANDIDATES = 4, HORIZON = 12 };
  Route *line = &search->line;
  fair_habits();
  int status = line->tape ? replay(line->tape, line->answers) : begin_afresh(0);
  tape.habits.skilled = -1;
  for (int n = 0; n < QUESTIONS && status == WAITING && !should_return(); n++) {
    int32_t seat = game.asked, count = game.answers, best = 0, start = random_below(count);
    int64_t most = INT64_MIN;
    keep_gains();
    save(&fork_point);
    for (int32_t tried = 0; tried < smaller(count, CANDIDATES) && count > 1; tried++) {
      int32_t index = count > CANDIDATES ? random_below(count) : (start + tried) % count;
      game.given = tried || count <= CANDIDATES ? index : -1; /* One is the answer of most merit. */
      status = play_on(HORIZON);
      int64_t value = prospects(status, seat);
      if (value > most && tape.pick_count > fork_point.pick_count)
        most = value, best = tape.picks[fork_point.pick_count].index;
      end_game(status);
      restore(&fork_point);
    }
    status = give(best);
  }
  drop(line->tape);
  int goes_on = status == WAITING && tape.pick_count < search->biased_answers;
  *line = (Route){goes_on ? copy_tape() : 0, 0, tape.pick_count};
  if (status == OVER) learn_merits();
  end_game(status);
}
