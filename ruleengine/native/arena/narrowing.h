/* Leaves out answers before a bot picks. It is the twin of `bots/strategy.py`. */
enum { NEVER, PREFER, AVOID, MOST, FEWEST };

typedef struct {
  int32_t kind;
  int32_t preference;    /* Its number among those of all strategies. */
  const int32_t *barred; /* For NEVER: the value that is barred under each label, or NONE. */
} Narrowing;

/* `allowed` has a flag for each answer, of which `count` are set. */
typedef struct {
  int32_t count;
  uint8_t allowed[ANSWERS_PER_QUESTION];
} Shortlist;

static uint8_t is_kept[ANSWERS_PER_QUESTION];

/* Takes off the list what `is_kept` does not have, unless that would leave nothing. */
static void keep_only(Shortlist *left, const Question *question) {
  int32_t count = 0;
  for (int32_t i = 0; i < question->count; i++) count += is_kept[i] &= left->allowed[i];
  if (!count) return;
  left->count = count;
  memcpy(left->allowed, is_kept, (size_t)question->count);
}

static int is_about_barred(const State *s, const Question *question, const int32_t *barred) {
  const AskShape *ask = ASK_SHAPES + question->number;
  for (int32_t i = 0; i < ask->subjects; i++) {
    const SubjectShape *shape = SUBJECT_SHAPES + ask->first_subject + i;
    int32_t value = question->subjects[i], is_own = 0;
    if (shape->table < 0 || value == NONE) continue;
    if (shape->is_piece) {
      int32_t rows = OWNED_ROWS[PIECE_KIND[within(value, PIECES)]];
      is_own = (rows ? FACES[value] / rows : ZONE_SEAT[s->table.where[value]]) == question->seat;
      if (rows && !is_own) continue;
      value = row_of_piece(value);
    }
    if (value == barred[shape->table] && (is_own || !shape->may_be_background)) return 1;
  }
  return 0;
}

static void bar_answers(const State *s, const Question *question, const int32_t *barred, Shortlist *left) {
  EACH_ANSWER(answer, question) {
    int is_barred = answer.shape->label >= 0 && barred[answer.shape->label] != NONE;
    for (int32_t field = 0; field < answer.shape->fields; field++) {
      int32_t label = FIELD_SHAPES[answer.shape->first_field + field].label;
      if (label >= 0 && barred[label] != NONE)
        is_barred |= seen_value(s, question, &answer, field) == barred[label];
    }
    is_kept[answer.index] = !is_barred;
  }
  keep_only(left, question);
  if (!is_about_barred(s, question, barred)) return;
  EACH_ANSWER(answer, question) is_kept[answer.index] = (uint8_t)answer.shape->declines;
  keep_only(left, question);
}

static void follow_preference(State *s, const Question *question, const Narrowing *step, Shortlist *left) {
  static int32_t values[ANSWERS_PER_QUESTION];
  int32_t best = NONE;
  EACH_ANSWER(answer, question) {
    int32_t value = NONE;
    s->work = WORK_BETWEEN_ANSWERS;
    if (left->allowed[answer.index]) value = preference_value(s, step->preference, question, &answer);
    if (value != NONE && (best == NONE || (step->kind == MOST ? value > best : value < best)))
      best = value;
    values[answer.index] = value;
  }
  for (int32_t i = 0; i < question->count; i++) {
    if (step->kind == PREFER || step->kind == AVOID)
      is_kept[i] = (values[i] != NONE && values[i]) == (step->kind == PREFER);
    else
      is_kept[i] = values[i] == NONE || values[i] == best;
  }
  keep_only(left, question);
}

static void narrow_answers(
    State *s, const Question *question, const Narrowing *steps, int32_t count, Shortlist *left) {
  memset(left->allowed, 1, (size_t)(left->count = question->count));
  for (const Narrowing *step = steps; step < steps + count && left->count > 1; step++) {
    if (step->kind == NEVER) bar_answers(s, question, step->barred, left);
    else follow_preference(s, question, step, left);
  }
}

static int32_t pick_from_shortlist(const Shortlist *left, uint64_t bits) {
  int32_t index = 0;
  for (int32_t skipped = below(bits, left->count); !left->allowed[index] || skipped--;) index++;
  return index;
}
