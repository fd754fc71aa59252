/* Sets of places as bits, and the frontier of Dijkstra's algorithm, for codegen/searches.py.
   A rule inside a search may search too, so all memory is the caller's. */
static inline int has_place(const uint64_t *set, int32_t place) {
  return set[place >> 6] >> (place & 63) & 1;
}

static inline void put_place(uint64_t *set, int32_t place) {
  set[place >> 6] |= (uint64_t)1 << (place & 63);
}

static inline void put_places(uint64_t *set, int32_t size, const int32_t *places, int32_t count) {
  for (int32_t i = 0; i < count; i++)
    if ((uint32_t)places[i] < (uint32_t)size) put_place(set, places[i]);
}

/* Appends a set's places to a list, in order, and empties the set. Gives the list's new length. */
static inline int32_t take_places(uint64_t *set, int32_t words, int32_t *to, int32_t count,
                                  int32_t capacity) {
  for (int32_t word = 0; word < words; word++)
    for (; set[word]; set[word] &= set[word] - 1) {
      REQUIRE_ROOM(count < capacity);
      to[count++] = 64 * word + __builtin_ctzll(set[word]);
    }
  return count;
}

/* Adds to `found` the allowed places that it leads to. `near` has a set for each place. */
static inline void spread_places(uint64_t *found, const uint64_t *allowed, const uint64_t *near,
                                 int32_t words) {
  uint64_t waiting[words];
  memcpy(waiting, found, sizeof waiting);
  for (int32_t word = 0; word < words;) {
    if (!waiting[word]) {
      word++;
      continue;
    }
    const uint64_t *next = near + (64 * word + __builtin_ctzll(waiting[word])) * words;
    waiting[word] &= waiting[word] - 1;
    for (int32_t at = words - 1; at >= 0; at--) {
      uint64_t added = next[at] & allowed[at] & ~found[at];
      found[at] |= added, waiting[at] |= added;
      if (added && at < word) word = at;
    }
  }
}

/* `distance`, `came_from` and `slot` are set for the places in `met`. With costs, `waiting` is a
   binary heap, and `slot` says where in it a place is. Without, it is a queue from `first`. */
typedef struct {
  uint64_t *met;
  int32_t *distance, *came_from, *waiting, *slot, first, end;
} Frontier;

static inline int is_nearer(const Frontier *f, int32_t a, int32_t b) {
  return f->distance[a] < f->distance[b] || (f->distance[a] == f->distance[b] && a < b);
}

static inline int is_within(const Frontier *f, int32_t place, int32_t distance) {
  return has_place(f->met, place) && f->distance[place] <= distance;
}

/* Notes a way to a place, unless one as short is known. */
static inline void offer_way(Frontier *f, int has_costs, int32_t from, int32_t place,
                             int32_t distance) {
  if (is_within(f, place, distance)) return;
  int32_t at = has_costs && has_place(f->met, place) ? f->slot[place] : f->end++;
  put_place(f->met, place);
  f->distance[place] = distance, f->came_from[place] = from;
  for (; has_costs && at && is_nearer(f, place, f->waiting[(at - 1) / 2]); at = (at - 1) / 2)
    f->slot[f->waiting[at] = f->waiting[(at - 1) / 2]] = at;
  f->waiting[at] = place;
  if (has_costs) f->slot[place] = at;
}

static inline int32_t take_nearest(Frontier *f, int has_costs) {
  if (!has_costs) return f->waiting[f->first++];
  int32_t nearest = f->waiting[0], last = f->waiting[--f->end], at = 0;
  for (int32_t child; (child = 2 * at + 1) < f->end; at = child) {
    child += child + 1 < f->end && is_nearer(f, f->waiting[child + 1], f->waiting[child]);
    if (!is_nearer(f, f->waiting[child], last)) break;
    f->slot[f->waiting[at] = f->waiting[child]] = at;
  }
  f->slot[f->waiting[at] = last] = at;
  return nearest;
}

/* Writes the way to a place, from its start, and gives its length. There is none to `NONE`. */
static inline int32_t way_to(const Frontier *f, int32_t goal, int32_t *to, int32_t capacity) {
  int32_t count = 0;
  for (int32_t place = goal; place != NONE; place = f->came_from[place]) count++;
  REQUIRE_ROOM(count <= capacity);
  for (int32_t place = goal, at = count; at; place = f->came_from[place]) to[--at] = place;
  return count;
}
