/* Traces a game as it is played. It is the twin of `Tracer` in `lab/playing/tracing.py`.

   A name is a label with a value, and is numbered when it is first met. A tally counts names, and
   keeps the order in which they came. */
enum { TRACE_STAGES = 10, MOST_NAMES = 1 << 14, NAME_BUCKETS = 2 * MOST_NAMES };
enum { NO_LEADER = -1, LEAD_UNKNOWN = -2 };
enum { CAME_UP, ONLY_ONE, FORCED, ASKED_OF, OFFERED_TO = ASKED_OF + PLAYERS,
       TAKEN_BY = OFFERED_TO + PLAYERS, GAINED_BY = TAKEN_BY + PLAYERS, TALLIES = GAINED_BY + PLAYERS };

/* Where the traces of one call go. `arena/games.py` has the same struct. */
typedef struct {
  int32_t room, used, name_count;
  int32_t *labels, *values; /* Of each name. */
  int32_t *leads;           /* For each game: its lead changes or -1, and each stage's leader. */
  int32_t *sizes;           /* For each game: of each tally. */
  int32_t *names, *counts;  /* Those tallies, end to end, with `room` for each. */
} Traces;

static struct {
  Traces *out;
  const State *game;                /* Not one that a bot imagines. */
  int16_t buckets[NAME_BUCKETS];    /* One more than a name's number. */
  /* The spare entries keep the tallies from competing for the same lines of the cache. */
  int32_t sizes[TALLIES], counts[TALLIES][MOST_NAMES + 80];
  int16_t order[TALLIES][MOST_NAMES + 96];
  int32_t answers_with[MOST_NAMES]; /* In the question at hand. */
  int64_t last_answer[MOST_NAMES], answer_serial;
  int32_t leader_on_entry;          /* To `together`, which is how the game stands until the join. */
  int32_t leader_count;             /* -1 once a leader could not be worked out. */
  int8_t leaders[ANSWERS_PER_GAME + 2];
} tracer;

static inline int32_t name_number(int32_t label, int32_t value) {
  Traces *out = tracer.out;
  uint32_t at = (uint32_t)(((uint64_t)label << 32 | (uint32_t)value) * GAMMA >> 40);
  for (int32_t name; (name = tracer.buckets[at %= NAME_BUCKETS] - 1) >= 0; at++)
    if (out->labels[name] == label && out->values[name] == value) return name;
  REQUIRE(out->name_count < MOST_NAMES);
  out->labels[out->name_count] = label;
  out->values[out->name_count] = value;
  return (tracer.buckets[at] = (int16_t)++out->name_count) - 1;
}

static inline void count_name(int32_t tally, int32_t name) {
  if (!tracer.counts[tally][name]++) tracer.order[tally][tracer.sizes[tally]++] = (int16_t)name;
}

static int32_t sole_leader(State *s) {
  int32_t standings[PLAYERS], best = 0, ties = 0;
  stopped_by = OVER;
  if (!read_standings(s, standings)) {
    REQUIRE_ROOM(stopped_by != OUT_OF_ROOM);
    return LEAD_UNKNOWN;
  }
  for (int seat = 1; seat < PLAYERS; seat++) {
    if (standings[seat] > standings[best]) best = seat, ties = 0;
    else ties += standings[seat] == standings[best];
  }
  return ties ? NO_LEADER : best;
}

static void trace_leader(State *s) {
  if (tracer.leader_count < 0) return;
  int32_t leader = IN_TOGETHER(s) ? tracer.leader_on_entry : sole_leader(s);
  if (leader == LEAD_UNKNOWN) tracer.leader_count = -1;
  else tracer.leaders[tracer.leader_count++] = (int8_t)leader;
}

static void trace_together(State *s) {
  if (tracer.leader_count >= 0) tracer.leader_on_entry = sole_leader(s);
}

static void trace_move(State *s, int32_t piece, int32_t zone) {
  int32_t seat = ZONE_SEAT[zone], kind = PIECE_KIND[piece];
  if (s == tracer.game && seat >= 0 && seat != ZONE_SEAT[s->table.where[piece]] && !OWNED_ROWS[kind])
    count_name(GAINED_BY + seat, name_number(kind, FACES[piece]));
}

/* The lowest number that has as many digits. All that are negative share -1. */
static inline int32_t band_of(int32_t number) {
  int32_t lowest = 1;
  while (number / 10 >= lowest) lowest *= 10;
  return number > 0 ? lowest : -(number < 0);
}

/* One name for the answer's branch, and one for each field. Gives how many there are. */
static inline int32_t answer_names(
    const State *s, const Question *question, const AnswerCursor *answer, int32_t *names) {
  int32_t count = 0;
  if (answer->shape->label >= 0) names[count++] = name_number(answer->shape->label, 0);
  for (int32_t field = 0; field < answer->shape->fields; field++) {
    int32_t label = FIELD_SHAPES[answer->shape->first_field + field].label;
    int32_t value = label < 0 ? NONE : seen_value(s, question, answer, field);
    if (FIELD_SHAPES[answer->shape->first_field + field].is_banded) value = band_of(value);
    if (value != NONE) names[count++] = name_number(label, value);
  }
  return count;
}

/* A name that every answer has was forced. The others were offered. */
static void trace_question(State *s, const Question *question, int32_t pick) {
  static int16_t met[MOST_NAMES];
  int32_t names[1 + MOST_ANSWER_FIELDS], taken[1 + MOST_ANSWER_FIELDS], met_count = 0, taken_count = 0;
  int32_t id = name_number(ASK_SHAPES[question->number].label, 0);
  int64_t before = tracer.answer_serial;
  if (question->is_asked) trace_leader(s);
  count_name(CAME_UP, id);
  count_name(question->count == 1 ? ONLY_ONE : ASKED_OF + question->seat, id);
  EACH_ANSWER(answer, question) {
    int32_t *own = answer.index == pick ? taken : names;
    int32_t count = answer_names(s, question, &answer, own);
    if (answer.index == pick) taken_count = count;
    tracer.answer_serial++;
    for (int32_t i = 0; i < count; i++) {
      if (tracer.last_answer[own[i]] <= before) {
        met[met_count++] = (int16_t)own[i];
        tracer.answers_with[own[i]] = 0;
      }
      tracer.answers_with[own[i]] += tracer.last_answer[own[i]] != tracer.answer_serial;
      tracer.last_answer[own[i]] = tracer.answer_serial;
    }
  }
  for (int32_t i = 0; i < met_count; i++) {
    int is_shared = tracer.answers_with[met[i]] == question->count;
    count_name(is_shared ? FORCED : OFFERED_TO + question->seat, met[i]);
  }
  for (int32_t i = 0; i < taken_count; i++)
    if (tracer.answers_with[taken[i]] < question->count)
      count_name(TAKEN_BY + question->seat, taken[i]);
}

static void open_traces(Traces *out, const State *game) {
  tracer.out = out;
  tracer.game = game;
  memset(tracer.buckets, 0, sizeof tracer.buckets);
}

static void begin_trace(void) {
  for (int32_t tally = 0; tally < TALLIES; tally++)
    while (tracer.sizes[tally]) tracer.counts[tally][tracer.order[tally][--tracer.sizes[tally]]] = 0;
  tracer.leader_count = 0;
}

static void write_leaders(int32_t *leads) {
  int32_t last = tracer.leader_count - 1, leader = NO_LEADER;
  leads[0] = last > 0 ? 0 : -1;
  if (last <= 0) return;
  for (int32_t stage = 1; stage < TRACE_STAGES; stage++)
    leads[stage] = tracer.leaders[(int64_t)last * stage / TRACE_STAGES];
  for (int32_t at = 0; at <= last; at++) {
    if (tracer.leaders[at] == NO_LEADER) continue;
    leads[0] += leader != NO_LEADER && leader != tracer.leaders[at];
    leader = tracer.leaders[at];
  }
}

/* Writes out the trace of the finished game. Gives false if there is no room for it. */
static int end_trace(State *s, int32_t game) {
  Traces *out = tracer.out;
  int32_t total = 0;
  trace_leader(s);
  for (int32_t tally = 0; tally < TALLIES; tally++) total += tracer.sizes[tally];
  if (total > out->room - out->used) return 0;
  write_leaders(out->leads + game * TRACE_STAGES);
  for (int32_t tally = 0; tally < TALLIES; tally++) {
    out->sizes[game * TALLIES + tally] = tracer.sizes[tally];
    for (int32_t i = 0; i < tracer.sizes[tally]; i++, out->used++) {
      out->names[out->used] = tracer.order[tally][i];
      out->counts[out->used] = tracer.counts[tally][tracer.order[tally][i]];
    }
  }
  return 1;
}
