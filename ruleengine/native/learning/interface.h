/* What a game's C and the network's C share. The network knows no game, so it is compiled once. */
enum { MOST_SEATS = 16 };

typedef struct { uint32_t hash; float value; } Feature;

/* One question, as bags of features that follow each other in `features`. The first bag is what the
   seat knows, and then comes one for each answer. A last bag, for the critic, has the secrets. */
typedef struct {
  const Feature *features;
  const int32_t *ends;
  int32_t answers, players;
  uint32_t question;      /* A hash of its name. */
  const uint8_t *allowed; /* For each answer, whether it may be given. NULL allows all. */
  uint32_t standings;     /* For the critic: a hash that changes when any standing does. */
} Observation;

/* How a game came out, by seat. `standings` are by its `lead`, or else its scores. */
typedef struct { float payoffs[MOST_SEATS], standings[MOST_SEATS]; int32_t players; } Result;

typedef struct Network Network;
typedef struct Learner Learner;

typedef struct {
  /* Gives each answer's probability. Unless `values` is NULL, it also reads the critic's bag, and
     estimates each seat's reward, counting seats from the one that is asked. */
  void (*judge)(const Network *, const Observation *, float *chances, float *values);
  void (*reward)(const Network *, const Result *, float *rewards);
  /* Picks an answer, and remembers why. `is_unseen`: the next seats answer without seeing it. */
  int32_t (*practise)(Learner *, const Observation *, int32_t seat, int is_unseen, uint64_t bits);
  /* Learns from the answers since the last call. With no result, it forgets them. `progress` is
     the share of the training that is done. */
  void (*learn)(Learner *, const Result *, int is_cut_off, float progress);
} NetworkCalls;

/* The index that 64 random bits pick, by these probabilities. */
static inline int32_t pick_by_chance(const float *chances, int32_t count, uint64_t bits) {
  float left = (float)(int32_t)(bits >> 40) * 0x1p-24f;
  int32_t pick = 0;
  for (int32_t i = 0; i < count && left >= 0; i++)
    if (chances[i] > 0) pick = i, left -= chances[i];
  return pick;
}
