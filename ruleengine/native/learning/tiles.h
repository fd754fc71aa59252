/* Describes a place that a tile may go to, or a part of a tile, by the features that reach it.
   All of that is open to everyone. `tiles.py` writes the table.

   A site is a place on one player's board, and a lie is a tile's row and its turn. */
typedef struct {
  int32_t places, parts, rows, sides, per_side, most_parts, size, is_owned, first_zone;
  int32_t turn, number, site, beside; /* Words of `Table.values`. `beside` is -1 if it is fixed. */
  int32_t fixed_beside, part_at, word_of; /* Where these arrays start in `Tables.tilings`. */
} Tiling;
enum { LARGEST_FEATURE_READ = 48, OPEN_SIDES = 1 << 21, TILES_BESIDE };

static const Tiling *tiling_of(const Source *source) {
  const Tiling *at = (const Tiling *)(eye.tables.tilings + 1), *end = at + *eye.tables.tilings;
  for (; at < end && source->type == ROW_TYPE; at++)
    if (source->table == at->places || source->table == at->parts) return at;
  return NULL;
}

static int is_sited(const Source *source) {
  const Tiling *t = tiling_of(source);
  return t && (source->table == t->parts || t->beside >= 0);
}

static inline int32_t site_beside(const Tiling *t, int32_t site, int32_t side) {
  int32_t place = site % t->size, at = place * t->sides + side;
  int32_t other = t->beside < 0 ? eye.tables.tilings[t->fixed_beside + at]
                                : eye.s->table.values[t->beside + at];
  return other == NONE ? NONE : site - place + other;
}

static inline int32_t lie_at(const Tiling *t, int32_t site) {
  int32_t zone = t->first_zone + site;
  if (!eye.s->table.sizes[zone]) return NONE;
  int32_t row = FACES[eye.s->table.cells[ZONE_START[zone]]] % t->rows;
  return row * t->sides + eye.s->table.values[t->turn + site];
}

static inline int32_t site_of_part(const Tiling *t, int32_t part) {
  return eye.s->table.values[t->site + part / t->most_parts];
}

static inline int32_t word_of_part(const Tiling *t, int32_t part) {
  int32_t lie = part == NONE ? NONE : lie_at(t, site_of_part(t, part));
  return lie == NONE ? NONE : eye.tables.tilings[t->word_of + lie * t->most_parts + part % t->most_parts];
}

/* The part of the next tile that touches this segment of a site's rim, or NONE. */
static int32_t part_across(const Tiling *t, int32_t site, int32_t segment) {
  int32_t side = segment / t->per_side, other = site_beside(t, site, side);
  int32_t lie = other == NONE ? NONE : lie_at(t, other);
  if (lie == NONE) return NONE;
  int32_t theirs = ((side + t->sides / 2) % t->sides + 1) * t->per_side - 1 - segment % t->per_side;
  int32_t nth = eye.tables.tilings[t->part_at + lie * t->sides * t->per_side + theirs];
  return nth == NONE ? NONE : eye.s->table.values[t->number + other] * t->most_parts + nth;
}

/* Its size and its open sides, and what is on its parts, which also counts together with those. */
static void add_feature(uint32_t key, const Tiling *t, int32_t start) {
  int32_t parts[LARGEST_FEATURE_READ] = {start}, count = 1, open = 0, word = word_of_part(t, start);
  if (word == NONE) return;
  for (int32_t n = 0, rim = t->sides * t->per_side; n < count; n++) {
    int32_t site = site_of_part(t, parts[n]);
    const int32_t *part_at = eye.tables.tilings + t->part_at + lie_at(t, site) * rim;
    for (int32_t segment = 0; segment < rim; segment++) {
      if (part_at[segment] != parts[n] % t->most_parts) continue;
      int32_t other = site_beside(t, site, segment / t->per_side), seen = 0;
      int32_t next = part_across(t, site, segment);
      open += other != NONE && lie_at(t, other) == NONE;
      while (seen < count && parts[seen] != next) seen++;
      if (seen == count && count < LARGEST_FEATURE_READ && word_of_part(t, next) == word)
        parts[count++] = next;
    }
  }
  key = KEY(key, word);
  add_number(KEY(key, SIZE), count);
  add_number(KEY(key, OPEN_SIDES), open);
  for (int32_t n = 0; n < count; n++) {
    const Entity *part = eye.tables.entities + eye.tables.kinds[t->parts].first_row + parts[n];
    uint32_t keys[] = {key, KEY(KEY(key, OPEN_SIDES), coarse(open)), KEY(KEY(key, SIZE), coarse(count))};
    for (int32_t k = 0; k < 3; k++) add_variables(keys[k], part->variables), add_zones(keys[k], part->zones);
  }
}

/* Which way the features come from is left out, since that seldom matters. */
static void add_tiles(uint32_t key, const Source *source, int32_t row) {
  const Tiling *t = tiling_of(source);
  if (!t) return;
  if (source->table == t->parts) return add_feature(key, t, row);
  int32_t site = row + t->is_owned * eye.seat * t->size, beside = 0;
  for (int32_t side = 0; side < t->sides; side++) {
    int32_t other = site_beside(t, site, side);
    if (other == NONE || lie_at(t, other) == NONE) continue;
    add_contents(KEY(key, TILES_BESIDE), t->first_zone + other);
    beside++;
  }
  add_number(KEY(key, TILES_BESIDE), beside);
  for (int32_t segment = 0; segment < t->sides * t->per_side; segment++)
    add_feature(key, t, part_across(t, site, segment));
}
