/* Reads the answers to a question, one after another. */
typedef struct {
  int32_t index, branch; /* Among the question's answers, and among its branches. */
  int32_t left;          /* In this branch, after this one. */
  const BranchShape *shape;
  const int32_t *values;
} AnswerCursor;

#define EACH_ANSWER(answer, question) \
  for (AnswerCursor answer = {-1, -1}; next_answer(&answer, question);)

static inline int next_answer(AnswerCursor *answer, const Question *question) {
  if (++answer->index == question->count) return 0;
  if (answer->left) {
    if (answer->shape->fields) answer->values += answer->shape->fields;
  } else {
    while (!(answer->left = question->offers[++answer->branch].count)) {}
    answer->shape = BRANCH_SHAPES + ASK_SHAPES[question->number].first_branch + answer->branch;
    answer->values = question->offers[answer->branch].start;
  }
  answer->left--;
  return 1;
}

static inline int32_t row_of_piece(int32_t piece) {
  return FACES[piece] % KIND_SHAPES[PIECE_KIND[piece]].rows;
}

/* A field's value, with a piece as its row. It is NONE for a piece that the seat does not see. */
static inline int32_t seen_value(
    const State *s, const Question *question, const AnswerCursor *answer, int32_t field) {
  int32_t value = answer->values[field];
  if (value == NONE || !FIELD_SHAPES[answer->shape->first_field + field].is_piece) return value;
  int is_seen = ASK_SHAPES[question->number].look ||
                ZONE_VIEWERS[s->table.where[within(value, PIECES)]] >> question->seat & 1;
  return is_seen ? row_of_piece(within(value, PIECES)) : NONE;
}
