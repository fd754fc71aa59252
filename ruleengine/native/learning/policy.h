/* A trained policy, at this game's questions. */
typedef struct { const NetworkCalls *calls; const Network *network; Tables tables; } Policy;

/* 0 for plain vectors, 1 for AVX2 and 2 for AVX-512. On Windows, GCC does not align its stack for
   wide vectors, and Clang for MSVC does not link the library that asks the processor. */
EXPORT int vector_level(void) {
#if defined __x86_64__ && (!defined _WIN32 || (defined __clang__ && !defined _MSC_VER))
  return __builtin_cpu_supports("avx512f") ? 2 : !!__builtin_cpu_supports("avx2");
#else
  return 0;
#endif
}

/* Gives each answer's probability, from what the seat knows. Unless `values` is NULL, it gets the
   critic's estimate of each seat's reward. The critic reads secrets, so a bot may ask it only about
   a determinization. Inside `together`, only the value of the seat that is asked means anything. */
static void policy_judge(
    const Policy *policy, State *s, const Question *question, float *chances, float *values) {
  float relative[PLAYERS];
  Observation seen = observe(&policy->tables, s, question, values ? WITH_CRITIC : FOR_PLAY);
  policy->calls->judge(policy->network, &seen, chances, values ? relative : 0);
  for (int32_t seat = 0; values && seat < PLAYERS; seat++) values[seat] = relative[eye.relative[seat]];
}

/* The index of an answer. `allowed` has a flag for each, or is NULL. */
static int32_t policy_pick(
    const Policy *policy, State *s, const Question *question, const uint8_t *allowed, uint64_t bits) {
  static float chances[ANSWERS_PER_QUESTION];
  if (question->count == 1) return 0;
  Observation seen = observe(&policy->tables, s, question, FOR_PLAY);
  seen.allowed = allowed;
  policy->calls->judge(policy->network, &seen, chances, 0);
  return pick_by_chance(chances, question->count, bits);
}

/* Payoffs are as a search counts them. A game that has not ended has only its standings. */
static Result result_of(State *s) {
  const Outcome *outcome = &s->outcome;
  Result result = {.players = PLAYERS};
  int32_t standings[PLAYERS] = {0}, is_over = outcome->ending >= 0;
  if (!read_standings(s, standings) && is_over && outcome->scores[0] == PLAYERS)
    memcpy(standings, outcome->scores + 1, sizeof standings);
  for (int32_t seat = 0; seat < PLAYERS; seat++) {
    result.standings[seat] = (float)standings[seat];
    if (!is_over) continue;
    if (outcome->payoffs[0] == PLAYERS) result.payoffs[seat] = (float)outcome->payoffs[1 + seat];
    else if (!outcome->winners[0]) result.payoffs[seat] = 0.5f / PLAYERS;
    else if (position_of(seat, outcome->winners + 1, outcome->winners[0]))
      result.payoffs[seat] = 1 / (float)outcome->winners[0];
  }
  return result;
}

/* What a finished game is worth to each seat, in the units of the critic's values. */
static void policy_rewards(const Policy *policy, State *s, float *rewards) {
  Result result = result_of(s);
  policy->calls->reward(policy->network, &result, rewards);
}

static struct { const Policy *policy; const uint8_t *allowed; uint64_t bits; int32_t pick; } posed;

static void answer_posed(State *s, const Question *question) {
  REQUIRE(question->count == s->answers);
  posed.pick = policy_pick(posed.policy, s, question, posed.allowed, posed.bits);
  stop(WAITING);
}

/* Answers for the interpreter, in a position from `Importer.waiting`. Gives the answer's index, or
   else the reason why there is none, negated. */
EXPORT int answer_by_policy(State *s, const int32_t *options, const int32_t *position,
                            const Policy *policy, const uint8_t *allowed, uint64_t bits) {
  posed.policy = policy, posed.allowed = allowed, posed.bits = bits;
  if (!setjmp(on_fault)) {
    import_waiting(s, options, position);
    on_question = answer_posed;
    run(s);
    fault();
  }
  on_question = 0;
  restore_faces();
  return stopped_by == WAITING ? posed.pick : -stopped_by;
}
