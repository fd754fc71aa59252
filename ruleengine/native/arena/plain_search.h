/* `mcts:N` and `greedy`, inside a game in C. It is the twin of `bots/mcts.py` and `greedy.py`. */
enum { GREEDY_PLAYOUTS = 4 };
#define EXPLORATION (0.5 * 0.693 / 65536)

typedef struct { int32_t iterations; const uint8_t *allowed; uint64_t bits; } PlainSearch;

/* The quickest of the choices that always paid the most, or else the most tried. */
static int32_t best_choice(const double *lengths, uint64_t bits) {
  double most[3] = {-1};
  int32_t best = 0;
  for (int32_t i = 0; i < tree_nodes->count; i++) {
    Edge edge = tree_edges[i];
    int is_sure = edge.visits && tree.highest > tree.lowest && edge.payoff == edge.visits * tree.highest;
    double merit[3] = {0, edge.visits, edge.payoff};
    if (is_sure) merit[0] = 1, merit[1] = -lengths[i] / edge.visits, merit[2] = 0;
    int at = 0;
    while (at < 3 && merit[at] == most[at]) at++;
    if (at < 3 ? merit[at] < most[at] : mix(bits + (uint64_t)i) < mix(bits + (uint64_t)best)) continue;
    memcpy(most, merit, sizeof most);
    best = i;
  }
  return best;
}

static int32_t search_plainly(const State *s, const void *task) {
  static double lengths[ANSWERS_PER_QUESTION];
  const PlainSearch *search = task;
  int32_t *heading = infoset.heading;
  make_information_set(s, search->allowed, search->bits, list_choices);
  if (heading[CHOICES] == 1) return infoset.indexes[0];
  search_root.is_tracked = 0, search_root.plays_on = 1;
  heading[ITERATIONS] = search->iterations ? search->iterations : GREEDY_PLAYOUTS * heading[CHOICES];
  heading[TREE_ROOM] = search->iterations ? ROOM : 0;
  tree.exploration = EXPLORATION;
  memset(lengths, 0, (size_t)heading[CHOICES] * sizeof *lengths);
  plant(heading, mix(search->bits));
  while (tree_nodes->total < heading[ITERATIONS]) iterate(heading, mix(search->bits), lengths);
  return infoset.indexes[best_choice(lengths, search->bits)];
}

/* The index of the answer of `mcts`, or with no iterations of `greedy`. `s` is tracked, and waits at
   the question. `allowed` has a flag for each answer, or is NULL. A playout's fault is the game's. */
static int32_t search_pick(const State *s, int32_t iterations, const uint8_t *allowed, uint64_t bits) {
  return think(search_plainly, s, &(PlainSearch){iterations, allowed, bits});
}
