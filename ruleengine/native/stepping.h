/* How the builds that can wait for an answer set a game up and play it. */

static int run(State *s) {
  forget(s);
  REQUIRE(MAIN(s, s->stack, 0));
  s->guesser = 0;
  return s->outcome.ending < 0 ? WAITING : OVER;
}

static void set_up(State *s, const int32_t *options, uint64_t seed, int plays_on) {
  heed_signals();
  lay_out(s, options);
  s->plays_on = plays_on;
  s->seed = mix(seed);
  for (int seat = 0; seat < PLAYERS; seat++) s->bots[seat] = mix(s->seed + BOT_KEYS[seat]);
  s->stack[0] = 0;
  REQUIRE(!SETUP(s, s->stack, 0));
  s->work = WORK_BETWEEN_ANSWERS, s->overtime.laps = 0;
  s->stack[0] = 0;
}

static void begin_run(void) {}

static void play_at_random(State *s, const int32_t *options, uint64_t seed) {
  set_up(s, options, seed, 1);
  run(s);
}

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
