/* Learning from a finished game: advantage actor-critic with generalised advantage estimation and
   an entropy bonus. The optimiser is RMSProp, with one step size for each row. */
#define MOST_ENTROPY_BOOST 0.4f

INLINE float scheduled(Schedule schedule, float progress) {
  return schedule.first + (schedule.last - schedule.first) * progress;
}

INLINE void add_gradient(Learner *learner, int32_t row, const Row *gradient, float factor) {
  add_scaled(learner->gradients + row, gradient, factor);
  learner->is_touched[row] = 1;
}

/* Passes a sum's gradient to the rows that made it. */
INLINE void scatter(Learner *learner, Bag bag, Row gradient, int sum) {
  for (const Input *at = learner->inputs + bag.first, *end = at + bag.count; at < end; at++) {
    add_gradient(learner, at->row, &gradient, at->value);
    if (sum) learner->input_sums[at->row] += at->value, learner->sums_fed[at->row] = (uint8_t)sum;
  }
  if (sum) add_scaled(learner->sum_gradients + sum, &gradient, 1);
}

/* Backpropagates from the answers. Gives the gradient of the decision's `state`. */
INLINE Row correct_policy(Learner *learner, const Decision *decision, float advantage, float entropy) {
  int32_t first = decision->first_bag + 1, end = first + decision->answers;
  const float *chances = learner->chances, *logits = learner->logits;
  float mean_logit = 0, sameness = 0;
  for (int32_t i = first; i < end; i++)
    mean_logit += chances[i] * logits[i], sameness += chances[i] * chances[i];
  learner->variety += (1 - sameness) / (1 - 1 / (float)decision->answers);
  Row state = {0}, head = {0};
  for (int32_t i = first; i < end; i++) {
    float pull = advantage * ((float)(i == first + decision->pick) - chances[i]) -
                 entropy * chances[i] * (logits[i] - mean_logit);
    if (__builtin_fabsf(pull) < 1e-4f) continue;
    Row answer = {0}, joined = decision->state;
    add_scaled(&joined, learner->outputs + i, 1);
    joined = relu(joined);
    add_scaled(&answer, learner->network->weights + decision->head, pull);
    keep_where_positive(&answer, &joined);
    add_scaled(&head, &joined, pull);
    add_scaled(&state, &answer, 1);
    add_scaled(&state, learner->outputs + i, pull * PRODUCT_WEIGHT);
    add_scaled(&answer, &decision->state, pull * PRODUCT_WEIGHT);
    scatter(learner, learner->bags[i], answer, ANSWER_SUM);
  }
  add_gradient(learner, decision->head, &head, 1);
  return state;
}

/* Backpropagation. `errors` are by how much the critic's values were too low. */
static void backward(Learner *learner, const Decision *decision, float advantage, float entropy,
                     const float *errors, int32_t error_count) {
  int32_t first = decision->first_bag, last = first + 1 + decision->answers;
  Row state = correct_policy(learner, decision, advantage, entropy), critic = {0};
  for (int32_t k = 0; k < error_count; k++) {
    add_scaled(&critic, learner->network->weights + VALUE_HEADS + k, errors[k]);
    add_gradient(learner, VALUE_HEADS + k, learner->outputs + last, errors[k]);
  }
  keep_where_positive(&critic, learner->outputs + last);
  add_scaled(&state, &critic, 1);
  scatter(learner, learner->bags[last], critic, CRITIC_SUM);
  scatter(learner, decision->layer, state, LAYER_SUM);
  Row known = state, odd = {0}; /* Two sums, so that the processor can overlap them. */
  for (int32_t j = 0; j < WIDTH; j += 2) {
    add_scaled(&known, learner->transposed + j, floats(&state)[j]);
    add_scaled(&odd, learner->transposed + j + 1, floats(&state)[j + 1]);
  }
  add_scaled(&known, &odd, 1);
  keep_where_positive(&known, learner->outputs + first);
  scatter(learner, learner->bags[first], known, KNOWN_SUM);
}

/* Works back through the game. `returns` starts as each seat's reward. */
static void learn_from(Learner *learner, int32_t players, float *returns, float progress) {
  const Settings *set = &learner->settings;
  const Decision *first = learner->decisions, *end = first + learner->decision_count;
  float entropy = scheduled(set->entropy, progress) + learner->entropy_boost;
  int keeps_score = 0;
  for (const Decision *at = first; at < end; at++) keeps_score |= at->standings != first->standings;
  for (const Decision *at = end; at > first;) {
    at--;
    int has_scored = !keeps_score || (at > first && at->standings != at[-1].standings);
    float lambda = has_scored ? set->scored_lambda : set->quiet_lambda;
    float errors[MOST_SEATS], advantage = returns[at->seat] - at->values[0];
    /* A value does not know of unseen answers, so it stands only for the seat that is asked. */
    int32_t valued = at->is_unseen ? 1 : players;
    for (int32_t k = 0, seat = at->seat; k < valued; k++, seat = seat + 1 < players ? seat + 1 : 0) {
      float error = returns[seat] - at->values[k];
      errors[k] = error * set->value_weight;
      returns[seat] -= error * (1 - lambda);
    }
    learner->advantage_square += (advantage * advantage - learner->advantage_square) * 1e-3f;
    float spread = __builtin_sqrtf(learner->advantage_square) + 0.02f;
    backward(learner, at, advantage / spread, entropy, errors, valued);
  }
  learner->batched += learner->decision_count;
}

static void transpose_layer(Learner *learner) {
  for (int32_t i = 0; i < WIDTH; i++)
    for (int32_t j = 0; j < WIDTH; j++)
      floats(learner->transposed + j)[i] = floats(learner->network->weights + LAYER + i)[j];
}

/* One step of the optimiser, taken as if each input had its mean subtracted. Otherwise the many
   features that are nearly always there would all move the sum at once, and drown the rest. */
static void update(Learner *learner, float step_share) {
  const Settings *set = &learner->settings;
  Row *weights = learner->network->weights, bias_moves[SUM_COUNT] = {0};
  float mean_rate = learner->updates < 50 ? 1 / (float)++learner->updates : 0.02f;
  for (int32_t sum = KNOWN_SUM; sum < SUM_COUNT; sum++)
    add_gradient(learner, BIASES + sum, learner->sum_gradients + sum, 1);
  for (int32_t row = 0; row < learner->network->rows; row++) {
    float input = learner->input_sums[row] / (float)learner->batched;
    float mean = learner->mean_inputs[row] += (input - learner->mean_inputs[row]) * mean_rate;
    if (__builtin_fabsf(mean) < 1e-12f) learner->mean_inputs[row] = 0; /* Denormals are slow. */
    if (!learner->is_touched[row] && __builtin_fabsf(mean) < 0.05f) continue;
    int sum = learner->sums_fed[row];
    Row *gradient = learner->gradients + row;
    if (sum) add_scaled(gradient, learner->sum_gradients + sum, -mean);
    float square = dot(gradient, gradient) / WIDTH, *usual = learner->squares + row;
    *usual = *usual > 0 ? *usual + (square - *usual) * set->decay : square + 1e-12f;
    float step = learner->steps[row] * step_share / (__builtin_sqrtf(*usual) + set->floor);
    add_scaled(weights + row, gradient, step);
    if (sum) add_scaled(bias_moves + sum, gradient, -step * mean);
    *gradient = (Row){0};
    learner->is_touched[row] = 0, learner->input_sums[row] = 0;
  }
  for (int32_t sum = KNOWN_SUM; sum < SUM_COUNT; sum++) {
    add_scaled(weights + BIASES + sum, bias_moves + sum, 1);
    learner->sum_gradients[sum] = (Row){0};
  }
  transpose_layer(learner);
}

/* A game with no luck soon repeats one line of play, and learns nothing else. So the entropy bonus
   grows while the answers are less varied than wanted. */
static void keep_varied(Learner *learner, float progress) {
  float variety = learner->variety / (float)learner->batched;
  float lack = scheduled(learner->settings.variety, progress) - variety;
  float boost = learner->entropy_boost + 0.01f * lack;
  learner->entropy_boost = boost < 0 ? 0 : clamped(boost, MOST_ENTROPY_BOOST);
}

static void learn(Learner *learner, const Result *result, int is_cut_off, float progress) {
  if (result) {
    Result counted = *result;
    float returns[MOST_SEATS], shaping = scheduled(learner->settings.shaping, progress);
    for (int32_t seat = 0; is_cut_off && seat < result->players; seat++)
      counted.payoffs[seat] = learner->moments.lowest; /* Stalling must not pay. */
    observe_result(&learner->moments, &counted);
    fit_rewards(&learner->moments, result->players, shaping, &learner->network->rewards);
    reward(learner->network, &counted, returns);
    if (learner->games < SURVEY_GAMES) learner->games++;
    else learn_from(learner, result->players, returns, progress);
  }
  learner->decision_count = learner->bag_count = learner->input_count = 0;
  if ((float)learner->batched < learner->settings.batch) return;
  update(learner, 1 - progress);
  keep_varied(learner, progress);
  learner->batched = 0, learner->variety = 0;
}

EXPORT int room_for_learner(void) { return (int)sizeof(Learner); }

/* Both must be zeroed memory, aligned to 64 bytes. */
EXPORT void start_learning(Learner *learner, Network *network, const Settings *set, uint64_t seed) {
  learner->network = network, learner->settings = *set, learner->stream = seed;
  learner->advantage_square = 1;
  network->rows = FIRST_FEATURE, network->sharpness = 1;
  for (int32_t row = LAYER; row < FIRST_FEATURE; row++) {
    randomise(learner, row, 0.1f);
    float rate = row < BIASES ? set->head_rate : set->rate;
    learner->steps[row] = row < VALUE_HEADS ? set->layer_rate : rate;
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
