/* Deals a pool's faces to places that have ruled some of them out. It is the twin of
   `engine/determinization/fitting.py`, which says how. */
enum { ANY_ORDER, COUNTED, MATCHED };
enum { LARGEST_TABLE = 1 << 16, SWAPS_PER_PLACE = 16, MOST_CLASSES = 17 };
/* No pool's table takes more than this for each of its pieces. */
enum { WAYS_PER_PIECE = 6000, FITTED_PIECES = FACT_WORDS ? SOME(PIECES) : 1 };

/* The places that rule out the same faces. The last class is no part of a state: its stride is 0. */
typedef struct { FaceSet barred; int32_t size, stride; } PlaceClass;

typedef struct {
  int32_t method, count, class_count, states;
  int32_t *faces;  /* Of each card in the pack. */
  FaceSet *barred; /* For each place, the faces of the pack that it rules out. */
  int32_t *places; /* Class after class. */
  double *ways;    /* A row of `states` counts for each number of cards, from 0. */
  PlaceClass classes[MOST_CLASSES];
} Fitting;

/* Only the pages that a search touches take memory. */
static struct {
  Fitting pools[FITTED_PIECES / 2 + 1];
  int32_t used, faces[FITTED_PIECES], places[FITTED_PIECES];
  FaceSet barred[FITTED_PIECES];
  double *free_ways;
} fittings;
static double fitting_ways[FACT_WORDS ? FITTED_PIECES * WAYS_PER_PIECE : 1];

static inline uint64_t draw(uint64_t *stream) { return mix(*stream += GAMMA); }

static inline void shuffle_words(int32_t *words, int32_t count, uint64_t *stream) {
  for (int32_t last = count - 1; last > 0; last--) {
    int32_t other = below(draw(stream), last + 1), word = words[other];
    words[other] = words[last], words[last] = word;
  }
}

/* Groups the places, smallest class first. Gives false if the table would be too large. */
static int find_classes(Fitting *fit) {
  PlaceClass *classes = fit->classes;
  for (int32_t place = 0; place < fit->count; place++) {
    int32_t n = 0;
    while (n < fit->class_count && compare_sets(classes[n].barred, fit->barred[place])) n++;
    if (n == MOST_CLASSES) return 0;
    if (n == fit->class_count) classes[fit->class_count++] = (PlaceClass){fit->barred[place]};
    classes[n].size++;
  }
  for (int32_t n = 1, at; n < fit->class_count; n++) {
    PlaceClass next = classes[n];
    for (at = n; at > 0 && classes[at - 1].size > next.size; at--) classes[at] = classes[at - 1];
    classes[at] = next;
  }
  int64_t states = 1;
  for (int32_t n = 0, *to = fit->places; n < fit->class_count; n++) {
    if (n + 1 < fit->class_count) classes[n].stride = (int32_t)states, states *= classes[n].size + 1;
    if (states * fit->count > LARGEST_TABLE) return 0;
    for (int32_t place = 0; place < fit->count; place++)
      if (!compare_sets(classes[n].barred, fit->barred[place])) *to++ = place;
  }
  fit->states = (int32_t)states;
  return 1;
}

/* Gives whether any deal fits. */
static int count_ways(Fitting *fit) {
  int32_t states = fit->states;
  size_t size = (size_t)(fit->count + 1) * (size_t)states;
  fit->ways = memset(fittings.free_ways, 0, size * sizeof *fit->ways);
  fittings.free_ways += size;
  fit->ways[0] = 1;
  for (int32_t card = 0; card < fit->count; card++) {
    double *last = fit->ways + card * states, *row = last + states;
    for (const PlaceClass *each = fit->classes; each < fit->classes + fit->class_count; each++) {
      if (has_face(each->barred, fit->faces[card])) continue;
      int32_t stride = each->stride, period = stride ? stride * (each->size + 1) : states;
      for (int32_t start = 0; start < states; start += period)
        for (int32_t at = start + stride; at < start + period; at++) row[at] += last[at - stride];
    }
  }
  return fit->ways[size - 1] > 0;
}

/* Prepares to deal each pool of a recipe. `ruled_out` has a set for each piece. */
static void fit_pools(const int32_t *recipe, const int32_t *faces, const FaceSet *ruled_out) {
  int32_t pools = *recipe++;
  fittings.used = 0, fittings.free_ways = fitting_ways;
  for (Fitting *fit = fittings.pools; fit < fittings.pools + pools; fit++) {
    const int32_t count = *recipe, *pieces = recipe + 1, *pack = pieces + count + 1, at = fittings.used;
    recipe = pack + count, fittings.used += count;
    *fit = (Fitting){ANY_ORDER, count, 0, 0, fittings.faces + at, fittings.barred + at, fittings.places + at};
    if (!KIND_FACES[PIECE_KIND[*pieces]]) continue;
    FaceSet present = {0};
    int is_narrowed = 0;
    for (int32_t i = 0; i < count; i++) add_face(&present, fit->faces[i] = faces[pack[i]]);
    for (int32_t i = 0; i < count; i++)
      is_narrowed |= has_any(fit->barred[i] = in_both(ruled_out[pieces[i]], present));
    if (is_narrowed) fit->method = !find_classes(fit) ? MATCHED : count_ways(fit) ? COUNTED : ANY_ORDER;
  }
}

static void deal_counted(const Fitting *fit, int32_t *dealt, uint64_t *stream) {
  static int32_t shares[FITTED_PIECES];
  int32_t starts[MOST_CLASSES], taken[MOST_CLASSES] = {0}, state = fit->states - 1;
  for (int32_t n = 0, at = 0; n < fit->class_count; at += fit->classes[n++].size) starts[n] = at;
  for (int32_t card = fit->count - 1; card >= 0; card--) {
    const double *row = fit->ways + card * fit->states;
    double point = (double)(draw(stream) >> 11) * 0x1p-53 * row[fit->states + state], total = 0;
    int32_t taker = 0;
    for (int32_t n = 0; n < fit->class_count; n++) {
      const PlaceClass *each = fit->classes + n;
      if (has_face(each->barred, fit->faces[card]) || (each->stride && taken[n] == each->size)) continue;
      if (row[state - each->stride] == 0) continue;
      taker = n;
      if (point < (total += row[state - each->stride])) break;
    }
    shares[starts[taker] + taken[taker]++] = card;
    state -= fit->classes[taker].stride;
  }
  for (int32_t n = 0; n < fit->class_count; n++) shuffle_words(shares + starts[n], taken[n], stream);
  for (int32_t i = 0; i < fit->count; i++) dealt[fit->places[i]] = shares[i];
}

static inline int is_misfit(const Fitting *fit, int32_t place, int32_t card) {
  return has_face(fit->barred[place], fit->faces[card]);
}

/* Searches breadth first for a chain of places that can each take the next one's card, and whose
   last card lies where it does not fit. That place gets the card from `start`. */
static void mend(const Fitting *fit, int32_t *dealt, const int32_t *order, int32_t start) {
  static int32_t takers[FITTED_PIECES], queue[FITTED_PIECES + 1];
  memset(takers, -1, (size_t)fit->count * sizeof *takers);
  *queue = start;
  for (int32_t *next = queue, *end = queue + 1; next < end; next++)
    for (int32_t n = 0; n < fit->count; n++) {
      int32_t other = order[n], card = dealt[other];
      if (takers[other] >= 0 || is_misfit(fit, *next, card)) continue;
      takers[*end++ = other] = *next;
      if (!is_misfit(fit, other, card)) continue;
      dealt[other] = dealt[start];
      for (int32_t at = *next; at != start; at = takers[at]) {
        int32_t passed = dealt[at];
        dealt[at] = card, card = passed;
      }
      dealt[start] = card;
      return;
    }
}

static void deal_matched(const Fitting *fit, int32_t *dealt, uint64_t *stream) {
  static int32_t order[FITTED_PIECES];
  for (int32_t place = 0; place < fit->count; place++) dealt[place] = order[place] = place;
  shuffle_words(dealt, fit->count, stream);
  shuffle_words(order, fit->count, stream);
  for (int32_t n = 0; n < fit->count; n++)
    if (is_misfit(fit, order[n], dealt[order[n]])) mend(fit, dealt, order, order[n]);
  for (int32_t left = SWAPS_PER_PLACE * fit->count; left--;) {
    int32_t a = below(draw(stream), fit->count), b = below(draw(stream), fit->count), card = dealt[a];
    if (!is_misfit(fit, a, dealt[b]) && !is_misfit(fit, b, card)) dealt[a] = dealt[b], dealt[b] = card;
  }
}

/* Gives each place of the recipe's Nth pool a piece from its pack. */
static inline void deal_pool(int32_t n, const int32_t *pack, int32_t count, int32_t *to, uint64_t *stream) {
  const Fitting *fit = FACT_WORDS ? fittings.pools + n : 0;
  if (!fit || fit->method == ANY_ORDER) {
    shuffle_words(memcpy(to, pack, (size_t)count * sizeof *to), count, stream);
    return;
  }
  (fit->method == COUNTED ? deal_counted : deal_matched)(fit, to, stream);
  for (int32_t place = 0; place < count; place++) to[place] = pack[to[place]];
}
