/* What the probes have seen, and the games that came nearest to something new. */

/* A site's test compares its value with 0. One with no test is a plain number. */
enum { NO_TEST, IS_TRUE, EQUALS, IS_BELOW, IS_ABOVE };
enum { IS_WAY = 1, IS_URGENT = 2, IS_CLAIM = 4, BOTH_RESULTS = 3, FARTHEST = 1 << 30, EXACT_BITS = 5 };
enum { COMMON_GAMES = 50 };

static int32_t watched = -1; /* A target for which even a known value is noted. */
static int is_muted;

/* What the game in hand has gained, until `keep_gains`. */
typedef struct { int32_t target, gap, answers; } Gain;
enum { MOST_STEPS = 32 };
static Gain gains[SOME(SITES) * AIMS + MOST_STEPS];
static int32_t gain_count, new_ways[2 * SOME(SITES)], new_way_count, last_new_way;
static int32_t step_count; /* For the watched target, each step on the way is a gain of its own. */

static inline int is_one_sided(int32_t site) {
  return SITE_TEST[site] != NO_TEST && search->seen[site].results != BOTH_RESULTS;
}

static int32_t bit_length(int64_t number) { return number ? 64 - __builtin_clzll(number) : 0; }

/* Large numbers fall into logarithmic buckets. This is the top of the value's. */
static int32_t rounded_up(int32_t value) {
  int32_t dropped = larger(0, bit_length(value < 0 ? -value : value) - EXACT_BITS);
  return value | ((1 << dropped) - 1);
}

static void note_gap(int32_t number, int32_t gap) {
  Target *target = search->targets + number;
  int is_best = !target->is_started || gap < target->best;
  if (!is_best && number != watched) return;
  if (!target->is_started) target->is_common = search->tally.games < COMMON_GAMES;
  if (is_best || gap < target->climb_best) {
    target->climb_best = gap, target->stuck = 0;
    if (number == watched) search->pursued = number;
  }
  if (is_best) {
    target->is_started = 1, target->best = gap, target->stale = 0;
    target->rarity = bit_length(search->tally.games);
    target->gains += !target->is_noted || number == watched;
    search->tally.news += number % AIMS == NEARER;
  }
  if (target->is_noted && gains[target->is_noted - 1].gap <= gap) return;
  if (!target->is_noted || (number == watched && step_count++ < MOST_STEPS))
    target->is_noted = ++gain_count;
  gains[target->is_noted - 1] = (Gain){number, gap, tape.pick_count};
}

static void set_window(int32_t site) {
  const Seen *seen = search->seen + site;
  int32_t low = seen->least, high = seen->most;
  if (is_one_sided(site) && SITE_TEST[site] == EQUALS && seen->results == 1) {
    int32_t nearest = search->targets[site * AIMS + NEARER].best;
    if (high >= nearest) low = larger(low, nearest); /* It may have jumped over 0. */
    else high = smaller(high, -nearest);
  }
  int is_shut = !seen->results || (watched >= 0 && watched / AIMS == site);
  dull[site] = (Window){(uint32_t)low, is_shut ? 0 : (uint32_t)high - (uint32_t)low + 1};
}

static void notice(int32_t site, int32_t value) {
  if (is_muted) return;
  value = larger(-FARTHEST, smaller(FARTHEST - 1, value));
  Seen *seen = search->seen + site;
  int32_t test = SITE_TEST[site], low = -rounded_up(-value), high = rounded_up(value);
  int result = test == EQUALS ? !value : test == IS_BELOW ? value < 0 : test && value > 0;
  if (!seen->results) seen->least = low, seen->most = high;
  if (!(seen->results >> result & 1)) {
    seen->results |= 1 << result;
    search->tally.news++;
    if (SITE_FLAGS[site] & IS_CLAIM && result) hand_over(CLAIM_MET, 0, tape.pick_count);
    if (SITE_FLAGS[site] & IS_WAY)
      new_ways[new_way_count++] = 2 * site + result, last_new_way = tape.pick_count;
  }
  note_gap(site * AIMS + LOWER, low);
  note_gap(site * AIMS + HIGHER, -high);
  if (is_one_sided(site)) note_gap(site * AIMS + NEARER, value < 0 ? -value : value);
  seen->least = smaller(seen->least, low), seen->most = larger(seen->most, high);
  if (is_one_sided(site) && test != EQUALS) { /* Rounding must not hide a step towards 0. */
    int32_t nearest = search->targets[site * AIMS + NEARER].best;
    if (value >= 0) seen->least = larger(seen->least, nearest);
    if (value <= 0) seen->most = smaller(seen->most, -nearest);
  }
  set_window(site);
}

static void watch(int32_t target) {
  int32_t before = watched;
  watched = target;
  if (before >= 0) set_window(before / AIMS);
  if (target >= 0) set_window(target / AIMS);
}

/* Where a new route goes among the target's, or null. It clears those that the new one beats. */
static Route *place_for(Target *target, int32_t gap, int32_t answers) {
  Route *place = 0;
  for (Route *old = target->routes; old < target->routes + EARLIEST_ROUTES; old++)
    if (old->tape && old->gap <= gap && old->answers < answers) {
      int is_near = gap <= target->climb_best + one_in(8);
      return is_near ? target->routes + EARLIEST_ROUTES + random_below(ROUTES - EARLIEST_ROUTES) : 0;
    }
  for (Route *old = target->routes; old < target->routes + EARLIEST_ROUTES; old++) {
    if (old->tape && old->gap >= gap && old->answers >= answers) drop(old->tape), old->tape = 0;
    if (!place || (place->tape && (!old->tape || old->gap > place->gap))) place = old;
  }
  return !place->tape || place->gap > gap ? place : 0;
}

/* Files the live game under each target that it gained on, and hands over its new branches. */
static void keep_gains(void) {
  enum { ANSWERS_PAST_WAY = 4 };
  Tape *kept = 0;
  int32_t picks = tape.pick_count, draws = tape.draw_count, longest = 0;
  for (Gain *gain = gains; gain < gains + gain_count; gain++)
    if (gain->answers <= search->biased_answers) longest = larger(longest, gain->answers);
  for (Gain *gain = gains; gain < gains + gain_count; gain++) {
    Target *target = search->targets + gain->target;
    target->is_noted = 0;
    Route *place = gain->answers <= longest ? place_for(target, gain->gap, gain->answers) : 0;
    if (place && !kept) {
      tape.pick_count = longest;
      while (tape.draw_count && tape.draws[tape.draw_count - 1].answers > longest) tape.draw_count--;
      kept = copy_tape();
      tape.pick_count = picks, tape.draw_count = draws;
    }
    if (place && kept) drop(place->tape), *place = (Route){share(kept), gain->gap, gain->answers};
  }
  drop(kept);
  Find *find = new_way_count ? hand_over(NEW_WAY, 0, smaller(picks, last_new_way + ANSWERS_PAST_WAY)) : 0;
  if (find && new_way_count <= MOST_WAYS)
    memcpy(find->ways, new_ways, (size_t)(find->way_count = new_way_count) * sizeof *new_ways);
  gain_count = step_count = new_way_count = 0;
}

/* Whether the site's nearest miss of a fault was hard to reach. The next step may be harder. */
static int is_hard_climb(const Search *of, int32_t site) {
  enum { LATE_RARITY = 11 }; /* After the first 1,024 games. */
  return SITE_FLAGS[site] & IS_URGENT && of->seen[site].results != BOTH_RESULTS &&
         of->targets[site * AIMS + NEARER].rarity >= LATE_RARITY;
}

/* A target's share of the search. It is greater if its last gain came late, which shows that the
   place is hard to reach, and falls while it makes none. */
static int32_t weight_of(int32_t number) {
  enum { MOST_GAINS = 12, FEWEST_TELLING_GAINS = 4, URGENT_SHARE = 4, CLIMB_SHARE = 32, PATIENCE = 4 };
  const Target *target = search->targets + number;
  int32_t site = number / AIMS;
  if (!target->is_started || (number % AIMS == NEARER && !is_one_sided(site))) return 0;
  int32_t promise = target->rarity + 2 * smaller(target->gains, MOST_GAINS);
  int32_t share = SITE_FLAGS[site] & IS_URGENT && number % AIMS == NEARER ? URGENT_SHARE : 1;
  /* A guarded step stops one short of its fault at once, and never gets nearer. */
  if (target->best == 1 && target->gains < FEWEST_TELLING_GAINS && share > 1) share /= 2;
  else if (share > 1 && target->gains >= FEWEST_TELLING_GAINS && is_hard_climb(search, site))
    share *= CLIMB_SHARE;
  return 1 + share * promise * promise * promise * PATIENCE / (PATIENCE + target->stale);
}

/* A near miss, or else the end of some range. -1 if there is none. */
static int32_t choose_target(int is_near_miss) {
  enum { ENTRANTS = 48 };
  int32_t chosen = -1, total = 0, count = is_near_miss ? SITES : smaller(2 * SITES, ENTRANTS);
  for (int32_t n = 0; n < count; n++) {
    if (is_near_miss && !is_one_sided(n)) continue;
    int32_t number = is_near_miss ? n * AIMS + NEARER : random_below(SITES) * AIMS + random_below(2);
    int32_t weight = weight_of(number);
    if (weight && total < FARTHEST && random_below(total += weight) < weight) chosen = number;
  }
  return chosen;
}

/* A climb may have led into a dead end, such as a game in which the cards that it needs are gone.
   If the site is easy to get to again, the routes are dropped and the climb starts over. */
static void note_attempt(Target *target) {
  enum { FEWEST_ATTEMPTS = 20, MOST_GAINS = 24 };
  target->stale++;
  int32_t gains = smaller(target->gains, MOST_GAINS); /* A long climb is costly to repeat. */
  int32_t patience = FEWEST_ATTEMPTS + gains * gains + target->stale / 8;
  if (++target->stuck < patience || !target->is_common) return;
  for (Route *route = target->routes; route < target->routes + ROUTES; route++)
    drop(route->tape), route->tape = 0;
  target->climb_best = FARTHEST, target->stuck = 0;
}

/* One of the target's routes, most often a near one. */
static const Route *choose_route(const Target *target) {
  const Route *chosen = 0;
  for (int wanted = 1 << random_below(4), tries = 0; wanted && tries < 4 * ROUTES; tries++) {
    const Route *route = target->routes + random_below(ROUTES);
    if (!route->tape) continue;
    if (!chosen || route->gap < chosen->gap) chosen = route;
    wanted--;
  }
  return chosen;
}
