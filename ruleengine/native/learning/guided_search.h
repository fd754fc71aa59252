/* `trained:N`: a search of N playouts that the policy guides.

   The root's choices are compared by sequential halving. In each round, all that are left are played
   on one determinization with the same luck, so that they differ by the choice alone. Then they are
   ranked by their mean worth, plus the logarithm of the policy's chance. That counts for more where
   the playouts are few or disagree, so the search leaves the policy only on evidence. */
#define TRUST 1.0         /* The logarithm's weight, for each unit of variance in a mean. */
#define LEAST_TRUST 0.002 /* Its weight with no noise, since the critic's errors do not average out. */
#define USUAL_NOISE 0.2   /* The variance that is assumed before any has been measured. */
enum { FIRST_ROUNDS = 4 }; /* It considers no more choices than it can play so often before halving. */

typedef struct { int32_t choice; double log_chance, sum, merit; } Candidate;
typedef struct {
  const Policy *policy;
  int32_t iterations;
  const uint8_t *allowed;
  uint64_t bits;
} GuidedSearch;

static struct {
  Candidate left[ANSWERS_PER_QUESTION];
  int32_t count, rounds;
  double squares, freedom; /* Of the differences between choices that are due to luck. */
} contest;

/* In straight lines between the powers of 2. */
static inline double log_of_chance(float chance) {
  return (rough_log(1 + (int64_t)(chance * 0x1p20f)) / 65536.0 - 20) * 0.693;
}

static void enter_candidates(State *s, const Question *question) {
  list_choices(s, question);
  policy_judge(playout.policy, s, question, playout.chances, 0);
  contest.count = infoset.heading[CHOICES];
  contest.rounds = 0;
  contest.squares = 4 * USUAL_NOISE, contest.freedom = 4;
  for (int32_t i = 0; i < contest.count; i++)
    contest.left[i] = (Candidate){i, log_of_chance(playout.chances[infoset.indexes[i]])};
}

/* Keeps that many of the best, in order. */
static void keep_best(int32_t count) {
  int32_t rounds = larger(1, contest.rounds);
  double trust = LEAST_TRUST + TRUST * contest.squares / contest.freedom / rounds;
  for (int32_t i = 0; i < contest.count; i++) {
    Candidate next = contest.left[i];
    next.merit = next.sum / rounds + trust * next.log_chance;
    int32_t at = smaller(i, count);
    for (; at > 0 && contest.left[at - 1].merit < next.merit; at--)
      contest.left[at] = contest.left[at - 1];
    contest.left[at] = next;
  }
  contest.count = count;
}

/* What another seat knows can itself be a secret, so the playouts must not be told it. In them, the
   other seats forget what they have learnt of three things: the hands that the searching seat does
   not see, the kinds of piece that can be peeked at unnoticed, and the secret variables. Of
   the facts about a piece, they keep those that the searching seat has too. */
static void forget_what_others_learnt(State *root, int32_t own) {
  Knowledge *known = &root->knowledge;
  for (int32_t seat = 0; HIDES_PIECES && seat < PLAYERS; seat++)
    for (int32_t zone = 0; seat != own && zone < ZONES; zone++) {
      const int32_t *cells = root->table.cells + ZONE_START[zone], size = root->table.sizes[zone];
      if (!size || ZONE_VIEWERS[zone] >> seat & 1) continue;
      if (IS_PEEKED_AT[ZONE_KIND[zone]])
        for (int32_t i = 0; i < size; i++) known->pools[seat][cells[i]] = -1 - ZONE_KIND[zone];
      else if (is_other_hand(zone, own))
        merge_pools(known, seat, cells, size);
    }
  for (int32_t seat = 0; FACT_WORDS && seat < PLAYERS; seat++)
    for (int32_t piece = 0; piece < PIECES; piece++)
      known->ruled_out[seat][piece] = in_both(known->ruled_out[seat][piece], known->ruled_out[own][piece]);
  for (int32_t secret = 0; secret < SECRETS; secret++)
    if (known->unaware[secret]) known->unaware[secret] |= SECRET_UNAWARE[secret] & ~(1 << own);
}

/* A playout in which a rule fails counts as the worst of its round, less the usual spread. */
static void play_round(uint64_t stream) {
  static State guess;
  static float worths[ANSWERS_PER_QUESTION];
  static uint8_t has_failed[ANSWERS_PER_QUESTION];
  clone(&guess, &search_root);
  deal(&guess, &stream);
  for (int32_t seat = 0; seat < PLAYERS; seat++) guess.bots[seat] = draw(&stream);
  float worst = 0;
  for (int32_t i = 0; i < contest.count; i++) {
    has_failed[i] = !play_choice(&guess, contest.left[i].choice, worths + i);
    if (!has_failed[i] && worths[i] < worst) worst = worths[i];
  }
  double shift = 0, squares = 0, rounds = contest.rounds++;
  for (int32_t i = 0; i < contest.count; i++) {
    double worth = has_failed[i] ? worst - 1 : worths[i];
    double surprise = rounds ? worth - contest.left[i].sum / rounds : 0;
    shift += surprise, squares += surprise * surprise;
    contest.left[i].sum += worth;
  }
  if (!rounds) return;
  contest.squares += (squares - shift * shift / contest.count) * rounds / (rounds + 1);
  contest.freedom += contest.count - 1;
}

static inline int32_t halvings(int32_t count) { return 32 - __builtin_clz((unsigned)count - 1); }

static int32_t search_guided(const State *s, const void *task) {
  const GuidedSearch *search = task;
  int32_t *heading = infoset.heading, left = search->iterations;
  uint64_t seed = mix(search->bits);
  playout.policy = search->policy;
  make_information_set(s, search->allowed, search->bits, enter_candidates);
  forget_what_others_learnt(&search_root, s->asked);
  heading[ITERATIONS] = search->iterations, heading[TREE_ROOM] = ROOM;
  plant(heading, seed);
  on_question = answer_in_playout;
  int32_t width = contest.count;
  while (width > 2 && FIRST_ROUNDS * width * halvings(width) > left) width--;
  for (keep_best(width); contest.count > 1; keep_best((contest.count + 1) / 2)) {
    int32_t rounds = left / halvings(contest.count) / contest.count;
    left -= rounds * contest.count;
    while (rounds--) play_round(draw(&seed));
  }
  return infoset.indexes[contest.left->choice];
}

/* The index of the answer. `s` is tracked, and waits at the question. `allowed` has a flag for each
   answer, or is NULL. */
static int32_t guided_pick(
    const Policy *policy, const State *s, int32_t iterations, const uint8_t *allowed, uint64_t bits) {
  return think(search_guided, s, &(GuidedSearch){policy, iterations, allowed, bits});
}

/* As `answer_by_policy`, but with a search. */
EXPORT int answer_by_search(State *s, const int32_t *options, const int32_t *position,
                            const Policy *policy, const uint8_t *allowed, uint64_t bits,
                            int32_t iterations) {
  volatile int32_t pick = -1;
  if (!setjmp(on_fault)) {
    import_waiting(s, options, position);
    pick = guided_pick(policy, s, iterations, allowed, bits);
  }
  restore_faces();
  return pick >= 0 ? pick : -stopped_by;
}
