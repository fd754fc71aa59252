/* Sets of the faces of one kind of piece. `FACT_WORDS` is 0 if the rules tell no fact. */
enum { SET_WORDS = FACT_WORDS ? FACT_WORDS : 1 };
typedef struct { uint64_t words[SET_WORDS]; } __attribute__((packed, aligned(4))) FaceSet;

#define EACH_WORD for (int32_t w = 0; w < SET_WORDS; w++)

static inline int has_face(FaceSet set, int32_t face) { return set.words[face >> 6] >> (face & 63) & 1; }

static inline void add_face(FaceSet *set, int32_t face) {
  set->words[face >> 6] |= (uint64_t)1 << (face & 63);
}

static inline FaceSet in_both(FaceSet a, FaceSet b) {
  EACH_WORD a.words[w] &= b.words[w];
  return a;
}

static inline FaceSet in_either(FaceSet a, FaceSet b) {
  EACH_WORD a.words[w] |= b.words[w];
  return a;
}

static inline FaceSet without(FaceSet a, FaceSet b) {
  EACH_WORD a.words[w] &= ~b.words[w];
  return a;
}

static inline int has_any(FaceSet set) {
  uint64_t any = 0;
  EACH_WORD any |= set.words[w];
  return any != 0;
}

static inline int32_t size_of_set(FaceSet set) {
  int32_t count = 0;
  EACH_WORD count += __builtin_popcountll(set.words[w]);
  return count;
}

/* Below 0, 0 or above 0, as the interpreter's bit masks compare. */
static inline int compare_sets(FaceSet a, FaceSet b) {
  for (int32_t w = SET_WORDS; w--;)
    if (a.words[w] != b.words[w]) return a.words[w] < b.words[w] ? -1 : 1;
  return 0;
}
