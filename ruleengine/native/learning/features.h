/* Hashed features of single things: a value, a piece, a zone's contents or an answer.

   Seats are counted from the one that is asked. Nothing here may depend on a face, a value or an
   order that the seat does not know. */
enum { NO_VALUE = 1 << 20, SIZE, AMOUNT, TOP, BOTTOM = TOP + 2, UNKNOWN, UNSEEN, HELD, PLACE,
       HOST, LEFT, RIGHT, POINTED_AT, SEAT_NUMBER, STANDING, BEHIND, SECRET, LINE };
enum { MOST_FEATURES = 1 << 20, LONGEST_LIST_READ = 64, MOST_GROUPS = 6 };

/* The observation that is being written. */
static struct {
  Tables tables;
  const State *s;
  int32_t seat, relative[PLAYERS], peeks;
  int32_t picked; /* An unseen piece that was picked before this question, or -1. */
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
  return !IS_HAND[eye.s->table.where[piece]] && !known->is_handpicked[piece] && !pool_of(eye.s, eye.seat, piece);
}

/* A piece's row, and its owner if it has one, as an index into `row_keys`. */
static inline int32_t relative_face(int32_t table, int32_t face) {
  const Kind *kind = eye.tables.kinds + table;
  face += kind->first_face;
  if (!kind->is_owned) return face;
  face -= eye.seat * kind->rows;
  return face < kind->first_face ? face + PLAYERS * kind->rows : face;
}

static inline int32_t face_of(int32_t piece) { return relative_face(PIECE_KIND[piece], FACES[piece]); }

static inline uint32_t piece_key(int32_t piece) { return eye.tables.row_keys[face_of(piece)]; }

static inline int32_t place_in_zone(int32_t piece) {
  const int32_t *cells = eye.s->table.cells + ZONE_START[eye.s->table.where[piece]];
  int32_t at = 0;
  while (cells[at] != piece) at++;
  return at;
}

static inline int is_hidden_from_holder(int32_t zone) {
  return FACT_WORDS && ZONE_VIEWERS[zone] && ZONE_VIEWERS[zone] != EVERYONE && !IS_HAND[zone];
}

/* See `odds.h`, `mentions.h` and `tiles.h`. */
static void add_partial_piece(uint32_t key, uint32_t trait_key, int32_t piece);
static void add_partial_contents(uint32_t key, int32_t zone);
static void add_mentions(const Source *fields, const int32_t *values, int32_t field_count);
static void add_tiles(uint32_t key, const Source *source, int32_t row);
static int is_sited(const Source *source);

static void add_value(uint32_t key, const Source *source, int32_t value) {
  if (value == NONE) return add(KEY(key, NO_VALUE), 1);
  switch (source->type) {
    case NUMBER_TYPE: return add_number(key, value);
    case PLAYER_TYPE: return add(KEY(key, (uint32_t)value < PLAYERS ? eye.relative[value] : -1), 1);
    case ZONE_TYPE: return add(KEY(key, zone_key(within(value, ZONES))), 1);
    case PIECE_TYPE:
      return add(KEY(key, is_seen(within(value, PIECES)) ? piece_key(value) : UNKNOWN), 1);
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
  for (int32_t i = 1; i <= *value && i <= LONGEST_LIST_READ; i++) add_value(key, source, value[i]);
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

/* Keeps the faces that have just been counted, if they are of a deck. `bottom` is the face of the
   first card in a shared zone, such as the card that was led, or else -1. */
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
      uint64_t suit = kin->higher.words[bottom >> 6] | kin->lower.words[bottom >> 6];
      int follows = suit >> (bottom & 63) & 1;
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
  if (FACT_WORDS) add_partial_contents(key, zone);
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
  if (FACT_WORDS) add_partial_piece(key, place_key, piece);
  if (is_hidden_from_holder(eye.s->table.where[piece])) add(KEY(KEY(key, PLACE), coarse(place_in_zone(piece))), 1);
  if (!is_seen(piece)) return;
  add(KEY(key, piece_key(piece)), 1);
  add_traits(key, row_of(piece)->traits);
  add_variables(key, row_of(piece)->variables);
  add_variables(key, eye.tables.entities[piece].variables);
  add_kin(key, piece);
  if (HOSTS_ZONES[piece]) add_place(place_key, piece);
  int32_t host = zone->host;
  if (host < 0 || !is_seen(host)) return;
  place_key = KEY(place_key + zone->source.key, HOST);
  add(KEY(place_key, piece_key(host)), 1);
  add_variables(place_key, eye.tables.entities[host].variables);
  add_place(place_key, host);
}

/* Where a player, a small number or a row is in `entities`. It is -1 for any other value. */
static inline int32_t entity_of(const Source *source, int32_t value) {
  if (source->type == PLAYER_TYPE && (uint32_t)value < PLAYERS) return FIRST_PLAYER + value;
  if (source->type == NUMBER_TYPE && (uint32_t)value < SMALL_NUMBERS) return FIRST_NUMBER + value;
  if (source->type == ROW_TYPE && (uint32_t)value < (uint32_t)eye.tables.kinds[source->table].rows)
    return eye.tables.kinds[source->table].first_row + value;
  return -1;
}

/* A value in an answer or a prompt, and what the seat knows about it. */
static void add_thing(uint32_t key, uint32_t place_key, const Source *source, int32_t value) {
  if (source->type == PIECE_TYPE && value != NONE)
    return add_piece(key, place_key, within(value, PIECES));
  if (value == NONE || !is_sited(source)) add_value(key, source, value);
  if (source->type == ZONE_TYPE && value != NONE) add_contents(KEY(key, HELD), value);
  int32_t number = entity_of(source, value);
  if (number < 0) return;
  const Entity *entity = eye.tables.entities + number;
  add_traits(key, entity->traits);
  add_variables(key, entity->variables);
  if (source->type == NUMBER_TYPE) add_variables(KEY(key, value), entity->variables);
  add_zones(key, entity->zones);
  add_tiles(key, source, value);
}

static void add_answer(const Choice *branch, const int32_t *values) {
  const Source *fields = eye.tables.sources + branch->fields.first;
  int32_t count = branch->fields.end - branch->fields.first;
  /* The words and numbers of an answer count together, and qualify the place that it names. */
  uint32_t words = branch->key;
  for (int32_t i = 0; i < count && count > 1; i++)
    if (fields[i].type <= WORD_TYPE || (fields[i].type == ROW_TYPE && !is_sited(fields + i)))
      words = KEY(words, values[i]);
  add(words, 1);
  for (int32_t i = 0; i < count; i++)
    add_thing(fields[i].key, fields[i].key + words, fields + i, values[i]);
  if (FACT_WORDS) add_mentions(fields, values, count);
}
