/* The tables that say what a game's features are. `feature_tables.py` writes them. */
enum { NUMBER_TYPE, WORD_TYPE, PLAYER_TYPE, ROW_TYPE, PIECE_TYPE, ZONE_TYPE };
enum { FACE_WORDS = FACE_COUNT / 64 + 1 };

/* A stretch of one of the arrays in `Tables`. */
typedef struct { int32_t first, end; } Span;

/* A variable's slot, a zone, an answer's field or a value in a prompt. */
typedef struct {
  uint32_t key;           /* A hash of its name and its indexes, apart from `players`. */
  int32_t type, table, is_list;
  int32_t number, word;   /* Of its slot or zone, and its place in `Table.values`. */
  int32_t players[2];     /* The seats that index it, or -1. */
  int32_t starts;         /* For a piece's variable, its place in `Tables.starts`, or -1. */
} Source;

typedef struct {
  Source source;
  int32_t host;                 /* The piece that it lies on, or -1. */
  int32_t is_covered;
  int32_t has_described_pieces; /* They have variables or zones of their own. */
  int32_t may_be_shown;         /* Some rule shows pieces of its kind. */
} Zone;

/* A piece, a player, a number or a row: its printed cells, and the state that it indexes. */
typedef struct { Span traits, variables, zones; } Entity;
typedef struct { uint32_t key; int32_t value, entity; } Trait; /* The cell's value as an entity, or -1. */

/* The faces that have one value in one column. */
typedef struct { uint32_t key, column; int32_t entity; FaceSet faces; } TraitSet;

/* A table of the program, by where it starts in `entities`, `row_keys` and `kin` (or -1). */
typedef struct {
  int32_t first_row, rows, first_face, is_owned, first_kin;
  Span trait_sets; /* These two are empty unless a seat can know one of its pieces in part. */
  FaceSet faces;
} Kind;

/* In a deck of suits and ranks, the cards that are related to one card. */
typedef struct { uint64_t words[FACE_WORDS]; } __attribute__((packed, aligned(4))) Faces;
typedef struct { Faces higher, lower, same_rank; } Kin;

/* The topics from `first_pick` on were picked before this question, so their places are known. */
typedef struct { uint32_t key; int32_t first_pick; Span topics, branches; } Asking;
typedef struct { uint32_t key; Span fields; } Choice;

/* A variable on a piece that names a piece. */
typedef struct { int32_t holder, word, slot; uint32_t key; } Pointer;

/* A few cells of a grid in a straight line: the words of a variable that says whose each is. */
typedef struct { int32_t length, words[4]; } Line;

typedef struct {
  const Source *sources;
  const Zone *zones;
  const Entity *entities; /* The pieces, then the players, then small numbers, then the rows. */
  const Trait *traits;
  const uint32_t *row_keys;
  const Kind *kinds;
  const Asking *questions;
  const Choice *branches;
  const Pointer *pointers;
  const Kin *kin;
  const TraitSet *trait_sets;
  const Line *lines;
  const int32_t *starts;     /* The starting values of pieces' variables, by face. */
  const int32_t *free_zones; /* Those that lie on no piece. */
  const int32_t *tilings;    /* See `tiles.h`. */
  const int32_t *facts;
} Tables;
enum { FIRST_VARIABLE, END_OF_VARIABLES, FREE_ZONE_COUNT, POINTER_COUNT, IS_LEAD_OPEN, LINE_COUNT };
enum { FIRST_PLAYER = PIECES, FIRST_NUMBER = FIRST_PLAYER + PLAYERS, SMALL_NUMBERS = 64 };
