/* What the code from `codegen/secret_locals.py` calls. A caller hands the frame that it resumes
   next the new values of its arguments. */
typedef struct {
  const int32_t *to;
  uint32_t which;
  int32_t values[32];
} Passed;

static Passed passed;

static inline Passed take_passed(const int32_t *frame) {
  Passed given = passed;
  if (given.to != frame) given.which = 0;
  passed.which = 0;
  return given;
}

static inline void pass(int32_t slot, int32_t value) {
  passed.which |= (uint32_t)1 << slot;
  passed.values[slot] = value;
}

static inline int was_passed(const Passed *given, int32_t slot) {
  return slot < 32 && given->which >> slot & 1;
}

/* The twin of `draw_number`, for a frame at that depth. */
static inline uint64_t redraw_bits(const State *s, int depth, int32_t number, int attempt) {
  return mix(mix(s->seed + (((uint64_t)depth << 24) + number) * GAMMA) + attempt * GAMMA);
}
