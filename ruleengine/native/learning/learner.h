/* A network in training, and the forward pass that remembers each decision of a game. */

/* `self_play.py` has the values, and says what each means. */
typedef struct { float first, last; } Schedule;
typedef struct {
  float rate, layer_rate, head_rate, decay, floor, batch, start;
  float scored_lambda, quiet_lambda, value_weight, sharpness;
  Schedule entropy, variety, shaping;
} Settings;

enum { MOST_DECISIONS = 1 << 13, MOST_BAGS = 1 << 15, MOST_INPUTS = 1 << 21, MOST_ANSWERS = 1 << 15 };
enum { SURVEY_GAMES = 32 }; /* They only find how large features and rewards are. */

/* A stretch of `inputs`. */
typedef struct { int32_t first, count; } Bag;

/* Its bags are what the seat knew, then each answer, then the critic's. */
typedef struct {
  int32_t first_bag, answers, pick, seat, is_unseen, head;
  uint32_t standings;
  Bag layer;
  float values[MOST_SEATS];
  Row state;
} Decision;

struct Learner {
  Network *network;
  Settings settings;
  Moments moments;
  uint64_t stream;
  int32_t games, updates;
  float advantage_square, entropy_boost;
  Row transposed[WIDTH]; /* Of the layer. */

  /* By row: its step size, and moving averages of its gradient's square and of its input. */
  float steps[MOST_ROWS], squares[MOST_ROWS], mean_inputs[MOST_ROWS];
  uint8_t sums_fed[MOST_ROWS];

  /* Sums over the decisions since the last update. */
  int32_t batched;
  float variety, input_sums[MOST_ROWS];
  uint8_t is_touched[MOST_ROWS];
  Row sum_gradients[SUM_COUNT], gradients[MOST_ROWS];

  /* The game so far. A decision that does not fit is played, but not learnt from. */
  int32_t decision_count, bag_count, input_count;
  Decision decisions[MOST_DECISIONS];
  Bag bags[MOST_BAGS];
  float logits[MOST_BAGS], chances[MOST_BAGS], unrecorded[MOST_ANSWERS];
  Row outputs[MOST_BAGS];
  Input inputs[MOST_INPUTS];
};

static void randomise(Learner *learner, int32_t row, float size) {
  float *weights = floats(learner->network->weights + row);
  for (int32_t i = 0; i < WIDTH; i++) {
    learner->stream = learner->stream * 6364136223846793005u + 1442695040888963407u;
    weights[i] = (float)(int32_t)(learner->stream >> 32) * 0x1p-31f * size;
  }
}

/* Gives a row to a feature that has none. When all are taken, it shares one. */
__attribute__((noinline)) static void add_row(Learner *learner, uint32_t hash, int is_head) {
  Network *network = learner->network;
  uint32_t bucket = bucket_of(hash);
  if (network->rows == MOST_ROWS) {
    network->row_of[bucket] = (uint16_t)(FIRST_FEATURE + bucket % (MOST_ROWS - FIRST_FEATURE));
    return;
  }
  int32_t row = network->row_of[bucket] = (uint16_t)network->rows++;
  network->scales[row] = 1;
  learner->steps[row] = is_head ? learner->settings.head_rate : learner->settings.rate;
  randomise(learner, row, is_head ? 0.2f : learner->settings.start);
}

/* Makes sure that the feature has a row, and a scale that brings this value down to 2. */
__attribute__((noinline)) static void survey(Learner *learner, Feature feature) {
  Network *network = learner->network;
  if (!network->row_of[bucket_of(feature.hash)]) add_row(learner, feature.hash, 0);
  float *scale = network->scales + network->row_of[bucket_of(feature.hash)];
  float size = __builtin_fabsf(feature.value);
  if (size * *scale > 2) *scale = 2 / size;
}

/* As `embed`, but it keeps the inputs and the sum. */
INLINE Row *record(Learner *learner, Row sum, const Observation *seen, int32_t bag) {
  Network *network = learner->network;
  int32_t first = bag ? seen->ends[bag - 1] : 0, count = seen->ends[bag] - first;
  int is_surveying = learner->games < SURVEY_GAMES;
  Input *inputs = learner->inputs + learner->input_count;
  for (int32_t i = 0; i < count; i++) {
    Feature feature = seen->features[first + i];
    if (UNLIKELY(!network->row_of[bucket_of(feature.hash)] | is_surveying)) survey(learner, feature);
    inputs[i] = input_of(network, feature);
  }
  learner->bags[learner->bag_count] = (Bag){learner->input_count, count};
  learner->input_count += count;
  learner->outputs[learner->bag_count] = gather(network->weights, sum, inputs, count);
  return learner->outputs + learner->bag_count++;
}

static int32_t practise(
    Learner *learner, const Observation *seen, int32_t seat, int is_unseen, uint64_t bits) {
  Network *network = learner->network;
  const Row *weights = network->weights;
  int32_t answers = seen->answers, first = learner->bag_count;
  if (learner->decision_count == MOST_DECISIONS || first + answers + 2 > MOST_BAGS ||
      learner->input_count + seen->ends[answers + 1] + WIDTH + 1 > MOST_INPUTS) {
    judge(network, seen, learner->unrecorded, 0);
    return pick_by_chance(learner->unrecorded, answers, bits);
  }
  if (!network->row_of[bucket_of(seen->question)]) add_row(learner, seen->question, 1);
  Decision *decision = learner->decisions + learner->decision_count++;
  decision->first_bag = first, decision->answers = answers, decision->standings = seen->standings;
  decision->seat = seat, decision->is_unseen = is_unseen;
  decision->head = network->row_of[bucket_of(seen->question)];

  Row *known = record(learner, weights[BIASES + KNOWN_SUM], seen, 0);
  *known = relu(*known);
  Input *hidden = learner->inputs + learner->input_count;
  decision->layer = (Bag){learner->input_count, as_inputs(known, LAYER, hidden)};
  learner->input_count += decision->layer.count;
  Row state = decision->state = state_of(network, known, hidden, decision->layer.count);

  float *logits = learner->logits + first + 1, *chances = learner->chances + first + 1;
  for (int32_t i = 0; i < answers; i++)
    logits[i] = logit_of(record(learner, (Row){0}, seen, 1 + i), &state, weights + decision->head);
  softmax(logits, 0, answers, chances);

  add_scaled(&state, weights + BIASES + CRITIC_SUM, 1);
  Row *critic = record(learner, state, seen, 1 + answers);
  *critic = relu(*critic);
  for (int32_t k = 0; k < seen->players; k++)
    decision->values[k] = dot(critic, weights + VALUE_HEADS + k);
  return decision->pick = pick_by_chance(chances, answers, bits);
}
