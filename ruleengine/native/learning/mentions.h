/* Compares the values that an answer mentions, such as "red", with the pieces that are known in part.

   That tells whether a guess is likely to be right, whether a hint would be news, and whether a
   player is known to lack a suit. An answer mentions its own values, and the cells of its pieces. */
enum { MOST_WATCHED = 24, MOST_MENTIONS = 8, CHANCE_STEPS = 6 };

/* The zones to compare with. `shared` is what is ruled out for all the unknown pieces of one. */
static struct { int32_t count; struct { int32_t zone; FaceSet shared; } zones[MOST_WATCHED]; } watched;

typedef struct { uint32_t key; int32_t entity; } Mention;

static inline void watch_zone(int32_t zone) {
  if (!is_weighed(zone) || watched.count == MOST_WATCHED) return;
  FaceSet shared = {0};
  if (!is_weighed_piece_by_piece(zone) && !has_any(shared = ruled_out_for_all(zone))) return;
  watched.zones[watched.count].zone = zone, watched.zones[watched.count++].shared = shared;
}

/* For a pooled piece that `is_placed`. */
static float chance_of(const TraitSet *trait, int32_t piece) {
  take_census(pool_of(eye.s, eye.seat, piece), PIECE_KIND[piece]);
  FaceSet possible = without(census.faces, ruled_out(piece));
  return (float)copies_among(in_both(possible, trait->faces)) / (float)larger(1, copies_among(possible));
}

/* The steps keep "never" and "for certain" apart from all that lies between. */
static inline void add_chance(uint32_t key, float chance) {
  add(KEY(KEY(key, DOUBT), chance > 0 ? 1 + (int32_t)(chance * CHANCE_STEPS) : 0), 1);
  if (chance > 0) add(KEY(key, AMOUNT), chance);
}

/* The best chance that one of the seat's own unseen pieces has the trait. */
static void compare_with_own(uint32_t key, const TraitSet *trait, List pieces) {
  float best = 0;
  for (const int32_t *at = pieces.start; at < pieces.start + pieces.count; at++) {
    if (!is_placed(*at)) continue;
    float chance = is_seen(*at) ? (float)has_face(trait->faces, FACES[*at]) : chance_of(trait, *at);
    if (chance > best) best = chance;
  }
  add_chance(key, best);
}

/* How many of a partner's pieces have the trait, and for how many a yes or a no would be news. */
static void compare_with_partner(uint32_t key, const TraitSet *trait, List pieces) {
  int32_t having = 0, news[2] = {0};
  for (const int32_t *at = pieces.start; at < pieces.start + pieces.count; at++) {
    FaceSet possible = without(eye.tables.kinds[PIECE_KIND[*at]].faces, ruled_out(*at));
    int has = has_face(trait->faces, FACES[*at]);
    int is_news = has_any(has ? without(possible, trait->faces) : in_both(possible, trait->faces));
    having += has, news[has] += is_news;
    if (has && is_news) add(KEY(KEY(key, TOLD), piece_key(*at)), 1);
  }
  add(KEY(KEY(key, HELD), having), 1);
  add(KEY(KEY(key, SURE), news[1]), 1);
  add(KEY(KEY(key, DENIED), news[0]), 1);
}

/* If the answer names a player, only that player's zones count. */
static void compare_with_zones(Mention mention, int32_t player) {
  for (int32_t n = 0; n < watched.count; n++) {
    int32_t zone = watched.zones[n].zone;
    if (player >= 0 && ZONE_SEAT[zone] != player) continue;
    List pieces = {eye.s->table.cells + ZONE_START[zone], eye.s->table.sizes[zone]};
    uint32_t where = KEY(mention.key, player < 0 ? zone_key(zone) : eye.tables.zones[zone].source.key);
    EACH_TRAIT(trait, ZONE_KIND[zone]) {
      if (trait->entity != mention.entity) continue;
      uint32_t key = KEY(where, trait->column);
      if (!is_weighed_piece_by_piece(zone)) {
        if (!has_any(without(trait->faces, watched.zones[n].shared))) add(KEY(key, DENIED), 1);
      } else if (ZONE_VIEWERS[zone] >> eye.seat & 1) {
        compare_with_partner(key, trait, pieces);
      } else {
        compare_with_own(key, trait, pieces);
      }
    }
  }
}

static void add_mentions(const Source *fields, const int32_t *values, int32_t field_count) {
  Mention mentions[MOST_MENTIONS];
  int32_t count = 0, player = -1, hidden = eye.picked;
  for (int32_t i = 0; i < field_count; i++) {
    int32_t value = values[i], entity = entity_of(fields + i, value);
    if (value == NONE) continue;
    if (fields[i].type == PLAYER_TYPE) {
      player = value;
    } else if (entity >= 0 && count < MOST_MENTIONS) {
      mentions[count++] = (Mention){fields[i].key, entity};
    } else if (fields[i].type == PIECE_TYPE && is_seen(value)) {
      Span span = row_of(value)->traits;
      for (const Trait *at = eye.tables.traits + span.first; at < eye.tables.traits + span.end; at++)
        if (at->entity >= 0 && count < MOST_MENTIONS) mentions[count++] = (Mention){fields[i].key, at->entity};
    } else if (fields[i].type == PIECE_TYPE && is_weighed(eye.s->table.where[value]) && is_placed(value)) {
      hidden = value;
    }
  }
  for (const Mention *mention = mentions; mention < mentions + count; mention++) {
    if (hidden < 0) {
      compare_with_zones(*mention, player);
      continue;
    }
    EACH_TRAIT(trait, PIECE_KIND[hidden])
      if (trait->entity == mention->entity) add_chance(KEY(mention->key, trait->column), chance_of(trait, hidden));
  }
}
