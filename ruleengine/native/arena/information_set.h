/* Makes a search's root, heading and recipe from a game in C. It is the twin of `InformationSet`,
   and writes what `importing.py` would. */
enum { TOLD_WIDTH = TOLD_VALUES + MOST_ANSWER_FIELDS };

static struct {
  int32_t heading[HEADING_WORDS + (JOURNAL_WORDS / PAYLOAD + ANSWERS_PER_QUESTION) * TOLD_WIDTH];
  int32_t recipe[2 + 3 * PIECES + SECRET_RECIPE_WORDS];
  int32_t indexes[ANSWERS_PER_QUESTION]; /* Of each choice, among the question's answers. */
  int32_t *script_end;
  const uint8_t *allowed;
  Knowledge known;                       /* The seat's own, also inside `together`. */
} infoset;

static void add_to_script(int32_t question, int32_t branch, const int32_t *values) {
  int32_t *told = infoset.script_end;
  told[TOLD_QUESTION] = question, told[TOLD_BRANCH] = branch;
  int32_t fields = BRANCH_SHAPES[ASK_SHAPES[question].first_branch + branch].fields;
  for (int32_t i = 0; i < fields; i++) told[TOLD_VALUES + i] = values[i];
  infoset.script_end += TOLD_WIDTH;
}

static void list_choices(State *s, const Question *question) {
  REQUIRE(question->count == s->answers);
  EACH_ANSWER(answer, question) {
    if (infoset.allowed && !infoset.allowed[answer.index]) continue;
    infoset.indexes[infoset.heading[CHOICES]++] = answer.index;
    add_to_script(question->number, answer.branch, answer.values);
  }
}

/* The seat's answers in this `together`, latest first. */
static void list_earlier_answers(const State *s) {
  int32_t start = s->stack[s->fork.frame + s->fork.join + JOIN_CURSOR];
  for (int32_t at = s->journal_end; at > start;) {
    const int32_t *entry = s->journal + (at -= s->journal[at - 1]);
    if (entry[KIND] != ANSWERED) continue;
    infoset.heading[EARLIER]++;
    add_to_script(entry[FIRST], entry[SECOND], entry + PAYLOAD);
  }
}

/* Goes back to the start of the `together`, which drops the earlier seats' secret answers. */
static void leave_together(State *s) {
  int32_t *join = s->stack + s->fork.frame + s->fork.join;
  undo_seat(s, join);
  s->journal_end = join[JOIN_START];
  s->stack[s->fork.frame] = s->fork.resume;
  s->knowledge = s->entry_knowledge;
  s->seat = -1;
}

static inline int is_other_hand(int32_t zone, int32_t seat) {
  return IS_HAND[zone] && !(ZONE_VIEWERS[zone] >> seat & 1);
}

/* The known pieces by face, and then the others by pool and by the faces that are ruled out. */
static int is_sorted_before(int32_t seat, int32_t a, int32_t b) {
  const int32_t *pool = infoset.known.pools[seat];
  if (pool[a] != pool[b]) return pool[a] < pool[b];
  if (!pool[a]) return FACES[a] < FACES[b];
  return FACT_WORDS && compare_sets(infoset.known.ruled_out[seat][a], infoset.known.ruled_out[seat][b]) < 0;
}

/* Sorts each other hand by what the seat knows, and shuffles it. An answer that picks blindly from
   one goes on naming the same slot. */
static void reorder_hands(State *s, int32_t seat, uint64_t stream) {
  static int32_t replaced[SOME(PIECES)], order[SOME(PIECES)];
  for (int32_t zone = 0; zone < ZONES; zone++) {
    if (!is_other_hand(zone, seat)) continue;
    int32_t *cells = s->table.cells + ZONE_START[zone], size = s->table.sizes[zone];
    for (int32_t i = 0, at; i < size; order[at] = cells[i++])
      for (at = i; at > 0 && is_sorted_before(seat, cells[i], order[at - 1]); at--) order[at] = order[at - 1];
    for (int32_t last = size - 1; last >= 0; last--) {
      int32_t other = last ? below(draw(&stream), last + 1) : 0;
      cells[last] = replaced[cells[last]] = order[other];
      order[other] = order[last];
    }
  }
  for (int32_t *told = infoset.heading + HEADING_WORDS; told < infoset.script_end; told += TOLD_WIDTH) {
    const AskShape *ask = ASK_SHAPES + told[TOLD_QUESTION];
    const BranchShape *branch = BRANCH_SHAPES + ask->first_branch + told[TOLD_BRANCH];
    for (int32_t i = 0, *value = told + TOLD_VALUES; !ask->look && i < branch->fields; i++, value++)
      if (FIELD_SHAPES[branch->first_field + i].is_piece && *value != NONE &&
          is_other_hand(s->table.where[*value], seat))
        *value = replaced[*value];
  }
}

/* By face and then by fields, which is an order that hides where each piece was. */
static int is_packed_before(const State *s, int32_t a, int32_t b) {
  if (FACES[a] != FACES[b]) return FACES[a] < FACES[b];
  for (int32_t i = FIELDS_START[a], j = FIELDS_START[b]; i < FIELDS_START[a + 1]; i++, j++) {
    const int32_t *x = s->table.values + FIELD_WORD[i], *y = s->table.values + FIELD_WORD[j];
    for (int32_t at = 1; FIELD_IS_LIST[i] && at <= smaller(*x, *y); at++)
      if (x[at] != y[at]) return x[at] < y[at];
    if (*x != *y) return *x < *y;
  }
  return 0;
}

/* Writes each pool's pieces and its pack, and gives what follows them. */
static int32_t *write_pools(const State *s, int32_t seat, int32_t *to) {
  static int32_t unknown[SOME(PIECES)];
  const int32_t *pool = infoset.known.pools[seat];
  int32_t *pools = to++, left = 0;
  for (int32_t zone = 0; HIDES_PIECES && zone < ZONES; zone++)
    for (int32_t at = ZONE_START[zone]; at < ZONE_START[zone] + s->table.sizes[zone]; at++)
      if (pool[s->table.cells[at]]) unknown[left++] = s->table.cells[at];
  for (*pools = 0; left;) {
    int32_t number = pool[unknown[0]], count = 0, *pieces = to + 1;
    for (int32_t i = 0; i < left; i++)
      if (pool[unknown[i]] == number) pieces[count++] = unknown[i];
      else unknown[i - count] = unknown[i];
    left -= count;
    if (count == 1) continue;
    int32_t *pack = pieces + count + 1;
    for (int32_t i = 0, at; i < count; pack[at] = pieces[i++])
      for (at = i; at > 0 && is_packed_before(s, pieces[i], pack[at - 1]); at--) pack[at] = pack[at - 1];
    pieces[-1] = pack[-1] = count;
    to = pack + count;
    ++*pools;
  }
  return to;
}

static void write_secrets(int32_t seat, int32_t *to) {
  int32_t *secrets = to++;
  *secrets = 0;
  for (int32_t secret = 0; secret < SECRETS; secret++) {
    if (!(infoset.known.unaware[secret] >> seat & 1)) continue;
    const int32_t *redraw = REDRAWS + SECRET_REDRAW[secret];
    *to++ = SECRET_WORD[secret];
    int32_t words = 2 + (redraw[1] < 0 ? 1 : redraw[1]);
    memcpy(to, redraw, (size_t)words * sizeof *to);
    to += words;
    ++*secrets;
  }
}

/* `s` waits at a question. `on_root` is shown that question, and must call `list_choices`. */
static void make_information_set(const State *s, const uint8_t *allowed, uint64_t bits,
                                 void (*on_root)(State *, const Question *)) {
  State *root = &search_root;
  int32_t seat = s->asked, *heading = infoset.heading;
  memset(heading, 0, HEADING_WORDS * sizeof *heading);
  heading[SEAT] = seat, heading[IS_TOGETHER] = IN_TOGETHER(s), heading[TOLD_WORDS] = TOLD_WIDTH;
  infoset.script_end = heading + HEADING_WORDS;
  infoset.allowed = allowed;
  infoset.known = s->knowledge;
  if (IN_TOGETHER(s)) list_earlier_answers(s);
  clone(root, s);
  root->given = -1, root->plays_on = 0, root->work = WORK_BETWEEN_ANSWERS;
  on_question = on_root;
  run(root);
  on_question = 0;
  if (IN_TOGETHER(root)) leave_together(root);
  if (HIDES_PIECES) reorder_hands(root, seat, bits);
  write_secrets(seat, write_pools(root, seat, infoset.recipe));
  recipe = infoset.recipe;
  if (FACT_WORDS) fit_pools(recipe, FACES, infoset.known.ruled_out[seat]);
  tree.sights = SIGHTS;
  memset(root->turns, 0, sizeof root->turns);
  root->outcome.answered = 0, root->work = WORK_BETWEEN_ANSWERS;
}

/* Runs a search, and then puts back all that it shares with the game, also after a fault. */
static int32_t think(int32_t (*search)(const State *, const void *), const State *s, const void *task) {
  void (*question_hook)(State *, const Question *) = on_question;
  void (*move_hook)(State *, int32_t, int32_t) = on_move, (*together_hook)(State *) = on_together;
  volatile int32_t pick = -1;
  jmp_buf outer;
  memcpy(outer, on_fault, sizeof outer);
  memcpy(root_faces, FACES, PIECES * sizeof *FACES);
  on_move = 0, on_together = 0;
  if (!setjmp(on_fault)) pick = search(s, task);
  guided = 0;
  on_question = question_hook, on_move = move_hook, on_together = together_hook;
  memcpy(FACES, root_faces, PIECES * sizeof *FACES);
  memcpy(on_fault, outer, sizeof outer);
  if (pick < 0) stop(stopped_by);
  return pick;
}
