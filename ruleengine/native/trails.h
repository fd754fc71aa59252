/* The longest trail: the twin of engine/operations/trails.py, which explains it. */
typedef struct { int32_t length, is_one_way; } TrailLink;

static struct {
  TrailLink links[TRAIL_LINKS];
  /* For each end: the first end at its place, and the next one there or -1. */
  int32_t junction[2 * TRAIL_LINKS], next[2 * TRAIL_LINKS];
  uint8_t is_used[TRAIL_LINKS];
  int32_t best, bound, steps;
} trails;

static void trail_extend(int32_t junction, int32_t length) {
  trails.best = larger(trails.best, length);
  for (int32_t end = junction; end >= 0 && trails.best < trails.bound; end = trails.next[end]) {
    int32_t link = end >> 1;
    if (trails.is_used[link] || (end & 1 && trails.links[link].is_one_way)) continue;
    REQUIRE(++trails.steps <= TRAIL_SEARCH_STEPS);
    trails.is_used[link] = 1;
    trail_extend(trails.junction[end ^ 1], length + trails.links[link].length);
    trails.is_used[link] = 0;
  }
}

/* Searches the network around one junction, and marks all of its junctions as met. */
static void trail_search(int32_t first, uint8_t *is_met) {
  int32_t network[2 * TRAIL_LINKS], odd[2 * TRAIL_LINKS], size = 0, odds = 0;
  int32_t total = 0, least = INT32_MAX, is_directed = 0;
  network[size++] = first, is_met[first] = 1;
  for (int32_t i = 0; i < size; i++) {
    int32_t degree = 0;
    for (int32_t end = network[i]; end >= 0; end = trails.next[end], degree++) {
      const TrailLink *link = trails.links + (end >> 1);
      int32_t other = trails.junction[end ^ 1];
      if (!is_met[other]) network[size++] = other, is_met[other] = 1;
      total += end & 1 ? link->length : 0;
      least = smaller(least, link->length), is_directed |= link->is_one_way;
    }
    if (degree & 1) odd[odds++] = network[i];
  }
  trails.bound = total - larger(0, odds / 2 - 1) * least;
  if (odds <= 2 && !is_directed) trails.best = larger(trails.best, trails.bound);
  for (int32_t i = 0; i < (is_directed ? size : odds); i++)
    trail_extend(is_directed ? network[i] : odd[i], 0);
}

static int32_t kernel_trail(State *s, int32_t *to, int32_t capacity, List links) {
  int32_t count = links.count / 4, places[2 * TRAIL_LINKS];
  uint8_t is_met[2 * TRAIL_LINKS];
  int64_t total = 0;
  REQUIRE(count <= TRAIL_LINKS);
  REQUIRE_ROOM(capacity >= 1);
  for (int32_t link = 0; link < count; link++) {
    const int32_t *given = links.start + 4 * link;
    REQUIRE(given[2] >= 0 && (total += given[2]) <= INT32_MAX);
    trails.links[link] = (TrailLink){given[2], given[3]};
    places[2 * link] = given[0], places[2 * link + 1] = given[1];
    trails.is_used[link] = 0;
  }
  for (int32_t end = 0; end < 2 * count; end++) {
    int32_t before = places[end] < 0 ? -1 : end - 1;
    while (before >= 0 && places[before] != places[end]) before--;
    trails.junction[end] = before < 0 ? end : trails.junction[before];
    trails.next[end] = -1, is_met[end] = 0;
    if (before >= 0) trails.next[before] = end;
  }
  trails.best = trails.steps = 0;
  for (int32_t end = 0; end < 2 * count; end++)
    if (!is_met[trails.junction[end]]) trail_search(trails.junction[end], is_met);
  spend(s, count + trails.steps);
  to[0] = trails.best;
  return 1;
}
