/* What a seat knows, as hashed features. `features.py` writes the tables.

   Seats are counted from the one that is asked. Nothing here may depend on a face, a value or an
   order that the seat does not know, except what only training and the critic read. */
enum { NUMBER_TYPE, WORD_TYPE, PLAYER_TYPE, ROW_TYPE, PIECE_TYPE, ZONE_TYPE };
enum { NO_VALUE = 1 << 20, SIZE, AMOUNT, TOP, SECOND_CARD, BOTTOM, UNKNOWN, UNSEEN, HELD, PLACE,
       HOST, LEFT, RIGHT, POINTED_AT, SEAT_NUMBER, STANDING, BEHIND, SECRET, LINE };
enum { MOST_FEATURES = 1 << 20, FEATURES_PER_BAG = 1024, NEIGHBOURHOOD = 64 };

/* A variable's slot, a zone or an answer's field. The key leaves out the seats in `players`. */
typedef struct { uint32_t key; int32_t type, table, is_list, number, word, players[2], starts; } Source;
typedef struct { Source source; int32_t host, is_covered, has_described_pieces, may_be_shown; } Zone;
/* A stretch of `sources`, or of `traits`. */
typedef struct { int32_t first, end; } Span;
/* A piece, a player, a row or a number: what is printed on it, and the state that it indexes. */
typedef struct { Span traits, variables, zones; } Entity;
typedef struct { uint32_t key; int32_t value; } Trait;
typedef struct { int32_t first_row, rows, first_face, is_owned, first_kin; } Kind;
/* In a deck of suits and ranks, the rows that are related to one row. Each is a set of faces. */
enum { FACE_WORDS = FACE_COUNT / 64 + 1, MOST_GROUPS = 6, MOST_ODDS = 12 };
typedef struct { uint64_t words[FACE_WORDS]; } __attribute__((packed, aligned(4))) Faces;
typedef struct { Faces higher, lower, same_rank; } Kin;
typedef struct { uint32_t key; Span topics, branches; } Asking;
typedef struct { uint32_t key; Span fields; } Choice;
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
  const Pointer *pointers; /* The variables on pieces that name a piece. */
  const Kin *kin;
  const Line *lines;
  const int32_t *starts, *free_zones, *facts;
} Tables;
enum { FIRST_VARIABLE, END_OF_VARIABLES, FREE_ZONE_COUNT, POINTER_COUNT, IS_LEAD_OPEN, LINE_COUNT };
enum { FIRST_PLAYER = PIECES, FIRST_NUMBER = FIRST_PLAYER + PLAYERS, SMALL_NUMBERS = 64 };

/* The observation that is being written. */
static struct {
  Tables tables;
  const State *s;
  int32_t seat, relative[PLAYERS], peeks;
  Feature *next, *end;
  /* The open zones and the pools whose faces the pieces in answers are compared with. */
  struct { Faces faces; uint32_t key; int32_t kind, bottom; } groups[MOST_GROUPS];
  int32_t group_count;
} eye;
static Feature features[MOST_FEATURES];

#define KEY(key, part) (((uint32_t)(key) ^ (uint32_t)(key) >> 15) * 0x2C1B3C6Du + (uint32_t)(part))

static inline void add(uint32_t key, float value) {
  *eye.next = (Feature){key, value};
  eye.next += eye.next < eye.end;
}

/* Exact up to 16, and then in four steps for each doubling. */
static inline int32_t coarse(int32_t number) {
  uint32_t size = number < 0 ? -(uint32_t)number : (uint32_t)number;
  if (size <= 16) return number;
  int power = 31 - __builtin_clz(size);
  int32_t step = 1 + 4 * power + (int32_t)(size >> (power - 2) & 3);
  return number < 0 ? -step : step;
}

static inline void add_number(uint32_t key, int32_t number) {
  add(KEY(key, coarse(number)), 1);
  if (number) add(KEY(key, AMOUNT), (float)number);
}

static inline uint32_t key_of(const Source *source) {
  if (source->players[0] < 0) return source->key;
  uint32_t key = source->key + (uint32_t)eye.relative[source->players[0]] * 0x9E3779B9u;
  return source->players[1] < 0 ? key : KEY(key, eye.relative[source->players[1]]);
}

static inline uint32_t zone_key(int32_t zone) { return key_of(&eye.tables.zones[zone].source); }

/* Whether the seat can tell that this piece, in this place, has its face. */
static inline int is_seen(int32_t piece) {
  if (!HIDES_PIECES) return 1;
  const Knowledge *known = &eye.s->knowledge;
  int32_t viewers = ZONE_VIEWERS[eye.s->table.where[piece]];
  if ((viewers | known->on_show[piece]) >> eye.seat & 1) return 1;
  /* To know that a piece is in a hand is not to know that this is the one. */
  return !viewers && !known->is_handpicked[piece] && !pool_of(eye.s, eye.seat, piece);
}

/* A piece's row, and its owner if it has one, as an index into `row_keys`. */
static inline int32_t face_of(int32_t piece) {
  const Kind *kind = eye.tables.kinds + PIECE_KIND[piece];
  int32_t face = kind->first_face + FACES[piece];
  if (!kind->is_owned) return face;
  face -= eye.seat * kind->rows;
  return face < kind->first_face ? face + PLAYERS * kind->rows : face;
}

static inline uint32_t piece_key(int32_t piece) { return eye.tables.row_keys[face_of(piece)]; }

static inline int32_t place_in_zone(int32_t piece) {
  const int32_t *cells = eye.s->table.cells + ZONE_START[eye.s->table.where[piece]];
  int32_t at = 0;
  while (cells[at] != piece) at++;
  return at;
}

static inline int has_zones(int32_t piece) { return HOSTS_ZONES[piece]; }

static void add_value(uint32_t key, const Source *source, int32_t value) {
  if (value == NONE) return add(KEY(key, NO_VALUE), 1);
  switch (source->type) {
    case NUMBER_TYPE: return add_number(key, value);
    case PLAYER_TYPE: return add(KEY(key, (uint32_t)value < PLAYERS ? eye.relative[value] : -1), 1);
    case ZONE_TYPE: return add(KEY(key, zone_key(within(value, ZONES))), 1);
    case PIECE_TYPE: return add(KEY(key, is_seen(within(value, PIECES)) ? piece_key(value) : UNKNOWN), 1);
    default: return add(KEY(key, value), 1);
  }
}

/* A variable that the seat knows. Nothing is added for `none`, or for a number that is 0. */
static inline void add_variable(uint32_t key, const Source *source) {
  const int32_t *value = eye.s->table.values + source->word;
  if (*value == NONE || (!*value && (source->type <= WORD_TYPE || source->is_list))) return;
  if (!knows_slot(eye.s, eye.seat, source->number)) return;
  key += key_of(source);
  if (!source->is_list) return add_value(key, source, *value);
  add_number(KEY(key, SIZE), *value);
  for (int32_t i = 1; i <= *value && i <= NEIGHBOURHOOD; i++) add_value(key, source, value[i]);
  add_value(KEY(key, TOP), source, value[*value]);
}

static inline void add_variables(uint32_t key, Span span) {
  for (int32_t i = span.first; i < span.end; i++) add_variable(key, eye.tables.sources + i);
}

static inline void add_traits(uint32_t key, Span span) {
  for (const Trait *at = eye.tables.traits + span.first; at < eye.tables.traits + span.end; at++)
    add(key + at->key, (float)at->value);
}

static inline const Entity *row_of(int32_t piece) {
  const Kind *kind = eye.tables.kinds + PIECE_KIND[piece];
  int32_t face = FACES[piece];
  return eye.tables.entities + kind->first_row + (kind->is_owned ? face % kind->rows : face);
}

/* Counts pieces by face. They are added in order of face, which hides the order that they lay in. */
static struct { Faces used; int32_t counts[FACE_COUNT + 1]; } tally;

static inline void count_piece(int32_t piece) {
  int32_t face = face_of(piece);
  tally.used.words[face >> 6] |= (uint64_t)1 << (face & 63);
  tally.counts[face]++;
}

static inline void add_tally(uint32_t key) {
  key = KEY(key, 0);
  for (int32_t word = 0; word < FACE_WORDS; word++)
    for (uint64_t left = tally.used.words[word]; left; left &= left - 1) {
      int32_t face = word * 64 + __builtin_ctzll(left);
      add(key + eye.tables.row_keys[face], (float)tally.counts[face]);
      tally.counts[face] = 0;
    }
  tally.used = (Faces){0};
}

/* Keeps the faces that have just been counted, if they are of a deck. */
static inline void keep_group(uint32_t key, int32_t kind, int32_t bottom) {
  if (eye.tables.kinds[kind].first_kin < 0 || eye.group_count == MOST_GROUPS) return;
  eye.groups[eye.group_count].faces = tally.used, eye.groups[eye.group_count].key = key;
  eye.groups[eye.group_count].kind = kind, eye.groups[eye.group_count++].bottom = bottom;
}

static inline int32_t shared_faces(const Faces *some, const Faces *others) {
  int32_t count = 0;
  for (int32_t word = 0; word < FACE_WORDS; word++)
    count += __builtin_popcountll(some->words[word] & others->words[word]);
  return count;
}

/* How many cards of each group are higher and lower in the piece's suit, or have its rank. */
static void add_kin(uint32_t key, int32_t piece) {
  int32_t first = eye.tables.kinds[PIECE_KIND[piece]].first_kin;
  for (int32_t n = 0; first >= 0 && n < eye.group_count; n++) {
    if (eye.groups[n].kind != PIECE_KIND[piece]) continue;
    const Kin *kin = eye.tables.kin + first + FACES[piece];
    const Faces *faces = &eye.groups[n].faces;
    int32_t higher = shared_faces(faces, &kin->higher), lower = shared_faces(faces, &kin->lower);
    int32_t bottom = eye.groups[n].bottom, alike = shared_faces(faces, &kin->same_rank);
    uint32_t group = KEY(key, eye.groups[n].key);
    if (bottom >= 0) {
      int follows = (kin->higher.words[bottom >> 6] | kin->lower.words[bottom >> 6]) >> (bottom & 63) & 1;
      add(KEY(group, BOTTOM + 64 * (1 + follows + 2 * !higher + 4 * !lower)), 1);
    } else {
      add(KEY(KEY(group, TOP), coarse(higher)), 1);
      add(KEY(KEY(group, BOTTOM), coarse(lower)), 1);
      add(KEY(KEY(group, SIZE), coarse(higher + lower)), 1);
    }
    if (alike) add(KEY(group, AMOUNT), (float)alike);
  }
}

/* Counts the pieces in a zone that the seat knows to be there. Gives how many it does not know. */
static inline int32_t count_contents(int32_t zone) {
  const int32_t *cells = eye.s->table.cells + ZONE_START[zone];
  int32_t size = eye.s->table.sizes[zone], unknown = 0, is_open = ZONE_VIEWERS[zone] >> eye.seat & 1;
  for (int32_t i = 0; i < size; i++)
    if (is_open || !pool_of(eye.s, eye.seat, cells[i])) count_piece(cells[i]);
    else unknown++;
  return unknown;
}

static inline void add_contents(uint32_t key, int32_t zone) {
  const int32_t *cells = eye.s->table.cells + ZONE_START[zone], size = eye.s->table.sizes[zone];
  if (size <= 4 && ZONE_VIEWERS[zone] >> eye.seat & 1) {
    for (int32_t i = 0; i < size; i++) add(KEY(key, piece_key(cells[i])), 1);
    return;
  }
  if (count_contents(zone)) add(KEY(key, SIZE), (float)size);
  add_tally(key);
}

/* What lies on a piece, or is held by a player. */
static void add_zones(uint32_t key, Span span) {
  for (const Source *at = eye.tables.sources + span.first; at < eye.tables.sources + span.end; at++)
    if (eye.s->table.sizes[at->number]) add_contents(key + key_of(at), at->number);
}

/* The pieces whose variables name this one. */
static void add_pointers(uint32_t key, int32_t piece) {
  const Pointer *at = eye.tables.pointers, *end = at + eye.tables.facts[POINTER_COUNT];
  for (; at < end; at++)
    if (eye.s->table.values[at->word] == piece && is_seen(at->holder) &&
        knows_slot(eye.s, eye.seat, at->slot))
      add(KEY(key + at->key, piece_key(at->holder)), 1);
}

/* A piece that others lie on is a place. This adds what is there and next to it. */
static void add_place(uint32_t key, int32_t piece) {
  const Entity *entities = eye.tables.entities;
  int32_t zone = eye.s->table.where[piece], at = place_in_zone(piece);
  add_zones(key, entities[piece].zones);
  add_pointers(KEY(key, POINTED_AT), piece);
  if (!(ZONE_VIEWERS[zone] >> eye.seat & 1)) return;
  add(KEY(KEY(key, PLACE), at), 1);
  for (int32_t side = 0; side < 2; side++) {
    int32_t next = at + 2 * side - 1;
    if ((uint32_t)next >= (uint32_t)eye.s->table.sizes[zone]) continue;
    int32_t neighbour = eye.s->table.cells[ZONE_START[zone] + next];
    uint32_t beside = KEY(key, LEFT + side);
    add(KEY(beside, piece_key(neighbour)), 1);
    add_variables(beside, entities[neighbour].variables);
    add_zones(beside, entities[neighbour].zones);
    add_pointers(KEY(beside, POINTED_AT), neighbour);
  }
}

/* A piece in an answer or a prompt. Places are described under `place_key`. */
static void add_piece(uint32_t key, uint32_t place_key, int32_t piece) {
  const Zone *zone = eye.tables.zones + eye.s->table.where[piece];
  add(KEY(key, key_of(&zone->source)), 1);
  if (!is_seen(piece)) return;
  add(KEY(key, piece_key(piece)), 1);
  add_traits(key, row_of(piece)->traits);
  add_variables(key, row_of(piece)->variables);
  add_variables(key, eye.tables.entities[piece].variables);
  add_kin(key, piece);
  if (has_zones(piece)) add_place(place_key, piece);
  int32_t host = zone->host;
  if (host < 0 || !is_seen(host)) return;
  place_key = KEY(place_key + zone->source.key, HOST);
  add(KEY(place_key, piece_key(host)), 1);
  add_variables(place_key, eye.tables.entities[host].variables);
  add_place(place_key, host);
}

/* A value in an answer or a prompt, and what the seat knows about it. */
static void add_thing(uint32_t key, uint32_t place_key, const Source *source, int32_t value) {
  const Entity *entity = 0, *entities = eye.tables.entities;
  if (source->type == PIECE_TYPE && value != NONE)
    return add_piece(key, place_key, within(value, PIECES));
  add_value(key, source, value);
  if (source->type == PLAYER_TYPE && (uint32_t)value < PLAYERS) entity = entities + FIRST_PLAYER + value;
  if (source->type == NUMBER_TYPE && (uint32_t)value < SMALL_NUMBERS) entity = entities + FIRST_NUMBER + value;
  if (source->type == ROW_TYPE && (uint32_t)value < (uint32_t)eye.tables.kinds[source->table].rows)
    entity = entities + eye.tables.kinds[source->table].first_row + value;
  if (source->type == ZONE_TYPE && value != NONE) add_contents(KEY(key, HELD), value);
  if (!entity) return;
  add_traits(key, entity->traits);
  add_variables(key, entity->variables);
  if (source->type == NUMBER_TYPE) add_variables(KEY(key, value), entity->variables);
  add_zones(key, entity->zones);
}

static void add_answer(const Choice *branch, const int32_t *values) {
  const Source *fields = eye.tables.sources + branch->fields.first;
  int32_t count = branch->fields.end - branch->fields.first;
  /* The words and numbers of an answer count together, and qualify the place that it names. */
  uint32_t words = branch->key;
  for (int32_t i = 0; i < count && count > 1; i++)
    if (fields[i].type <= WORD_TYPE || fields[i].type == ROW_TYPE) words = KEY(words, values[i]);
  add(words, 1);
  for (int32_t i = 0; i < count; i++)
    add_thing(fields[i].key, fields[i].key + words, fields + i, values[i]);
}

/* Of the pieces that the seat cannot tell apart, it knows the faces as a group. A group that lies
   in one zone counts as part of it. */
static int32_t unknown_pieces[SOME(PIECES)];

static struct { int32_t count, zones[MOST_GROUPS]; } piles; /* Those whose top is not seen. */

/* The chance of each face that has just been counted to be on top of a pile. A top that is seen has
   the same feature at 1, so what is learnt by counting cards serves after a peek too. */
static inline void add_odds(int32_t pool, int32_t size) {
  for (int32_t n = 0; n < piles.count; n++) {
    int32_t zone = piles.zones[n];
    if (pool_of(eye.s, eye.seat, top(eye.s, zone)) != pool) continue;
    if (shared_faces(&tally.used, &tally.used) > MOST_ODDS) return;
    for (int32_t word = 0; word < FACE_WORDS; word++)
      for (uint64_t left = tally.used.words[word]; left; left &= left - 1) {
        int32_t face = word * 64 + __builtin_ctzll(left);
        add(KEY(KEY(zone_key(zone), TOP), eye.tables.row_keys[face]), 2 * (float)tally.counts[face] / (float)size);
      }
  }
}

static void add_pools(int32_t count) {
  while (count) {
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

static void add_table(void) {
  const Table *table = &eye.s->table;
  const int32_t *facts = eye.tables.facts;
  int32_t unknown = piles.count = 0;
  add(KEY(SEAT_NUMBER, eye.seat), 1);
  add_variables(0, (Span){facts[FIRST_VARIABLE], facts[END_OF_VARIABLES]});
  for (const int32_t *at = eye.tables.free_zones; at < eye.tables.free_zones + facts[FREE_ZONE_COUNT]; at++) {
    int32_t zone = *at, size = table->sizes[zone], viewers = ZONE_VIEWERS[zone];
    if (!size) continue;
    const int32_t *cells = table->cells + ZONE_START[zone];
    uint32_t key = zone_key(zone);
    int peeks = eye.peeks && eye.tables.zones[zone].may_be_shown;
    add(KEY(KEY(key, SIZE), coarse(size)), 1);
    if (count_contents(zone))
      for (int32_t i = 0; i < size; i++)
        if (pool_of(eye.s, eye.seat, cells[i])) unknown_pieces[unknown++] = cells[i];
    if (viewers >> eye.seat & 1)
      keep_group(key, ZONE_KIND[zone], ZONE_SEAT[zone] < 0 ? face_of(cells[0]) : -1);
    add_tally(key);
    if (!viewers || (viewers >> eye.seat & 1 && ZONE_SEAT[zone] < 0))
      for (int32_t end = 0; end < 2; end++) {
        int32_t piece = cells[end ? 0 : size - 1];
        if (eye.tables.zones[zone].is_covered || !(is_seen(piece) || (!end && peeks))) continue;
        add(KEY(KEY(key, TOP + 2 * end), piece_key(piece)), viewers || end ? 1 : 2);
        add_traits(KEY(key, TOP + 2 * end), row_of(piece)->traits);
      }
    if (!viewers && !eye.tables.zones[zone].is_covered && !is_seen(cells[size - 1]) && !peeks &&
        (ZONE_SEAT[zone] < 0 || ZONE_SEAT[zone] == eye.seat) && piles.count < MOST_GROUPS)
      piles.zones[piles.count++] = zone;
    if (!(viewers >> eye.seat & 1) || !eye.tables.zones[zone].has_described_pieces) continue;
    for (int32_t i = 0; i < size; i++) {
      const Entity *piece = eye.tables.entities + cells[i];
      uint32_t own = KEY(key, has_zones(cells[i]) ? (uint32_t)i : piece_key(cells[i]));
      if (has_zones(cells[i])) add(KEY(own, piece_key(cells[i])), 1);
      add_changes(own, cells[i]);
      add_zones(own, piece->zones);
    }
  }
  add_pools(unknown);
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
  eye.group_count = 0;
  add(asking->key + 1, 1);
  add_table();
  add_lines();
  for (int32_t i = asking->topics.first; i < asking->topics.end; i++) {
    const Source *topic = tables->sources + i;
    int32_t value = question->topics[i - asking->topics.first];
    if (topic->type != PIECE_TYPE || value == NONE || is_seen(within(value, PIECES)))
      add_thing(topic->key, topic->key, topic, value);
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
