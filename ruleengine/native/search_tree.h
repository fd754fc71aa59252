/* The trees of a search, which steer each question of a playout. `bots/mcts_tree.py` defines
   what they must do. Where it compares what a seat has seen, this compares 64-bit hashes. */
typedef struct { double payoff, visits; } Edge;
typedef struct { uint64_t key; Edge *edges; int32_t count, first, total; } Node;
typedef struct { Node *node; int32_t pick, seat; } Step;

enum { ROOM = 1 << 21, ROOM_PER_NODE = 8, MOST_NODES = ROOM / ROOM_PER_NODE, STRIDE = 1000003 };
enum { TOLD_QUESTION, TOLD_BRANCH, TOLD_VALUES };
#define HAS_SCRIPT ((uint64_t)1 << 63)

/* A bit for each seat that is still in its tree, and `HAS_SCRIPT`. Outside a search it is 0. */
static uint64_t guided;
static const int32_t *told; /* An answer by its values, in place of an index. */

static struct {
  int32_t seat, is_together, is_audible, room, told_words, script_left, node_count, path_length;
  uint32_t bucket_mask;
  const int32_t *earlier, *choice, *sights;
  double lowest, highest, exploration;
  Edge *free_edges;
  uint64_t trails[PLAYERS];
} tree;

/* Only the pages that a search touches take memory. */
static Node tree_nodes[MOST_NODES];
static Edge tree_edges[ROOM + ANSWERS_PER_QUESTION];
static int32_t tree_buckets[2 * MOST_NODES];
static Step tree_path[1 + ANSWERS_PER_GAME + PLAYERS];
static uint64_t salts[VALUE_WORDS + ZONES + 1];

static inline uint64_t blend(uint64_t hash, int32_t value) {
  hash = (hash + (uint32_t)value + 1) * GAMMA;
  return hash ^ hash >> 29;
}

/* For each seat, `sights` says where its numbers start, its lists start, and they end. */
static uint64_t view_hash(const State *s, int32_t seat) {
  const int32_t *word = tree.sights + tree.sights[2 * seat];
  uint64_t sum = 0, chain = 0;
  for (; word < tree.sights + tree.sights[2 * seat + 1]; word++)
    sum += salts[*word] * (uint32_t)s->table.values[*word];
  for (; word < tree.sights + tree.sights[2 * seat + 2]; word++)
    for (int32_t i = 0; i <= s->table.values[*word]; i++)
      chain = blend(chain, s->table.values[*word + i]);
  for (int32_t zone = 0; zone < ZONES; zone++) {
    sum += salts[VALUE_WORDS + zone] * (uint32_t)s->table.sizes[zone];
    if (!(ZONE_VIEWERS[zone] >> seat & 1)) continue;
    uint64_t faces = 0; /* Each zone has its own chain, so that the processor can overlap them. */
    for (int32_t i = s->table.sizes[zone]; i--;)
      faces = blend(faces, FACES[s->table.cells[ZONE_START[zone] + i]]);
    sum += salts[VALUE_WORDS + zone] * faces;
  }
  return sum + chain;
}

static inline int32_t rough_log(int64_t number) {
  int power = 63 - __builtin_clzll((uint64_t)number);
  return (power - 1) * 65536 + (int32_t)(number << 16 >> power);
}

static int32_t select_edge(const Node *node, int32_t start, int is_selective) {
  if (node->total < node->count || !is_selective)
    return (int32_t)((node->first + (int64_t)node->total * STRIDE) % node->count);
  double spread = tree.highest > tree.lowest ? tree.highest - tree.lowest : 1.0, most = 0;
  double doubt = spread * spread * rough_log(node->total) * tree.exploration;
  int32_t best = 0;
  for (int32_t i = 0; i < node->count; i++) {
    Edge edge = node->edges[i];
    double bound = (edge.payoff + __builtin_sqrt(doubt * edge.visits)) / edge.visits;
    if (!i || bound > most || (bound == most && best < start && i >= start)) most = bound, best = i;
  }
  return best;
}

static Node *add_node(uint64_t key, int32_t count, int32_t first) {
  Node *node = tree_nodes + tree.node_count++;
  *node = (Node){key, tree.free_edges, count, first, 0};
  memset(node->edges, 0, (size_t)count * sizeof(Edge));
  tree.free_edges += count;
  return node;
}

static inline void step_along(Node *node, int32_t pick, int32_t seat) {
  tree_path[tree.path_length++] = (Step){node, pick, seat};
  tree.trails[seat] = mix((uint64_t)(node->edges + pick - tree_edges) + PLAYERS);
}

static int32_t tree_pick(State *s, int32_t question, int32_t seat, int32_t count) {
  int32_t pick = below(mix(s->bots[seat] += GAMMA), count);
  uint64_t key = mix(blend(tree.trails[seat], question) + view_hash(s, seat));
  uint32_t bucket = (uint32_t)key & tree.bucket_mask;
  for (; tree_buckets[bucket]; bucket = (bucket + 1) & tree.bucket_mask) {
    Node *node = tree_nodes + tree_buckets[bucket];
    if (node->key != key || node->count != count) continue;
    step_along(node, pick = select_edge(node, pick, 1), seat);
    return pick;
  }
  guided &= ~((uint64_t)1 << seat);
  if (tree.room >= ROOM_PER_NODE + count) {
    tree.room -= ROOM_PER_NODE + count;
    tree_buckets[bucket] = tree.node_count;
    step_along(add_node(key, count, pick), pick, seat);
  }
  return pick;
}

static int take_told(State *s, int32_t question) {
  told = --tree.script_left ? tree.earlier + (tree.script_left - 1) * tree.told_words : tree.choice;
  if (!tree.script_left) guided &= ~HAS_SCRIPT;
  REQUIRE(told[TOLD_QUESTION] == question && tree.is_together == IN_TOGETHER(s));
  REQUIRE(++s->outcome.answered <= ANSWERS_PER_GAME);
  s->work = WORK_BETWEEN_ANSWERS;
  tree.is_audible = !tree.is_together;
  follow_answer(s, tree.seat);
  return 1;
}

/* True at the root's own question, whose offer is not made again: a determinization could change it. */
__attribute__((noinline)) static int is_root(State *s, int32_t question) {
  return tree.script_left && !tree.is_together && take_told(s, question);
}

/* Comes before `choose`. Gives true for an answer in `told`, or may leave one in `given`. */
__attribute__((noinline)) static int guide(
    State *s, int32_t question, int32_t seat, int32_t count, int even_if_forced) {
  REQUIRE(seat >= 0 && seat < PLAYERS && (!IN_TOGETHER(s) || seat == s->seat));
  int is_asked = IS_ASKED(s, count, even_if_forced);
  tree.is_audible = is_asked && !IN_TOGETHER(s);
  if (is_asked && tree.script_left && seat == tree.seat) return take_told(s, question);
  if (count > 1 && guided >> seat & 1) s->given = tree_pick(s, question, seat, count);
  return 0;
}

/* Tells every seat of an open answer. `pieces` has a bit for each value that is a piece. */
__attribute__((noinline)) static void hear(
    const State *s, int32_t question, int32_t branch, const int32_t *values, int count, int pieces) {
  if (!tree.is_audible) return;
  uint64_t hash = blend(blend(0, question), branch);
  for (int i = 0; i < count; i++) {
    int32_t value = values[i];
    if (pieces >> i & 1 && value >= 0) {
      REQUIRE(value < PIECES);
      int32_t zone = s->table.where[value];
      hash = blend(hash, zone);
      value = ZONE_VIEWERS[zone] == (int32_t)(((uint64_t)1 << PLAYERS) - 1) ? FACES[value] : -1;
    }
    hash = blend(hash, value);
  }
  for (int seat = 0; seat < PLAYERS; seat++) tree.trails[seat] = mix(tree.trails[seat] + hash);
}
