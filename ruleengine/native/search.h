/* A search from a position that `importing.py` wrote out as words. It is the twin of
   `Search` in `bots/mcts_tree.py`, and of `Dealer.deal`. */
enum { WHOLE_WIN = 720720 };

static State search_root, search_state;
static int32_t root_faces[SOME(PIECES)], printed_faces[SOME(PIECES)];
static const int32_t *recipe;

/* Copies a length and that many words. Gives what follows them. */
static const int32_t *read_words(int32_t *to, int32_t capacity, const int32_t *from) {
  REQUIRE_ROOM(*from <= capacity);
  memcpy(to, from + 1, (size_t)*from * sizeof *from);
  return from + 1 + *from;
}

/* Reads how many pieces have a set, and then each with its set. The other pieces get empty ones. */
static const int32_t *read_face_sets(FaceSet *sets, const int32_t *words) {
  memset(sets, 0, PIECES * sizeof *sets);
  for (int32_t left = *words++; left--; words += 1 + 2 * SET_WORDS)
    memcpy(sets + *words, words + 1, sizeof *sets);
  return words;
}

static const int32_t *import_root(State *s, const int32_t *options, const int32_t *words) {
  memset(s, 0, sizeof *s);
  s->given = s->seat = s->outcome.ending = -1;
  s->plays_on = 1;
  s->work = WORK_BETWEEN_ANSWERS;
  copy(s->options, OPTIONS, options, OPTIONS);
  words = read_words(s->table.values, VALUE_WORDS, words);
  words = read_words(root_faces, PIECES, words);
  const int32_t *sizes = words;
  words += ZONES;
  for (int32_t zone = 0; zone < ZONES; zone++)
    for (int32_t i = 0; i < sizes[zone]; i++) lay(s, *words++, zone, 0);
  words = read_words(s->stack, STACK_WORDS, words);
  s->journal_end = *words;
  return read_words(s->journal, JOURNAL_WORDS, words);
}

/* The twin of `engine/determinization/spares.py`, for the recipe's Nth pool. */
static void put_spares_back(const State *s, int32_t n, const int32_t *pool, int32_t *drawn,
                            int32_t count, uint64_t *stream) {
  static int32_t room[SOME(FACE_COUNT)], takers[SOME(PIECES)];
  const Fitting *fit = FACT_WORDS ? fittings.pools + n : 0;
  int32_t reserve = -1;
  memset(room, 0, sizeof room);
  for (int32_t i = 0; i < SECRET_SPARES; i++)
    if (ZONE_KIND[SPARE_HOMES[i]] == PIECE_KIND[*pool]) room[SPARE_FACES[i]]++, reserve = SPARE_HOMES[i];
  for (int32_t place = 0; place < count; place++)
    room[root_faces[drawn[place]]] -= s->table.where[pool[place]] == reserve;
  for (int32_t place = 0; place < count; place++) {
    int32_t source = drawn[place], face = root_faces[source], found = 0;
    if (s->table.where[pool[place]] != reserve || room[face] >= 0) continue;
    for (int32_t other = 0; other < count; other++)
      if (s->table.where[pool[other]] != reserve && room[root_faces[drawn[other]]] > 0 &&
          !(fit && has_face(fit->barred[other], face)))
        takers[found++] = other;
    if (!found) continue;
    int32_t other = takers[below(draw(stream), found)];
    room[face]++, room[root_faces[drawn[other]]]--;
    drawn[place] = drawn[other], drawn[other] = source;
  }
}

/* `recipe` lists each pool's pieces and its pack, and then the secret variables. */
static void deal(State *s, uint64_t *stream) {
  static int32_t sources[SOME(PIECES)];
  const int32_t *at = recipe;
  for (int32_t n = 0, pools = *at++; n < pools; n++, at += 1 + *at) {
    const int32_t *pool = at + 1;
    at += 1 + *at;
    deal_pool(n, at + 1, *at, sources, stream);
    if (SECRET_SPARES) put_spares_back(s, n, pool, sources, *at, stream);
    for (int32_t last = *at - 1; last >= 0; last--) {
      int32_t piece = pool[last], source = sources[last];
      FACES[piece] = root_faces[source];
      for (int32_t i = FIELDS_START[piece], j = FIELDS_START[source]; i < FIELDS_START[piece + 1];
           i++, j++) {
        const int32_t *from = search_root.table.values + FIELD_WORD[j];
        size_t count = 1 + (size_t)(FIELD_IS_LIST[i] ? *from : 0);
        memcpy(s->table.values + FIELD_WORD[i], from, count * sizeof *from);
      }
    }
  }
  for (int32_t secrets = *at++; secrets--; at += 3 + (at[2] < 0 ? 1 : at[2])) {
    int32_t *value = s->table.values + at[0], is_list = at[1];
    for (int32_t i = 0; i < (is_list ? *value : 1); i++)
      value[is_list + i] = at[2] < 0 ? at[3] + below(draw(stream), -at[2]) /* A wide range. */
                                     : at[3 + below(draw(stream), at[2])];
  }
  s->seed = draw(stream);
  s->is_guess = 1;
  s->guesser = tree.seat + 1;
  passed.which = 0;
}

static void back_up(const Outcome *outcome) {
  double payoffs[PLAYERS] = {0};
  if (outcome->payoffs[0] >= 0) {
    REQUIRE(outcome->payoffs[0] == PLAYERS);
    for (int seat = 0; seat < PLAYERS; seat++) payoffs[seat] = outcome->payoffs[1 + seat];
  } else if (!outcome->winners[0]) {
    for (int seat = 0; seat < PLAYERS; seat++) payoffs[seat] = WHOLE_WIN / PLAYERS / 2;
  } else {
    for (int32_t i = 1; i <= outcome->winners[0]; i++)
      payoffs[within(outcome->winners[i], PLAYERS)] = WHOLE_WIN / outcome->winners[0];
  }
  for (int seat = 0; seat < PLAYERS; seat++) {
    if (payoffs[seat] < tree.lowest) tree.lowest = payoffs[seat];
    if (payoffs[seat] > tree.highest) tree.highest = payoffs[seat];
  }
  for (const Step *step = tree_path; step < tree_path + tree.path_length; step++) {
    step->node->total++;
    step->node->edges[step->pick].visits++;
    step->node->edges[step->pick].payoff += payoffs[step->seat];
  }
}

enum { SEAT, IS_TOGETHER, ITERATIONS, TREE_ROOM, TOLD_WORDS, EARLIER, CHOICES, HEADING_WORDS };

static void plant(const int32_t *heading, uint64_t seed) {
  if (!salts[0])
    for (int32_t i = 0; i <= VALUE_WORDS + ZONES; i++) salts[i] = mix((uint64_t)(i + 1) * GAMMA) | 1;
  REQUIRE(heading[TREE_ROOM] <= ROOM && heading[CHOICES] <= ANSWERS_PER_QUESTION);
  tree.seat = heading[SEAT];
  tree.is_together = heading[IS_TOGETHER];
  tree.room = heading[TREE_ROOM];
  tree.told_words = heading[TOLD_WORDS];
  tree.earlier = heading + HEADING_WORDS;
  tree.lowest = __builtin_inf();
  tree.highest = -tree.lowest;
  tree.free_edges = tree_edges;
  tree.node_count = 0;
  uint32_t buckets = 2;
  while (buckets < 2 * MOST_NODES && buckets < (int64_t)2 * PLAYERS * heading[ITERATIONS])
    buckets *= 2;
  tree.bucket_mask = buckets - 1;
  memset(tree_buckets, 0, buckets * sizeof *tree_buckets);
  add_node(0, heading[CHOICES], below(mix(seed), heading[CHOICES]));
}

static void iterate(const int32_t *heading, uint64_t seed, double *lengths) {
  State *s = &search_state;
  Node *root = tree_nodes;
  int64_t done = root->total;
  int has_surveyed = done * done >= (int64_t)heading[ITERATIONS] * root->count;
  int32_t choice = select_edge(root, root->first, has_surveyed && heading[TREE_ROOM]);
  uint64_t stream = mix(seed + ((uint64_t)root->edges[choice].visits + 1) * GAMMA);
  clone(s, &search_root);
  deal(s, &stream);
  for (int seat = 0; seat < PLAYERS; seat++) {
    s->bots[seat] = draw(&stream);
    tree.trails[seat] = mix((uint64_t)seat);
  }
  tree.path_length = 0;
  step_along(root, choice, tree.seat);
  tree.choice = tree.earlier + (heading[EARLIER] + choice) * tree.told_words;
  tree.script_left = heading[EARLIER] + 1;
  guided = HAS_SCRIPT | (heading[TREE_ROOM] ? ((uint64_t)1 << PLAYERS) - 1 : 0);
  REQUIRE(run(s) == OVER && !tree.script_left);
  lengths[choice] += s->outcome.answered;
  back_up(&s->outcome);
}

/* `tally` gets the visits, payoffs and answers of the choices, and then the extreme payoffs. */
EXPORT int search(const int32_t *options, const int32_t *sights, const int32_t *heading,
                  const int32_t *position, uint64_t seed, double exploration, double *tally) {
  volatile int status = OVER;
  memcpy(printed_faces, FACES, PIECES * sizeof *FACES);
  if (setjmp(on_fault)) {
    status = stopped_by;
  } else {
    int32_t count = heading[CHOICES];
    tree.sights = sights;
    tree.exploration = exploration;
    recipe = import_root(&search_root, options, position);
    if (FACT_WORDS) {
      static FaceSet ruled_out[FITTED_PIECES];
      recipe = read_face_sets(ruled_out, recipe);
      fit_pools(recipe, root_faces, ruled_out);
    }
    memcpy(FACES, root_faces, PIECES * sizeof *FACES);
    plant(heading, seed);
    while (tree_nodes->total < heading[ITERATIONS]) iterate(heading, seed, tally + 2 * count);
    for (int32_t i = 0; i < count; i++) {
      tally[i] = tree_edges[i].visits;
      tally[count + i] = tree_edges[i].payoff;
    }
    tally[3 * count] = tree.lowest;
    tally[3 * count + 1] = tree.highest;
  }
  guided = 0;
  memcpy(FACES, printed_faces, PIECES * sizeof *FACES);
  return status;
}
