/* Self-play: every seat answers by the network that is learning. Its length is counted in work,
   and never by the clock, so that a seed gives the same bot on any machine. */
typedef struct { int64_t games, failures, rules, decisions, answers, features, work; } Effort;

/* In about nanoseconds on a recent processor. */
enum { LEAST_PER_GAME = 30000, PER_RULE = 1, PER_DECISION = 500, PER_ANSWER = 40, PER_FEATURE = 12 };
/* A game is cut off at so many answers, or at `LONGEST_OVER_MEAN` times the mean if that is more. */
enum { LONGEST_GAME = 2000, LONGEST_OVER_MEAN = 4 };

static struct { const Policy *policy; Learner *learner; Effort *effort; int64_t longest; } practice;

static void practise_answer(State *s, const Question *question) {
  Effort *effort = practice.effort;
  if (!question->is_asked) return;
  effort->rules += WORK_BETWEEN_ANSWERS - s->work;
  if (s->outcome.answered >= practice.longest) stop(WAITING);
  if (question->count == 1) return;
  Observation seen = observe(&practice.policy->tables, s, question, 1);
  uint64_t bits = mix(s->bots[question->seat] += GAMMA);
  s->given = practice.policy->calls->practise(practice.learner, &seen, question->seat, IN_TOGETHER(s), bits);
  effort->decisions++;
  effort->answers += seen.answers;
  effort->features += seen.ends[seen.answers + 1];
}

/* Plays and learns until the work done reaches `until`, of `whole`. Stopping to report progress
   changes nothing. Gives `OUT_OF_ROOM` at once if a game does, unless `forgives_room`. */
EXPORT int self_play(State *s, const int32_t *options, const Policy *policy, Learner *learner,
                     uint64_t seed, Effort *effort, int64_t until, int64_t whole, int forgives_room) {
  practice.policy = policy, practice.learner = learner, practice.effort = effort;
  while (effort->work < until) {
    Effort before = *effort;
    volatile int status = OVER;
    practice.longest = LONGEST_GAME;
    on_question = practise_answer;
    if (setjmp(on_fault)) {
      status = stopped_by;
    } else {
      set_up_tracked(s, options, mix(mix(seed) + (uint64_t)(effort->games + 1) * GAMMA) >> 11);
      run(s);
    }
    on_question = 0;
    if (status == INTERRUPTED || (status == OUT_OF_ROOM && !forgives_room)) return status;
    int has_failed = status == FAULTED || status == OUT_OF_ROOM;
    Result result = has_failed ? (Result){0} : result_of(s);
    policy->calls->learn(learner, has_failed ? 0 : &result, status == WAITING, (float)effort->work / (float)whole);
    effort->games++, effort->failures += has_failed;
    effort->rules += WORK_BETWEEN_ANSWERS - s->work;
    int64_t work = (effort->rules - before.rules) * PER_RULE +
                   (effort->decisions - before.decisions) * PER_DECISION +
                   (effort->answers - before.answers) * PER_ANSWER +
                   (effort->features - before.features) * PER_FEATURE;
    effort->work += work > LEAST_PER_GAME ? work : LEAST_PER_GAME;
  }
  return OVER;
}
