/* Features of pieces that the seat knows only in part, and of what a partner has been told.

   They are made for the kinds of piece that facts are told of, or that lie in a zone which only the
   others see. A trait is one value of one column, such as "red". */
enum { TOLD = LINE + 1, DENIED, SURE, DOUBT, COUNT_BITS = 16 };
enum { MOST_FACES_WEIGHED = 12, MOST_PIECES_WEIGHED = 16 };

#define EACH_TRAIT(trait, kind)                                                           \
  for (const TraitSet *trait = eye.tables.trait_sets + eye.tables.kinds[kind].trait_sets.first; \
       trait < eye.tables.trait_sets + eye.tables.kinds[kind].trait_sets.end; trait++)

/* How many of each face a pool has, in binary: a face is in `bits[n]` if its count has bit n. */
static struct { int32_t pool, depth; FaceSet faces, bits[COUNT_BITS]; } census;

static inline void forget_census(void) { census.pool = 0; }

static void take_census(int32_t pool, int32_t kind) {
  if (census.pool == pool) return;
  memset(&census, 0, sizeof census);
  census.pool = pool;
  for (int32_t piece = KIND_START[kind]; piece < KIND_START[kind + 1]; piece++) {
    if (pool_of(eye.s, eye.seat, piece) != pool) continue;
    int32_t word = FACES[piece] >> 6, n = 0;
    uint64_t bit = (uint64_t)1 << (FACES[piece] & 63);
    census.faces.words[word] |= bit;
    while (!((census.bits[n].words[word] ^= bit) & bit) && n + 1 < COUNT_BITS) n++;
    census.depth = larger(census.depth, n + 1);
  }
}

static inline int32_t copies_among(FaceSet faces) {
  int32_t count = 0;
  for (int32_t n = 0; n < census.depth; n++) count += size_of_set(in_both(faces, census.bits[n])) << n;
  return count;
}

static inline int is_weighed(int32_t zone) { return FACT_WORDS && KIND_FACES[ZONE_KIND[zone]]; }

static inline FaceSet ruled_out(int32_t piece) { return eye.s->knowledge.ruled_out[eye.seat][piece]; }

/* Whether the seat knows what it does of the piece in this very place. In another's hand it knows
   only that some piece is like that. */
static inline int is_placed(int32_t piece) {
  return !IS_HAND[eye.s->table.where[piece]] && !eye.s->knowledge.is_handpicked[piece];
}

/* The chance of each trait, and of each face if they are few, for a pooled piece that `is_placed`.
   They count the copies in its pool that its own facts allow. */
static void add_chances(uint32_t key, uint32_t trait_key, int32_t piece) {
  int32_t kind = PIECE_KIND[piece], sure = 0;
  take_census(pool_of(eye.s, eye.seat, piece), kind);
  FaceSet possible = without(census.faces, ruled_out(piece));
  int32_t total = copies_among(possible), faces = size_of_set(possible);
  if (!total) return;
  EACH_TRAIT(trait, kind) {
    int32_t count = copies_among(in_both(possible, trait->faces));
    if (count) add(trait_key + trait->key, (float)count / (float)total);
    if (count == total) add(KEY(trait_key, SURE) + trait->key, 1), sure++;
  }
  add(KEY(KEY(key, SURE), sure), 1);
  add(KEY(KEY(key, DOUBT), coarse(faces)), 1);
  for (int32_t w = 0; faces <= MOST_FACES_WEIGHED && w < SET_WORDS; w++)
    for (uint64_t left = possible.words[w]; left; left &= left - 1) {
      FaceSet one = {0};
      int32_t face = w * 64 + __builtin_ctzll(left);
      add_face(&one, face);
      add(KEY(key, eye.tables.row_keys[relative_face(kind, face)]), (float)copies_among(one) / (float)total);
    }
}

/* The traits that a set of facts proves, and those that it denies. Gives a hash of the first. */
static uint32_t add_facts(uint32_t key, int32_t kind, FaceSet barred) {
  FaceSet possible = without(eye.tables.kinds[kind].faces, barred);
  uint32_t proved = 0;
  EACH_TRAIT(trait, kind) {
    if (!has_any(in_both(possible, trait->faces))) add(KEY(key, DENIED) + trait->key, 1);
    else if (!has_any(without(possible, trait->faces))) add(KEY(key, TOLD) + trait->key, 1), proved += trait->key;
  }
  return proved;
}

/* A piece that the seat sees and its holder does not. The seat's own facts about it are those that
   it heard the holder being told. */
static void add_told(uint32_t key, int32_t piece) {
  if (!has_any(ruled_out(piece))) return;
  uint32_t proved = add_facts(key, PIECE_KIND[piece], ruled_out(piece));
  if (proved) add(KEY(KEY(key, piece_key(piece)), proved), 1);
}

static inline int is_weighed_piece_by_piece(int32_t zone) {
  return is_hidden_from_holder(zone) && eye.s->table.sizes[zone] <= MOST_PIECES_WEIGHED;
}

/* It is empty if the seat knows every piece there. */
static FaceSet ruled_out_for_all(int32_t zone) {
  const int32_t *cells = eye.s->table.cells + ZONE_START[zone];
  FaceSet shared = {0};
  for (int32_t i = 0, unknown = 0; eye.s->knowledge.has_facts && i < eye.s->table.sizes[zone]; i++) {
    if (!pool_of(eye.s, eye.seat, cells[i])) continue;
    shared = unknown++ ? in_both(shared, ruled_out(cells[i])) : ruled_out(cells[i]);
    if (!has_any(shared)) break;
  }
  return shared;
}

/* What holds for all the unknown pieces of a zone, and how many are proved to have each trait. It
   does not depend on their order. */
static void add_zone_facts(uint32_t key, int32_t zone) {
  static FaceSet narrowed[SOME(PIECES)];
  const int32_t *cells = eye.s->table.cells + ZONE_START[zone], kind = ZONE_KIND[zone];
  FaceSet every = eye.tables.kinds[kind].faces, shared = ruled_out_for_all(zone);
  int32_t count = 0;
  if (has_any(shared)) add_facts(key, kind, shared);
  for (int32_t i = 0; i < eye.s->table.sizes[zone]; i++)
    if (pool_of(eye.s, eye.seat, cells[i]) && compare_sets(ruled_out(cells[i]), shared))
      narrowed[count++] = without(every, ruled_out(cells[i]));
  if (!count) return;
  EACH_TRAIT(trait, kind) {
    int32_t proved = 0;
    for (int32_t i = 0; i < count; i++) proved += !has_any(without(narrowed[i], trait->faces));
    if (proved) add(KEY(key, SURE) + trait->key, (float)proved);
  }
}

/* What the seat knows in part about a zone's pieces, or what their holder does. */
static void add_partial_contents(uint32_t key, int32_t zone) {
  const int32_t *cells = eye.s->table.cells + ZONE_START[zone], size = eye.s->table.sizes[zone];
  int is_open = ZONE_VIEWERS[zone] >> eye.seat & 1;
  if (!is_weighed(zone)) return;
  if (!is_weighed_piece_by_piece(zone)) {
    if (!is_open && eye.s->knowledge.has_facts) add_zone_facts(key, zone);
    return;
  }
  for (int32_t i = 0; i < size; i++)
    if (is_open) add_told(key, cells[i]);
    else if (pool_of(eye.s, eye.seat, cells[i]) && is_placed(cells[i])) add_chances(key, key, cells[i]);
}

/* A piece in an answer or a prompt. Its traits are described under `trait_key`. */
static void add_partial_piece(uint32_t key, uint32_t trait_key, int32_t piece) {
  int32_t zone = eye.s->table.where[piece];
  if (!is_weighed(zone) || !is_placed(piece)) return;
  if (!is_seen(piece)) add_chances(key, trait_key, piece);
  else if (is_hidden_from_holder(zone)) add_told(key, piece);
}
