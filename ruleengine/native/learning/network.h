/* The network. Each feature has a row of weights (an embedding), found by its hash.

     known  = ReLU(the sum of the rows of what the seat knows)
     state  = known + layer(known)
     answer = the sum of the rows of an answer
     logit  = head . ReLU(state + answer) + PRODUCT_WEIGHT * state . answer
     values = heads . ReLU(state + the sum of the rows of the secrets)

   Each question has its own head. The layer's weights, the heads and the biases are rows too. */
#define PRODUCT_WEIGHT 0.15f
enum { HASH_BITS = 17, MOST_ROWS = 1 << 15, LARGEST_INPUT = 8 };
enum { ANSWER_SUM, KNOWN_SUM, LAYER_SUM, CRITIC_SUM, SUM_COUNT }; /* All but the first have a bias. */
enum { NO_ROW, LAYER, VALUE_HEADS = LAYER + WIDTH, BIASES = VALUE_HEADS + MOST_SEATS,
       FIRST_FEATURE = BIASES + SUM_COUNT };

/* What a game's end is worth to a seat: see `rewards.h`. */
typedef struct { float mean_payoff, payoff_weight, mean_standing, weights[MOST_SEATS]; } Rewards;

/* Numbers alone. Its first `size_of_network` bytes are all that is stored. */
struct Network {
  int32_t rows;
  float sharpness; /* What the logits are multiplied by. */
  Rewards rewards;
  uint16_t row_of[1 << HASH_BITS];
  float scales[MOST_ROWS]; /* They bring each feature's usual values near to 1. */
  Row weights[MOST_ROWS];
};

typedef struct { int32_t row; float value; } Input;

INLINE uint32_t bucket_of(uint32_t hash) { return hash * 0x9E3779B1u >> (32 - HASH_BITS); }

INLINE Input input_of(const Network *network, Feature feature) {
  int32_t row = network->row_of[bucket_of(feature.hash)];
  return (Input){row, clamped(feature.value * network->scales[row], LARGEST_INPUT)};
}

INLINE Row relu(Row row) {
  keep_where_positive(&row, &row);
  return row;
}

/* An answer's logit, from the sum of its rows. */
INLINE float logit_of(const Row *answer, const Row *state, const Row *head) {
  Row sum = *answer, both = {0};
  add_scaled(&sum, state, 1);
  sum = relu(sum);
  EACH_PART both.part[p] =
      sum.part[p] * head->part[p] + answer->part[p] * state->part[p] * PRODUCT_WEIGHT;
  return total(both);
}

/* `start` plus the rows of one bag. */
INLINE Row embed(const Network *network, Row start, const Observation *seen, int32_t bag) {
  for (int32_t i = bag ? seen->ends[bag - 1] : 0; i < seen->ends[bag]; i++) {
    Input input = input_of(network, seen->features[i]);
    add_scaled(&start, network->weights + input.row, input.value);
  }
  return start;
}

/* Lists the items that are not 0, as inputs to the rows from `first` on. Gives their number. */
INLINE int32_t as_inputs(const Row *row, int32_t first, Input *inputs) {
  int32_t count = 0;
  for (int32_t i = 0; i < WIDTH; i++) {
    inputs[count] = (Input){first + i, floats(row)[i]};
    count += ((const int32_t __attribute__((may_alias)) *)row)[i] != 0;
  }
  return count;
}

INLINE Row gather(const Row *rows, Row sum, const Input *inputs, int32_t count) {
  for (int32_t i = 0; i < count; i++) add_scaled(&sum, rows + inputs[i].row, inputs[i].value);
  return sum;
}

/* `hidden` is `known` as inputs to the layer. */
INLINE Row state_of(const Network *network, const Row *known, const Input *hidden, int32_t count) {
  Row state = gather(network->weights, *known, hidden, count);
  add_scaled(&state, network->weights + BIASES + LAYER_SUM, 1);
  return state;
}

/* Turns logits into probabilities. */
static void softmax(const float *logits, const uint8_t *allowed, int32_t count, float *chances) {
  float highest = -__builtin_inff(), sum = 0;
  for (int32_t i = 0; i < count; i++)
    if ((!allowed || allowed[i]) && logits[i] > highest) highest = logits[i];
  for (int32_t i = 0; i < count; i++)
    sum += chances[i] = !allowed || allowed[i] ? exponential(logits[i] - highest) : 0;
  for (int32_t i = 0; i < count; i++) chances[i] /= sum;
}

static void judge(const Network *network, const Observation *seen, float *chances, float *values) {
  Input hidden[WIDTH + 1];
  Row known = relu(embed(network, network->weights[BIASES + KNOWN_SUM], seen, 0));
  Row state = state_of(network, &known, hidden, as_inputs(&known, LAYER, hidden));
  const Row *head = network->weights + network->row_of[bucket_of(seen->question)];
  for (int32_t i = 0; i < seen->answers; i++) {
    Row answer = embed(network, (Row){0}, seen, 1 + i);
    chances[i] = logit_of(&answer, &state, head) * network->sharpness;
  }
  softmax(chances, seen->allowed, seen->answers, chances);
  if (!values) return;
  add_scaled(&state, network->weights + BIASES + CRITIC_SUM, 1);
  Row critic = relu(embed(network, state, seen, 1 + seen->answers));
  for (int32_t seat = 0; seat < seen->players; seat++)
    values[seat] = dot(&critic, network->weights + VALUE_HEADS + seat);
}

EXPORT int room_for_network(void) { return (int)sizeof(Network); }

EXPORT int size_of_network(const Network *network) {
  return (int)((const char *)(network->weights + network->rows) - (const char *)network);
}

/* Whether stored bytes are a network that reads nothing outside itself. */
EXPORT int is_sound(const Network *network, int size) {
  if (network->rows < FIRST_FEATURE || network->rows > MOST_ROWS) return 0;
  for (int32_t i = 0; i < 1 << HASH_BITS; i++)
    if (network->row_of[i] >= network->rows) return 0;
  return size == size_of_network(network);
}
