/* What Python calls in the fuzzing build. */

/* Each tactic, and its share of the work. `Tactic` in `search.py` has them in the same order. */
static const struct { void (*play)(void); int32_t share; } TACTICS[] = {
  {play_uniformly, 8},
  {play_with_habits, 18},
  {play_by_merit, 6},
  {play_with_foresight, 8},
  {play_for_loops, 20},
  {pursue_near_miss, 40},
  {pursue_extreme, 20},
};
enum { TACTIC_COUNT = sizeof TACTICS / sizeof *TACTICS };
_Static_assert(TACTIC_COUNT <= MOST_TACTICS, "each tactic needs its count of work");

EXPORT int search_size(void) { return (int)sizeof(Search); }

/* The memory must be zeroed. */
EXPORT void open_search(Search *opened, uint64_t seed, int32_t biased_answers, int32_t tactics) {
  opened->tactics = tactics;
  opened->random_state = mix(seed), opened->biased_answers = biased_answers, opened->pursued = -1;
}

/* Gives the set-up's number, or -1 if there are too many. */
EXPORT int add_setup(Search *opened, const int32_t *options) {
  if (opened->setup_count == MOST_SETUPS) return -1;
  memcpy(opened->options[opened->setup_count], options, OPTIONS * sizeof *options);
  return opened->setup_count++;
}

/* Searches until its work in all reaches `work`, or it has finds. Gives how many it has. */
EXPORT int explore(Search *opened, int64_t work) {
  search = opened, random_state = search->random_state;
  memcpy(dull, search->dull, sizeof dull);
  while (search->tally.work < work && !should_return()) {
    int next = __builtin_ctz((unsigned)search->tactics);
    for (int n = next + 1; n < TACTIC_COUNT; n++)
      if (search->tactics >> n & 1 &&
          search->spent[n] * TACTICS[next].share < search->spent[next] * TACTICS[n].share) next = n;
    int64_t before = search->tally.work;
    TACTICS[next].play();
    search->spent[next] += search->tally.work - before + 1;
  }
  memcpy(search->dull, dull, sizeof dull);
  search->random_state = random_state;
  return search->find_count;
}

EXPORT void read_find(const Search *opened, int32_t number, Find *find) { *find = opened->finds[number]; }

EXPORT void read_seen(const Search *opened, Seen *seen) { memcpy(seen, opened->seen, sizeof opened->seen); }

EXPORT int is_closing_in(const Search *opened) {
  for (int32_t site = 0; site < SITES; site++)
    if (is_hard_climb(opened, site)) return 1;
  return 0;
}

EXPORT void drop_finds(Search *opened) {
  while (opened->find_count) drop(opened->finds[--opened->find_count].tape);
}

EXPORT void close_search(Search *opened) {
  drop_finds(opened);
  drop(opened->line.tape);
  for (int32_t target = 0; target < SITES * AIMS; target++)
    for (int route = 0; route < ROUTES; route++) drop(opened->targets[target].routes[route].tape);
}
