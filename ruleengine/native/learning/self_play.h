/* Self-play: every seat answers by the network that is learning. Its length is counted in work,
   and never by the clock, so that a seed gives the same bot on any machine. */
typedef struct {
  int64_t games, failures, rules, decisions, answers, features;
  int64_t longest; /* Of the first games that finished, in answers. */
  int64_t work;
} Effort;

/* In about nanoseconds on a recent processor. */
enum { PER_RULE = 1, PER_DECISION = 600, PER_ANSWER = 45, PER_FEATURE = 14, LEAST_PER_GAME = 30000 };
enum { FIRST_GAMES = 32, FIRST_LIMIT = 10000, LEAST_LIMIT = 1000, LIMIT_OVER_LONGEST = 4 };
enum { WILD_ONE_IN = 2 };

static struct {
  const Policy *policy;
  Learner *learner;
  Effort *effort;
  int64_t limit;
  int32_t peeker;
} practice;

static void practise_answer(State *s, const Question *question) {
  Effort *effort = practice.effort;
  if (!question->is_asked) return;
  effort->rules += WORK_BETWEEN_ANSWERS - s->work;
  if (s->outcome.answered >= practice.limit) stop(WAITING);
  if (question->count == 1) return;
  /* A bot must cope with numbers that are not on its own ladder. So in some games, one seat
     answers each wide question at random, and nothing is learnt from that answer. */
  if (question->unlisted && effort->games % (WILD_ONE_IN * PLAYERS) == question->seat) {
    s->given = question->count + below(mix(s->bots[question->seat] += GAMMA), question->unlisted);
    return;
  }
  int peeks = question->seat == practice.peeker;
  Observation seen = observe(&practice.policy->tables, s, question, peeks ? WITH_A_PEEK : WITH_CRITIC);
  uint64_t bits = mix(s->bots[question->seat] += GAMMA);
  s->given = practice.policy->calls->practise(
      practice.learner, &seen, question->seat, IN_TOGETHER(s), bits);
  effort->decisions++;
  effort->answers += seen.answers;
  effort->features += seen.ends[seen.answers + 1];
}

/* Gives `WAITING` for a game that was cut off, at several times the length of the first ones. */
static int practise_game(State *s, const int32_t *options, uint64_t seed) {
  Effort *effort = practice.effort;
  practice.limit = effort->games < FIRST_GAMES
                       ? FIRST_LIMIT
                       : larger(LEAST_LIMIT, LIMIT_OVER_LONGEST * (int32_t)effort->longest);
  if (setjmp(on_fault)) return stopped_by;
  set_up_tracked(s, options, mix(mix(seed) + (uint64_t)(effort->games + 1) * GAMMA) >> 11);
  run(s);
  if (effort->games < FIRST_GAMES)
    effort->longest = larger((int32_t)effort->longest, s->outcome.answered);
  return OVER;
}

static inline int64_t work_of(const Effort *effort) {
  return effort->rules * PER_RULE + effort->decisions * PER_DECISION +
         effort->answers * PER_ANSWER + effort->features * PER_FEATURE;
}

/* Plays and learns until the work done reaches `until`, of `whole`. Stopping to report progress
   changes nothing. A game that fails teaches nothing. It gives `OUT_OF_ROOM` at once if a game
   does, unless `is_largest_build`. */
EXPORT int self_play(State *s, const int32_t *options, const Policy *policy, Learner *learner,
                     uint64_t seed, Effort *effort, int64_t until, int64_t whole,
                     int is_largest_build) {
  practice.policy = policy, practice.learner = learner, practice.effort = effort;
  while (effort->work < until) {
    int64_t before = work_of(effort);
    /* A bot that cannot use a peek never takes one, and so never learns to. So early on, in most
       games, one seat is shown what a peek would show (oracle guiding). */
    int is_early = effort->work < whole / 5 * 3;
    practice.peeker = is_early ? (int32_t)(effort->games % (PLAYERS + 1)) : -1;
    on_question = practise_answer;
    int status = practise_game(s, options, seed);
    on_question = 0;
    if (status == INTERRUPTED || (status == OUT_OF_ROOM && !is_largest_build)) return status;
    int has_failed = status == FAULTED || status == OUT_OF_ROOM;
    Result result = has_failed ? (Result){0} : result_of(s);
    float progress = (float)effort->work / (float)whole;
    policy->calls->learn(learner, has_failed ? 0 : &result, status == WAITING, progress);
    effort->games++, effort->failures += has_failed;
    effort->rules += WORK_BETWEEN_ANSWERS - s->work;
    int64_t work = work_of(effort) - before;
    effort->work += work > LEAST_PER_GAME ? work : LEAST_PER_GAME;
  }
  return OVER;
}
