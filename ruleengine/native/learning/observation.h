/* The features of a whole question: all that the seat knows of the table, and each answer. Only
   the critic's bag, and a peek in training, hold anything that the seat does not know. */
enum { FEATURES_PER_BAG = 1024, MOST_ODDS = 12 };

/* Noted zone by zone: the pieces whose faces the seat does not know, and the piles that it may draw
   from whose top it has not seen. */
static struct { int32_t count, pieces[SOME(PIECES)]; } unknown;
static struct { int32_t count, zones[MOST_GROUPS]; } piles;

/* The chance of each face that has just been counted to be on top of a pile. A top that is seen has
   the same feature, with all the weight, so what is learnt by counting cards serves after a peek too. */
static inline void add_odds(int32_t pool, int32_t size) {
  for (int32_t n = 0; n < piles.count; n++) {
    int32_t zone = piles.zones[n];
    if (pool_of(eye.s, eye.seat, top(eye.s, zone)) != pool) continue;
    if (shared_faces(&tally.used, &tally.used) > MOST_ODDS) return;
    for (int32_t word = 0; word < FACE_WORDS; word++)
      for (uint64_t left = tally.used.words[word]; left; left &= left - 1) {
        int32_t face = word * 64 + __builtin_ctzll(left);
        float weight = 2 * (float)tally.counts[face] / (float)size;
        add(KEY(KEY(zone_key(zone), TOP), eye.tables.row_keys[face]), weight);
      }
  }
}

/* The seat knows the faces of a pool as a group. A pool that lies in one zone counts as part of it. */
static void add_pools(void) {
  int32_t *unknown_pieces = unknown.pieces;
  for (int32_t count = unknown.count; count;) {
    int32_t pool = pool_of(eye.s, eye.seat, unknown_pieces[0]), left = 0;
    int32_t zone = eye.s->table.where[unknown_pieces[0]], owner = ZONE_SEAT[zone];
    int32_t kind = ZONE_KIND[zone];
    for (int32_t i = 0; i < count; i++) {
      int32_t piece = unknown_pieces[i], own_zone = eye.s->table.where[piece];
      if (pool_of(eye.s, eye.seat, piece) != pool) {
        unknown_pieces[left++] = piece;
        continue;
      }
      count_piece(piece);
      if (own_zone != zone) zone = -1;
      if (ZONE_SEAT[own_zone] != owner) owner = -1;
    }
    uint32_t key = zone >= 0 ? zone_key(zone) : KEY(UNSEEN, owner < 0 ? -1 : eye.relative[owner]);
    keep_group(UNSEEN, kind, -1);
    add_odds(pool, count - left);
    add_tally(key);
    count = left;
  }
}

/* The piece's variables, but for those that are as the game started. */
static inline void add_changes(uint32_t key, int32_t piece) {
  Span span = eye.tables.entities[piece].variables;
  for (const Source *at = eye.tables.sources + span.first; at < eye.tables.sources + span.end; at++)
    if (at->starts < 0 || eye.s->table.values[at->word] != eye.tables.starts[at->starts + FACES[piece]])
      add_variable(key, at);
}

/* The top and the bottom of a pile or a shared row, where the seat has seen them. */
static inline void add_ends(uint32_t key, int32_t zone) {
  const int32_t *cells = eye.s->table.cells + ZONE_START[zone], is_pile = !ZONE_VIEWERS[zone];
  int32_t highest = cells[eye.s->table.sizes[zone] - 1];
  if (is_seen(highest) || (eye.peeks && eye.tables.zones[zone].may_be_shown)) {
    add(KEY(KEY(key, TOP), piece_key(highest)), is_pile ? 2 : 1);
    add_traits(KEY(key, TOP), row_of(highest)->traits);
  } else if (is_weighed(zone) && has_any(ruled_out(highest))) {
    add_partial_piece(KEY(key, TOP), KEY(key, TOP), highest);
  } else if ((ZONE_SEAT[zone] < 0 || ZONE_SEAT[zone] == eye.seat) && piles.count < MOST_GROUPS) {
    piles.zones[piles.count++] = zone;
  }
  if (!is_seen(cells[0])) return;
  add(KEY(KEY(key, BOTTOM), piece_key(cells[0])), 1);
  add_traits(KEY(key, BOTTOM), row_of(cells[0])->traits);
}

/* A zone that lies on no piece, and is not empty. */
static inline void add_free_zone(int32_t zone) {
  const Zone *about = eye.tables.zones + zone;
  const int32_t *cells = eye.s->table.cells + ZONE_START[zone], size = eye.s->table.sizes[zone];
  int is_open = ZONE_VIEWERS[zone] >> eye.seat & 1, is_shared = ZONE_SEAT[zone] < 0;
  uint32_t key = zone_key(zone);
  add(KEY(KEY(key, SIZE), coarse(size)), 1);
  if (count_contents(zone))
    for (int32_t i = 0; i < size; i++)
      if (pool_of(eye.s, eye.seat, cells[i])) unknown.pieces[unknown.count++] = cells[i];
  if (is_open) keep_group(key, ZONE_KIND[zone], is_shared ? face_of(cells[0]) : -1);
  add_tally(key);
  if (FACT_WORDS) add_partial_contents(key, zone), watch_zone(zone);
  if (!about->is_covered && (!ZONE_VIEWERS[zone] || (is_open && is_shared))) add_ends(key, zone);
  for (int32_t i = 0; is_open && about->has_described_pieces && i < size; i++) {
    int32_t piece = cells[i]; /* A place is known by where it lies, and another piece by its face. */
    uint32_t own = KEY(key, HOSTS_ZONES[piece] ? (uint32_t)i : piece_key(piece));
    if (HOSTS_ZONES[piece]) add(KEY(own, piece_key(piece)), 1);
    add_changes(own, piece);
    add_zones(own, eye.tables.entities[piece].zones);
  }
}

static void add_table(void) {
  const int32_t *facts = eye.tables.facts, *zones = eye.tables.free_zones;
  unknown.count = piles.count = watched.count = 0;
  add(KEY(SEAT_NUMBER, eye.seat), 1);
  add_variables(0, (Span){facts[FIRST_VARIABLE], facts[END_OF_VARIABLES]});
  for (int32_t i = 0; i < facts[FREE_ZONE_COUNT]; i++)
    if (eye.s->table.sizes[zones[i]]) add_free_zone(zones[i]);
  add_pools();
}

/* For each line that only one player has cells in, and at least two: its free cells. */
static void add_lines(void) {
  const int32_t *values = eye.s->table.values;
  for (const Line *at = eye.tables.lines; at < eye.tables.lines + eye.tables.facts[LINE_COUNT]; at++) {
    int32_t owners = 0, taken = 0;
    for (int32_t i = 0; i < at->length; i++) {
      uint32_t owner = (uint32_t)values[at->words[i]];
      owners |= (owner < PLAYERS) << (owner & 15), taken += owner < PLAYERS;
    }
    if (taken < 2 || owners & (owners - 1)) continue;
    uint32_t key = KEY(KEY(LINE, eye.relative[__builtin_ctz((unsigned)owners)]), taken);
    for (int32_t i = 0; i < at->length; i++)
      if (values[at->words[i]] == NONE) add(KEY(key, at->words[i]), 1);
  }
}

static void add_standings(const int32_t *standings) {
  int64_t own = standings[eye.seat], best = INT32_MIN;
  add(STANDING, (float)own);
  for (int32_t seat = 0; seat < PLAYERS; seat++) {
    if (seat == eye.seat) continue;
    add(KEY(STANDING, eye.relative[seat]), (float)(standings[seat] - own));
    if (standings[seat] > best) best = standings[seat];
  }
  if (PLAYERS > 1) add_number(BEHIND, (int32_t)((best - own) % INT32_MAX));
}

/* For the critic: the faces in other hands, and on top of each pile. */
static void add_secrets(void) {
  const Table *table = &eye.s->table;
  add(SECRET, 1);
  for (int32_t i = 0; i < eye.tables.facts[FREE_ZONE_COUNT]; i++) {
    int32_t zone = eye.tables.free_zones[i], size = table->sizes[zone];
    if (!size || ZONE_VIEWERS[zone] >> eye.seat & 1) continue;
    const int32_t *cells = table->cells + ZONE_START[zone];
    uint32_t key = KEY(zone_key(zone), SECRET);
    if (!ZONE_VIEWERS[zone] && eye.tables.zones[zone].is_covered) continue;
    for (int32_t at = ZONE_VIEWERS[zone] ? 0 : size - 1; at < size; at++) count_piece(cells[at]);
    add_tally(key);
  }
}

/* `WITH_A_PEEK` is for training alone. It shows the top of each pile that a rule might show. */
enum { FOR_PLAY, WITH_CRITIC, WITH_A_PEEK };

/* The observation lasts until the next one is made. */
static Observation observe(const Tables *tables, State *s, const Question *question, int purpose) {
  int for_critic = purpose != FOR_PLAY;
  static int32_t ends[ANSWERS_PER_QUESTION + 2];
  const Asking *asking = tables->questions + question->number;
  int32_t standings[PLAYERS], is_open = tables->facts[IS_LEAD_OPEN], *end = ends;
  int has_standings = (is_open || for_critic) && read_standings(s, standings);
  eye.tables = *tables, eye.s = s, eye.seat = question->seat;
  eye.peeks = purpose == WITH_A_PEEK;
  for (int32_t seat = 0; seat < PLAYERS; seat++)
    eye.relative[seat] = seat - eye.seat + (seat < eye.seat ? PLAYERS : 0);
  eye.next = features, eye.end = features + 4 * FEATURES_PER_BAG;
  eye.group_count = 0, eye.picked = -1;
  forget_census();
  add(asking->key + 1, 1);
  add_table();
  add_lines();
  for (int32_t i = asking->topics.first; i < asking->topics.end; i++) {
    const Source *topic = tables->sources + i;
    int32_t value = question->topics[i - asking->topics.first];
    if (topic->type != PIECE_TYPE || value == NONE || is_seen(within(value, PIECES)))
      add_thing(topic->key, topic->key, topic, value);
    else if (i >= asking->first_pick && is_weighed(s->table.where[value]) && is_placed(value))
      add_piece(topic->key, topic->key, eye.picked = value);
  }
  if (has_standings && is_open) add_standings(standings);
  *end++ = (int32_t)(eye.next - features);
  int32_t room = smaller(FEATURES_PER_BAG, (MOST_FEATURES - 8 * FEATURES_PER_BAG) / question->count);
  for (int32_t n = asking->branches.first; n < asking->branches.end; n++) {
    const Choice *branch = tables->branches + n;
    List offer = question->offers[n - asking->branches.first];
    for (int32_t i = 0; i < offer.count; i++) {
      eye.end = eye.next + room;
      add_answer(branch, offer.start + i * (branch->fields.end - branch->fields.first));
      *end++ = (int32_t)(eye.next - features);
    }
  }
  eye.end = eye.next + FEATURES_PER_BAG;
  if (for_critic && has_standings && !is_open) add_standings(standings);
  if (for_critic) add_secrets();
  *end = (int32_t)(eye.next - features);
  uint32_t standing_hash = 0;
  for (int32_t seat = 0; has_standings && seat < PLAYERS; seat++)
    standing_hash = KEY(standing_hash, standings[seat]);
  return (Observation){features, ends, question->count, PLAYERS, asking->key, 0, standing_hash};
}
