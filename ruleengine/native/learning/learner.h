/* Training: advantage actor-critic with generalised advantage estimation, an entropy bonus, and
   RMSProp with one step size for each row. All seats share the network. */
typedef struct {
  float rate, layer_rate, head_rate, lambda, value_weight, first_entropy, last_entropy, first_shaping,
      last_shaping, decay, floor, start, batch, sharpness, centring, scored_lambda, product;
} Settings;

enum { MOST_DECISIONS = 1 << 13, MOST_BAGS = 1 << 16, MOST_INPUTS = 1 << 21, SURVEY_GAMES = 32 };

/* A bag of features, as it was run. For an answer, also its logit and its probability. */
typedef struct { int32_t first, count; } Bag;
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
  int32_t games, batched, touched_count, decision_count, bag_count, input_count;
  float advantage_square, mean_square;
  float squares[MOST_ROWS], steps[MOST_ROWS];
  uint8_t is_touched[MOST_ROWS];
  /* For centring: each row's part of the network, and its input's sum in this batch and mean. */
  uint8_t parts[MOST_ROWS];
  float sums[MOST_ROWS], means[MOST_ROWS];
  Row part_gradients[PART_COUNT], bias_moves[PART_COUNT];
  int32_t updates;
  Row transposed[WIDTH], gradients[MOST_ROWS];
  /* The game so far. What does not fit is played, but not learnt from. */
  Decision decisions[MOST_DECISIONS];
  Bag bags[MOST_BAGS];
  float logits[MOST_BAGS], chances[MOST_BAGS];
  Row outputs[MOST_BAGS];
  Input inputs[MOST_INPUTS];
};

static void randomise(Learner *learner, int32_t row, float size) {
  for (int32_t i = 0; i < WIDTH; i++) {
    learner->stream = learner->stream * 6364136223846793005u + 1442695040888963407u;
    floats(learner->network->weights + row)[i] = (float)(int32_t)(learner->stream >> 32) * 0x1p-31f * size;
  }
}

static void transpose_layer(Learner *learner) {
  for (int32_t i = 0; i < WIDTH; i++)
    for (int32_t j = 0; j < WIDTH; j++)
      floats(learner->transposed + j)[i] = floats(learner->network->weights + LAYER + i)[j];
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

/* The first games only find out how large each feature can be. */
__attribute__((noinline)) static void fit_scale(Network *network, Feature feature) {
  float *scale = network->scales + network->row_of[bucket_of(feature.hash)];
  float size = __builtin_fabsf(feature.value);
  if (size * *scale > 2) *scale = 2 / size;
}

/* As `activate`, but it keeps the inputs and the output. */
INLINE const Row *record(Learner *learner, Row sum, const Observation *seen, int32_t bag) {
  Network *network = learner->network;
  int32_t first = bag ? seen->ends[bag - 1] : 0, count = seen->ends[bag] - first;
  int is_surveying = learner->games < SURVEY_GAMES;
  Input *inputs = learner->inputs + learner->input_count;
  for (int32_t i = 0; i < count; i++) {
    Feature feature = seen->features[first + i];
    if (UNLIKELY(!network->row_of[bucket_of(feature.hash)] | is_surveying)) {
      if (!network->row_of[bucket_of(feature.hash)]) add_row(learner, feature.hash, 0);
      fit_scale(network, feature);
    }
    inputs[i] = input_of(network, feature);
  }
  sum = gather(network->weights, sum, inputs, count);
  if (!bag || bag > seen->answers) sum = relu(sum);
  learner->bags[learner->bag_count] = (Bag){learner->input_count, count};
  learner->input_count += count;
  learner->outputs[learner->bag_count] = sum;
  return learner->outputs + learner->bag_count++;
}

static int32_t practise(
    Learner *learner, const Observation *seen, int32_t seat, int is_unseen, uint64_t bits) {
  Network *network = learner->network;
  int32_t answers = seen->answers, first = learner->bag_count;
  if (learner->decision_count == MOST_DECISIONS || first + answers + 2 > MOST_BAGS / 2 ||
      learner->input_count + seen->ends[answers + 1] + WIDTH + 1 > MOST_INPUTS) {
    judge(network, seen, learner->chances + MOST_BAGS / 2, 0);
    return pick_by_chance(learner->chances + MOST_BAGS / 2, answers, bits);
  }
  if (!network->row_of[bucket_of(seen->question)]) add_row(learner, seen->question, 1);
  Decision *decision = learner->decisions + learner->decision_count++;
  decision->first_bag = first, decision->answers = answers;
  decision->seat = seat, decision->is_unseen = is_unseen;
  decision->head = network->row_of[bucket_of(seen->question)];
  const Row *known = record(learner, network->weights[BIASES + KNOWN_PART], seen, 0);
  Input *hidden = learner->inputs + learner->input_count;
  decision->layer = (Bag){learner->input_count, as_inputs(known, LAYER, hidden)};
  learner->input_count += decision->layer.count;
  Row state = gather(network->weights, *known, hidden, decision->layer.count);
  add_scaled(&state, network->weights + BIASES + LAYER_PART, 1);
  float *logits = learner->logits + first + 1, *chances = learner->chances + first + 1;
  decision->state = state, decision->standings = seen->standings;
  for (int32_t i = 0; i < answers; i++) {
    const Row *answer = record(learner, (Row){0}, seen, 1 + i);
    logits[i] = logit_of(answer, &state, network->weights + decision->head, network->product);
  }
  softmax(logits, 0, answers, chances);
  add_scaled(&state, network->weights + BIASES + CRITIC_PART, 1);
  const Row *critic = record(learner, state, seen, 1 + answers);
  for (int32_t k = 0; k < seen->players; k++)
    decision->values[k] = dot(critic, network->weights + VALUE_HEADS + k);
  return decision->pick = pick_by_chance(chances, answers, bits);
}

INLINE void add_gradient(Learner *learner, int32_t row, const Row *gradient, float factor) {
  add_scaled(learner->gradients + row, gradient, factor);
  learner->is_touched[row] = 1;
}

INLINE void scatter(Learner *learner, Bag bag, Row gradient, int part) {
  for (const Input *at = learner->inputs + bag.first, *end = at + bag.count; at < end; at++) {
    add_gradient(learner, at->row, &gradient, at->value);
    if (part) learner->sums[at->row] += at->value, learner->parts[at->row] = part;
  }
  if (part) add_scaled(learner->part_gradients + part, &gradient, 1);
}

/* Backpropagation. `errors` are by how much the critic's values were too low. */
static void backward(Learner *learner, const Decision *decision, float advantage, float entropy,
                     const float *errors, int32_t error_count) {
  const Row *weights = learner->network->weights;
  int32_t first = decision->first_bag + 1, last = first + decision->answers;
  Row state = {0}, head = {0}, critic = {0};
  float mean_logit = 0;
  for (int32_t i = first; i < last; i++) mean_logit += learner->chances[i] * learner->logits[i];
  for (int32_t i = first; i < last; i++) {
    float chance = learner->chances[i];
    float pull = advantage * ((float)(i == first + decision->pick) - chance) -
                 entropy * chance * (learner->logits[i] - mean_logit);
    if (__builtin_fabsf(pull) < 1e-4f) continue;
    Row answer = {0}, sum = decision->state;
    add_scaled(&sum, learner->outputs + i, 1);
    sum = relu(sum);
    add_scaled(&answer, weights + decision->head, pull);
    keep_where_positive(&answer, &sum);
    add_scaled(&head, &sum, pull);
    add_scaled(&state, &answer, 1);
    add_scaled(&state, learner->outputs + i, pull * learner->network->product);
    add_scaled(&answer, &decision->state, pull * learner->network->product);
    scatter(learner, learner->bags[i], answer, OTHER_PART);
  }
  add_gradient(learner, decision->head, &head, 1);
  for (int32_t k = 0; k < error_count; k++) {
    add_scaled(&critic, weights + VALUE_HEADS + k, errors[k]);
    add_gradient(learner, VALUE_HEADS + k, learner->outputs + last, errors[k]);
  }
  keep_where_positive(&critic, learner->outputs + last);
  add_scaled(&state, &critic, 1);
  scatter(learner, learner->bags[last], critic, CRITIC_PART);
  scatter(learner, decision->layer, state, LAYER_PART);
  Row known = state, other = {0}; /* Two sums, so that the processor can overlap them. */
  for (int32_t j = 0; j < WIDTH; j += 2) {
    add_scaled(&known, learner->transposed + j, floats(&state)[j]);
    add_scaled(&other, learner->transposed + j + 1, floats(&state)[j + 1]);
  }
  add_scaled(&known, &other, 1);
  keep_where_positive(&known, learner->outputs + first - 1);
  scatter(learner, learner->bags[first - 1], known, KNOWN_PART);
}

static void update(Learner *learner, float share) {
  const Settings *set = &learner->settings;
  Row *weights = learner->network->weights;
  learner->updates++;
  float rate = 1.0f / learner->updates > 0.02f ? 1.0f / learner->updates : 0.02f;
  for (int32_t part = 1; part < PART_COUNT; part++) {
    learner->gradients[BIASES + part] = learner->part_gradients[part];
    learner->is_touched[BIASES + part] = 1;
    learner->bias_moves[part] = (Row){0};
  }
  for (int32_t row = 0; row < learner->network->rows; row++) {
    int part = learner->parts[row];
    float usual = learner->means[row] += (learner->sums[row] / learner->batched - learner->means[row]) * rate;
    learner->sums[row] = 0;
    usual *= set->centring;
    if (!learner->is_touched[row] && __builtin_fabsf(usual) < 0.05f) continue;
    Row *gradient = learner->gradients + row;
    if (part) add_scaled(gradient, learner->part_gradients + part, -usual);
    float square = dot(gradient, gradient) / WIDTH, *mean = learner->squares + row;
    *mean = *mean > 0 ? *mean + (square - *mean) * set->decay : square + 1e-12f;
    float step = learner->steps[row] * share / (__builtin_sqrtf(*mean) + set->floor);
    add_scaled(learner->network->weights + row, gradient, step);
    if (part) add_scaled(learner->bias_moves + part, gradient, -step * usual);
    *gradient = (Row){0};
    learner->is_touched[row] = 0;
  }
  for (int32_t part = 1; part < PART_COUNT; part++) {
    add_scaled(weights + BIASES + part, learner->bias_moves + part, 1);
    learner->part_gradients[part] = (Row){0};
  }
  transpose_layer(learner);
}

static void learn_from(Learner *learner, int32_t players, float *returns, float progress) {
  const Settings *set = &learner->settings;
  float entropy = set->first_entropy + (set->last_entropy - set->first_entropy) * progress;
  for (Decision *at = learner->decisions + learner->decision_count; at-- > learner->decisions;) {
    float errors[MOST_SEATS], advantage = returns[at->seat] - at->values[0];
    /* A value does not know of unseen answers, so it stands only for the seat that is asked. */
    int has_scored = at > learner->decisions && at->standings != at[-1].standings;
    float lambda = has_scored ? set->scored_lambda : set->lambda;
    int32_t valued = at->is_unseen ? 1 : players;
    for (int32_t k = 0, seat = at->seat; k < valued; k++, seat = seat + 1 < players ? seat + 1 : 0) {
      float error = returns[seat] - at->values[k];
      errors[k] = error * set->value_weight;
      returns[seat] -= error * (1 - lambda);
    }
    learner->advantage_square += (advantage * advantage - learner->advantage_square) * 1e-3f;
    float unit = 1 / (__builtin_sqrtf(learner->advantage_square) + 0.02f);
    backward(learner, at, advantage * unit, entropy, errors, valued);
  }
  learner->batched += learner->decision_count;
}

static void learn(Learner *learner, const Result *result, int is_cut_off, float progress) {
  const Settings *set = &learner->settings;
  if (result) {
    Result counted = *result;
    float returns[MOST_SEATS];
    /* Stalling must not pay. */
    for (int32_t seat = 0; is_cut_off && seat < result->players; seat++)
      counted.payoffs[seat] = learner->moments.lowest;
    observe_result(&learner->moments, &counted);
    float shaping = set->first_shaping + (set->last_shaping - set->first_shaping) * progress;
    fit_rewards(&learner->moments, result->players, shaping, &learner->network->rewards);
    reward(learner->network, &counted, returns);
    if (learner->games < SURVEY_GAMES) learner->games++;
    else learn_from(learner, result->players, returns, progress);
  }
  learner->decision_count = learner->bag_count = learner->input_count = 0;
  if (learner->batched >= set->batch) {
    update(learner, 1 - progress);
    learner->batched = 0;
  }
}

EXPORT int room_for_learner(void) { return (int)sizeof(Learner); }

/* Both must be zeroed memory, aligned to 64 bytes. */
EXPORT void start_learning(Learner *learner, Network *network, const Settings *set, uint64_t seed) {
  learner->network = network, learner->settings = *set, learner->stream = seed;
  learner->advantage_square = 1;
  network->rows = FIRST_FEATURE, network->sharpness = 1, network->product = set->product;
  for (int32_t row = LAYER; row < FIRST_FEATURE; row++) {
    randomise(learner, row, 0.1f);
    learner->steps[row] = row < VALUE_HEADS ? set->layer_rate : row < BIASES ? set->head_rate : set->rate;
  }
  transpose_layer(learner);
}

/* Rounds each weight to 16 bits, which halves the stored size. */
EXPORT void finish_learning(Learner *learner) {
  Network *network = learner->network;
  network->sharpness = learner->settings.sharpness;
  for (Row *row = network->weights; row < network->weights + network->rows; row++)
    EACH_PART row->part[p] = (Lanes)(((Mask)row->part[p] + 0x8000) & ~0xFFFF);
}

EXPORT const NetworkCalls network_calls = {judge, reward, practise, learn};
