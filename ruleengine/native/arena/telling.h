/* Tells seats one fact about pieces, and shows the tops of piles. It is the twin of
   `engine/operations/narrowing.py`. */
enum { IS_SILENT = 1, IS_BY_PLACE = 2 };

/* The pieces of one zone that a fact is about, and the faces that it rules out for each. */
static struct { int32_t zone, count, pieces[SOME(PIECES)]; FaceSet sets[SOME(PIECES)], every; } news;

/* The seat learns that so many pieces of a hand have none of these faces, but not which. Pieces
   that it already knew that of count first, so the fact may be no news. */
static void learn_of_some(
    State *s, int32_t seat, const int32_t *pieces, int32_t count, FaceSet fact, int is_silent) {
  static int32_t unknown[SOME(PIECES)], candidates[SOME(PIECES)];
  Knowledge *known = &s->knowledge;
  FaceSet *sets = known->ruled_out[seat];
  const int32_t *hand = s->table.cells + ZONE_START[news.zone];
  int32_t fitting = 0, left = 0, unknowns = 0;
  for (const int32_t *at = hand; at < hand + s->table.sizes[news.zone]; at++) {
    if (follows(known, seat, *at)) continue;
    FaceSet possible = {0};
    if (known->pools[seat][*at]) possible = without(news.every, sets[unknown[unknowns++] = *at]);
    else add_face(&possible, FACES[*at]);
    if (!has_any(in_both(possible, fact))) fitting++;
    else if (has_any(without(possible, fact))) candidates[left++] = *at;
  }
  for (int32_t i = 0, wanted = count - fitting; i < count && wanted > 0; i++) {
    int32_t at = position_of(pieces[i], candidates, left);
    if (!at) continue;
    single_out(sets, pieces[i], candidates, left);
    sets[pieces[i]] = in_either(sets[pieces[i]], fact);
    memmove(candidates + at - 1, candidates + at, (size_t)(left-- - at) * sizeof *candidates);
    wanted--;
  }
  if (unknowns) join_pools(known, seat, unknown, unknowns);
  for (int32_t i = 0; !fitting && !is_silent && i < count; i++) known->pointed[pieces[i]] |= 1 << seat;
}

/* `unplaced` are indexes into `news`. They are taken fact by fact, the lowest set first. */
static void learn_of_unplaced(State *s, int32_t seat, int32_t *unplaced, int32_t count) {
  static int32_t alike[SOME(PIECES)];
  while (count) {
    FaceSet fact = news.sets[*unplaced];
    for (int32_t i = 1; i < count; i++)
      if (compare_sets(news.sets[unplaced[i]], fact) < 0) fact = news.sets[unplaced[i]];
    int32_t taken = 0;
    for (int32_t i = 0; i < count; i++)
      if (compare_sets(news.sets[unplaced[i]], fact)) unplaced[i - taken] = unplaced[i];
      else alike[taken++] = news.pieces[unplaced[i]];
    count -= taken;
    learn_of_some(s, seat, alike, taken, fact, 0);
  }
}

static void learn_news(State *s, int32_t seat, int32_t manner) {
  static int32_t unplaced[SOME(PIECES)];
  Knowledge *known = &s->knowledge;
  FaceSet *sets = known->ruled_out[seat];
  const int32_t *pool = known->pools[seat], is_hand = IS_HAND[news.zone];
  int32_t count = 0;
  if (news.count == s->table.sizes[news.zone]) {
    FaceSet shared = news.every, some = {0};
    for (int32_t i = 0; i < news.count; i++)
      shared = in_both(shared, news.sets[i]), some = in_either(some, news.sets[i]);
    for (const int32_t *at = news.pieces; at < news.pieces + news.count; at++)
      if (pool[*at] || !is_hand) sets[*at] = in_either(sets[*at], shared);
    if (!compare_sets(shared, some)) return;
  }
  if (manner & IS_SILENT && is_hand && news.count == 1)
    learn_of_some(s, seat, news.pieces, 1, *news.sets, 1);
  if (manner & IS_SILENT && (is_hand || !ZONE_VIEWERS[news.zone])) return;
  for (int32_t i = 0; i < news.count; i++) {
    int32_t piece = news.pieces[i];
    if (is_hand && manner & IS_BY_PLACE) known->pointed[piece] |= 1 << seat;
    if (is_hand && !follows(known, seat, piece)) unplaced[count++] = i;
    else if (pool[piece] || !is_hand) sets[piece] = in_either(sets[piece], news.sets[i]);
  }
  known->is_showing |= is_hand;
  learn_of_unplaced(s, seat, unplaced, count);
}

/* Fills in `news` for the zone of the first piece. */
static void gather_news(const State *s, List pieces, List values) {
  news.zone = s->table.where[*pieces.start], news.count = 0;
  FaceSet others = {0};
  for (int32_t i = 0, last = 0; i < pieces.count; i++) {
    int32_t piece = pieces.start[i], value = values.start[within(FACES[piece], values.count)];
    if (s->table.where[piece] != news.zone || position_of(piece, news.pieces, news.count)) continue;
    if (!i || value != last) {
      others = (FaceSet){0}, last = value;
      for (int32_t face = 0; face < values.count; face++)
        others.words[face >> 6] |= (uint64_t)(values.start[face] != value) << (face & 63);
    }
    news.sets[news.count] = others;
    news.pieces[news.count++] = piece;
  }
}

/* `viewers` learn each piece's value, where `values` has one for each face. Inside `together`, only
   the seat itself learns at once. */
APART void tell_fact(State *s, List pieces, List values, int32_t viewers, int32_t manner) {
  REQUIRE(values.count <= 64 * FACT_WORDS);
  for (int32_t i = 0; i < pieces.count; i++) within(pieces.start[i], PIECES);
  if (IN_TOGETHER(s)) {
    int32_t *payload = note(s, TOLD_FACT, viewers, manner, 2 + pieces.count + values.count);
    payload[0] = pieces.count, payload[1] = values.count;
    copy(payload + 2, pieces.count, pieces.start, pieces.count);
    copy(payload + 2 + pieces.count, values.count, values.start, values.count);
    viewers &= 1 << s->seat;
  }
  s->knowledge.has_facts = 1;
  EACH_WORD {
    int32_t bits = larger(0, values.count - 64 * w);
    news.every.words[w] = bits < 64 ? ((uint64_t)1 << bits) - 1 : UINT64_MAX;
  }
  for (int32_t i = 0; i < pieces.count; i++) {
    int32_t zone = s->table.where[pieces.start[i]], first = 0;
    while (s->table.where[pieces.start[first]] != zone) first++;
    if (first < i) continue;
    gather_news(s, (List){pieces.start + i, pieces.count - i}, values);
    for (int32_t left = viewers & ~(IS_HAND[zone] ? ZONE_VIEWERS[zone] : 0); left; left &= left - 1)
      learn_news(s, __builtin_ctz((unsigned)left), manner);
  }
}

static void repeat_fact(State *s, const int32_t *entry) {
  const int32_t *payload = entry + PAYLOAD;
  List pieces = {payload + 2, payload[0]}, values = {payload + 2 + payload[0], payload[1]};
  tell_fact(s, pieces, values, entry[FIRST], entry[SECOND]);
}

/* Shows everyone the top piece of each of these piles, unless that is no news. */
APART void show_tops(State *s, const int32_t *zones, int32_t count) {
  for (int32_t i = 0; i < count; i++) {
    int32_t piece = top(s, zones[i]), is_news = 0;
    for (int32_t seat = 0; piece != NONE && seat < PLAYERS; seat++)
      is_news |= (!IN_TOGETHER(s) || seat == s->seat) && pool_of(s, seat, piece);
    if (is_news) show(s, &piece, 1, EVERYONE);
  }
}
