/* What the rules call in the fuzzing build. It comes before them, and the fuzzer after. */

/* A probe costs one test while its value lies in the window of those that are known to be dull. */
typedef struct { uint32_t low, width; } Window;
static Window dull[SOME(SITES)];

__attribute__((cold, noinline)) static void notice(int32_t site, int32_t value);

#define PROBE(site, value) \
  if (UNLIKELY((uint32_t)(value) - dull[site].low >= dull[site].width)) notice(site, value)

/* Shuffles are lazy, as the interpreter's are, so a game that goes on from a snapshot may draw
   other cards. The lowest `left` pieces of the zone have no order yet, and `depth` have been drawn. */
typedef struct { int32_t left, depth; } Pending;
static Pending pending[SOME(ZONES)];

APART void settle(State *s, int32_t zone, int only_top);
APART void shuffle_lazily(State *s, int32_t zone);
APART int32_t roll(State *s, int32_t stream, const int32_t *sides, int32_t count);
APART int32_t roll_wide(State *s, int32_t stream, int32_t low, int32_t count);
APART void move_and_probe(State *s, int32_t piece, int32_t zone, int32_t place);
APART int32_t answer_question(
    State *s, int32_t question, const List *offers, int32_t seat, int32_t count, int even_if_forced);

APART int32_t settled_top(State *s, int32_t zone) {
  if (pending[within(zone, ZONES)].left == s->table.sizes[zone]) settle(s, zone, 1);
  return top(s, zone);
}
