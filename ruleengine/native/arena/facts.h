/* What seats know about pieces whose faces they have not seen: for each seat and piece, the faces
   that are ruled out. It is the twin of `engine/state/facts.py`, less what only views show. */
#define HAS_FACTS(known, piece) (FACT_WORDS && (known)->has_facts && KIND_FACES[PIECE_KIND[piece]])

static inline int follows(const Knowledge *known, int32_t seat, int32_t piece) {
  return FACT_WORDS && known->pointed[piece] >> seat & 1;
}

/* The faces ruled out for every one of the pieces, of which there is at least one. */
static inline FaceSet common_facts(const FaceSet *sets, const int32_t *pieces, int32_t count) {
  FaceSet shared = sets[*pieces];
  for (int32_t i = 1; i < count; i++) shared = in_both(shared, sets[pieces[i]]);
  return shared;
}

static inline void keep_common_facts(Knowledge *known, int32_t seat, const int32_t *pieces, int32_t count) {
  FaceSet shared = common_facts(known->ruled_out[seat], pieces, count);
  for (int32_t i = 0; i < count; i++) known->ruled_out[seat][pieces[i]] = shared;
}

/* Sets a piece apart from the candidates, itself included, when the seat cannot tell which of them
   it is. It gets what held for all of them, and the narrowest set counts as gone. */
APART void single_out(FaceSet *sets, int32_t piece, const int32_t *candidates, int32_t count) {
  int32_t narrowest = *candidates;
  for (int32_t i = 1; i < count; i++) {
    int32_t more = size_of_set(sets[candidates[i]]) - size_of_set(sets[narrowest]);
    if (more ? more > 0 : compare_sets(sets[candidates[i]], sets[narrowest]) > 0)
      narrowest = candidates[i];
  }
  FaceSet gone = sets[narrowest], shared = common_facts(sets, candidates, count);
  if (!has_any(gone)) return;
  sets[narrowest] = sets[piece];
  for (int32_t i = 0; i < count; i++) sets[candidates[i]] = in_both(sets[candidates[i]], gone);
  sets[piece] = shared;
}

/* Keeps what holds whichever piece is which. If only the piece `left` has gone from among them,
   face down, most of what was known of the rest still holds. Otherwise `left` is `NONE`. */
APART void blur(Knowledge *known, int32_t seat, const int32_t *pieces, int32_t count, int32_t left) {
  const int32_t *pool = known->pools[seat];
  FaceSet *sets = known->ruled_out[seat], shared = {0}, seen = {0};
  int32_t unknown = 0;
  for (int32_t i = 0; i < count; i++) {
    if (!pool[pieces[i]]) add_face(&seen, FACES[pieces[i]]);
    else shared = unknown++ ? in_both(shared, sets[pieces[i]]) : sets[pieces[i]];
    known->pointed[pieces[i]] &= ~(1 << seat);
  }
  for (int32_t i = 0; i < count; i++)
    if (left == NONE || !pool[pieces[i]]) sets[pieces[i]] = without(shared, seen);
  if (left != NONE) single_out(sets, left, pieces, count);
}

/* A pooled piece of a hand has been seen. It could have been any there that its face fits. */
APART void give_up_facts(State *s, int32_t seat, int32_t piece, List kept) {
  static int32_t candidates[SOME(PIECES)];
  const int32_t *pool = s->knowledge.pools[seat], zone = s->table.where[piece];
  const int32_t *hand = s->table.cells + ZONE_START[zone];
  FaceSet *sets = s->knowledge.ruled_out[seat];
  int32_t count = 0;
  for (const int32_t *other = hand; other < hand + s->table.sizes[zone]; other++)
    if (pool[*other] == pool[piece] && !has_face(sets[*other], FACES[piece]) &&
        (*other == piece || !position_of(*other, kept.start, kept.count)))
      candidates[count++] = *other;
  if (position_of(piece, candidates, count)) single_out(sets, piece, candidates, count);
  sets[piece] = (FaceSet){0};
}
