/* One playout of a search that a policy guides, and the trees that grow from such playouts.

   As in the plain search, each seat has a tree of its own, in which a node stands for what that seat
   has seen. In a node, a seat answers by PUCT. Outside its tree it plays by the policy. */
enum { HORIZON = 48, LONGEST_PLAYOUT = 512 }; /* In the critic's estimates, and in answers. */
#define LAMBDA 0.985f    /* The weight of what follows an estimate, against that estimate. */
#define EXPLORATION 2.0  /* PUCT's constant. */
#define OPEN_MIND 0.1    /* The share of a node's prior that is spread evenly. */
#define IS_LISTENING ((uint64_t)1 << 62)

/* A question in a playout. Its `node` may be null. */
typedef struct { Node *node; int32_t pick, seat, is_judged; float values[PLAYERS]; } Moment;

static struct {
  const Policy *policy;
  int32_t in_tree; /* The seats that are still in their trees. */
  int32_t length, estimates;
  Moment moments[LONGEST_PLAYOUT];
  float chances[ANSWERS_PER_QUESTION];
} playout;

/* An answer that has not been tried is taken to be worth the node's mean. */
static int32_t select_by_puct(const Node *node, const float *chances) {
  double sum = 0, most = 0, reach = EXPLORATION * __builtin_sqrt(node->total);
  int32_t best = 0;
  for (int32_t i = 0; i < node->count; i++) sum += node->edges[i].payoff;
  for (int32_t i = 0; i < node->count; i++) {
    Edge edge = node->edges[i];
    double prior = (1 - OPEN_MIND) * chances[i] + OPEN_MIND / node->count;
    double mean = (edge.payoff + sum / node->total) / (edge.visits + 1);
    double bound = mean + reach * prior / (edge.visits + 1);
    if (!i || bound > most) most = bound, best = i;
  }
  return best;
}

/* The policy's chances are part of the key, as they tell of what the seat remembers. Gives a node
   with no visits if it is new, and null if there is no room for that. */
static Node *node_at(const State *s, const Question *question) {
  uint64_t key = blend(tree.trails[question->seat], question->number);
  for (int32_t i = 0; i < question->count; i++)
    key = blend(key, (int32_t)(playout.chances[i] * 0x1p24f));
  key = mix(key + view_hash(s, question->seat));
  uint32_t bucket = (uint32_t)key & tree.bucket_mask;
  for (; tree_buckets[bucket]; bucket = (bucket + 1) & tree.bucket_mask) {
    Node *node = tree_nodes + tree_buckets[bucket];
    if (node->key == key && node->count == question->count) return node;
  }
  if (tree.room < ROOM_PER_NODE + question->count) return 0;
  tree.room -= ROOM_PER_NODE + question->count;
  tree_buckets[bucket] = tree.node_count;
  return add_node(key, question->count, 0);
}

/* Gives no answer, so that the game waits, once the playout has gone far enough. */
static void answer_in_playout(State *s, const Question *question) {
  if (question->count == 1) {
    if (question->is_asked) s->given = 0;
    return;
  }
  int32_t seat = question->seat, is_last = playout.length == LONGEST_PLAYOUT - 1;
  Moment *now = playout.moments + playout.length++;
  now->node = 0, now->seat = seat, now->is_judged = is_last || !IN_TOGETHER(s);
  policy_judge(playout.policy, s, question, playout.chances, now->is_judged ? now->values : 0);
  if (is_last || (now->is_judged && playout.estimates == HORIZON)) return;
  now->pick = pick_by_chance(playout.chances, question->count, draw(s->bots + seat));
  if (playout.in_tree >> seat & 1) now->node = node_at(s, question);
  if (now->node && now->node->total) {
    now->pick = select_by_puct(now->node, playout.chances);
    now->is_judged = 0; /* What the search finds below a node takes the place of its estimate. */
    tree.trails[seat] = mix((uint64_t)(now->node->edges + now->pick - tree_edges) + PLAYERS);
  } else {
    playout.in_tree &= ~(1 << seat);
  }
  playout.estimates += now->is_judged;
  s->given = now->pick;
}

/* Works back from the playout's end, as TD(lambda) does. Gives what it was worth to the root's seat. */
static float back_up_playout(State *s) {
  float worth[PLAYERS];
  const Moment *at = playout.moments + playout.length;
  if (s->outcome.ending >= 0) policy_rewards(playout.policy, s, worth);
  else memcpy(worth, (--at)->values, sizeof worth);
  while (at > playout.moments) {
    at--;
    for (int32_t seat = 0; at->is_judged && seat < PLAYERS; seat++)
      worth[seat] = LAMBDA * worth[seat] + (1 - LAMBDA) * at->values[seat];
    if (!at->node) continue;
    at->node->total++;
    at->node->edges[at->pick].visits++;
    at->node->edges[at->pick].payoff += worth[at->seat];
  }
  return worth[tree.seat];
}

/* Plays one of the root's choices on a copy of `guess`. Gives false if a rule fails on the way. */
static int play_choice(const State *guess, int32_t choice, float *worth) {
  State *s = &search_state;
  jmp_buf outer;
  memcpy(outer, on_fault, sizeof outer);
  if (setjmp(on_fault)) {
    memcpy(on_fault, outer, sizeof outer);
    if (stopped_by != FAULTED) stop(stopped_by);
    return 0;
  }
  clone(s, guess);
  for (int32_t seat = 0; seat < PLAYERS; seat++) tree.trails[seat] = mix((uint64_t)seat);
  tree.trails[tree.seat] = mix((uint64_t)choice + PLAYERS);
  tree.choice = tree.earlier + (infoset.heading[EARLIER] + choice) * tree.told_words;
  tree.script_left = infoset.heading[EARLIER] + 1;
  playout.in_tree = EVERYONE, playout.length = playout.estimates = 0;
  guided = HAS_SCRIPT | IS_LISTENING;
  run(s);
  REQUIRE(!tree.script_left);
  *worth = back_up_playout(s);
  memcpy(on_fault, outer, sizeof outer);
  return 1;
}
