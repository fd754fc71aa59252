/* What Python calls. */
#include <stddef.h>

enum { WAITING, OVER, FAULTED };

static int run(State *s) {
  forget(s);
  REQUIRE(MAIN(s, s->stack, 0));
  return s->outcome.ending < 0 ? WAITING : OVER;
}

static void set_up(State *s, const int32_t *options, uint64_t seed, int plays_on) {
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
  s->work = WORK_BETWEEN_ANSWERS;
  s->stack[0] = 0;
}

size_t state_size(void) { return sizeof(State); }
const Outcome *outcome_of(const State *s) { return &s->outcome; }

/* Plays up to the first question. */
int start(State *s, const int32_t *options, uint64_t seed) {
  if (setjmp(on_fault)) return FAULTED;
  set_up(s, options, seed, 0);
  return run(s);
}

/* Answers the waiting question, and plays up to the next. */
int answer(State *s, int32_t index) {
  if (s->outcome.ending >= 0 || index < 0 || index >= s->answers) return FAULTED;
  if (setjmp(on_fault)) return FAULTED;
  s->given = index;
  return run(s);
}

/* Plays the numbered games of a run with random bots. One that faults is left with no ending. */
void play_out(State *s, const int32_t *options, uint64_t seed, int64_t first, int64_t count,
              Outcome *outcomes) {
  volatile int64_t done = 0;
  if (setjmp(on_fault)) outcomes[done++].ending = -1;
  for (; done < count; done++) {
    set_up(s, options, mix(mix(seed) + (uint64_t)(first + done + 1) * GAMMA) >> 11, 1);
    run(s);
    outcomes[done] = s->outcome;
  }
}
