/* Swarm testing: in one game, players lean the same way throughout and chance is loaded.

   Each leaning is read from a gene, found by a hash of its subject. So a game's habits are a few
   bytes, which a later game can inherit with some of them changed. */
enum { FIRST_ANSWER, LAST_ANSWER, SAME_PLACE, ONE_BRANCH, SHUN_BRANCH, ANY_BRANCH, LIKED_BRANCHES,
       LIKED_VALUES, LIKED_BOTH, ANSWER_HABITS };
enum { LOWEST, HIGHEST, LIKED_FACES, LIKED_TRAIT, SHUNNED_TRAIT, BY_TRAIT, CHANCE_HABITS };
enum { FOR_QUESTION, FOR_BRANCH, FOR_VALUE, FOR_STREAM };
enum { PIECE_FIELD = -1 }; /* Any other field has a number for its type. */

typedef struct { int32_t id, seat, count, branches, first_branch; const List *offers; } Offer;

static inline int32_t gene(uint32_t subject, int32_t part) {
  uint32_t hash = combine(subject, part);
  return (uint8_t)(tape.habits.genes[hash % GENES] + (hash >> 16));
}

static void fair_habits(void) { tape.habits.habitual = tape.habits.loaded = tape.habits.skilled = 0; }

static void new_habits(void) {
  static const int32_t LAPSES[] = {0, 0, 12, 50, 100};
  static const int32_t SHARES[][2] = {{256, 0}, {150, 0}, {0, 256}, {256, 256}, {150, 150}, {70, 70}};
  Habits *habits = &tape.habits;
  const int32_t *shares = SHARES[random_below(6)];
  habits->lapses = LAPSES[random_below(5)], habits->habitual = shares[0], habits->loaded = shares[1];
  habits->is_alike = one_in(2);
  habits->skilled = one_in(4) ? (int32_t)random_bits() : 0;
  for (int at = 0; at < GENES; at += 8) {
    uint64_t bits = random_bits();
    memcpy(habits->genes + at, &bits, 8);
  }
}

static void inherit_habits(const Habits *from) {
  tape.habits = *from;
  if (one_in(4) || !(from->habitual | from->loaded | from->skilled)) {
    if (one_in(4)) fair_habits();
    else new_habits();
    return;
  }
  for (int changes = 4 << random_below(4); changes--;)
    tape.habits.genes[random_below(GENES)] = (uint8_t)random_bits();
  if (one_in(3)) tape.habits.lapses = 25 * random_below(3);
  if (one_in(6)) tape.habits.habitual = 256;
  if (one_in(4)) tape.habits.loaded = 128 * random_below(3);
}

/* Whether a habit, which this `share` of subjects have, is at work just now. */
static inline int has_habit(uint32_t subject, int32_t share) {
  return share && tape.pick_count < search->biased_answers && gene(subject, 0) < share &&
         random_below(256) >= tape.habits.lapses;
}

/* The same in every question and every deck, so that a liked card is drawn, bought and played. */
static inline int32_t liking_for_piece(int32_t piece) {
  return gene(combine(FOR_VALUE, PIECE_KIND[piece]), FACES[piece]);
}

static const int32_t *values_of(const Offer *offer, int32_t index, int32_t *branch) {
  const List *list = offer->offers;
  for (; index >= list->count; list++) index -= list->count;
  *branch = offer->first_branch + (int32_t)(list - offer->offers);
  int32_t fields = FIRST_FIELD[*branch + 1] - FIRST_FIELD[*branch];
  return fields ? list->start + index * fields : 0;
}

static inline int is_piece(int32_t field, int32_t value) {
  return FIELD_TYPE[field] == PIECE_FIELD && (uint32_t)value < PIECES;
}

static uint32_t key_of(const Offer *offer, int32_t index) {
  int32_t branch;
  const int32_t *value = values_of(offer, index, &branch);
  uint32_t key = combine(0, branch);
  for (int32_t field = FIRST_FIELD[branch]; field < FIRST_FIELD[branch + 1]; field++, value++)
    key = combine(key, is_piece(field, *value) ? FACES[*value] : *value);
  return key;
}

/* How often that answer was given by a winner, out of 1,024. An untried one looks good. */
static int32_t merit_of(uint32_t key) {
  const Merit *merit = search->merits + key % MERITS;
  return (merit->total + 1024) / (merit->count + 1);
}

static int32_t liking_for(const Offer *offer, int32_t index, int32_t habit, uint32_t subject) {
  int32_t branch, liking = 0;
  const int32_t *value = values_of(offer, index, &branch);
  int32_t first = FIRST_FIELD[branch], fields = FIRST_FIELD[branch + 1] - first;
  int32_t for_branch = gene(combine(subject, FOR_BRANCH), branch);
  if (habit == LIKED_BRANCHES || !fields) return habit == LIKED_BOTH ? 5 * for_branch : for_branch;
  for (int32_t field = first; field < first + fields; field++, value++)
    liking += is_piece(field, *value) ? liking_for_piece(*value)
                                      : gene(combine(~FOR_VALUE, FIELD_TYPE[field]), *value);
  return liking / fields + (habit == LIKED_BOTH ? 4 * for_branch : 0);
}

/* The best of a few answers, by a habit or, for -1, by merit. */
static int32_t best_of(const Offer *offer, int32_t entrants, int32_t habit, uint32_t subject) {
  int32_t best = 0, most = -1, start = random_below(offer->count);
  for (int32_t n = 0; n < smaller(entrants, offer->count); n++) {
    int32_t index = entrants < offer->count ? random_below(offer->count) : (start + n) % offer->count;
    int32_t liking = habit < 0 ? merit_of(key_of(offer, index)) : liking_for(offer, index, habit, subject);
    if (liking > most) most = liking, best = index;
  }
  return best;
}

static int32_t in_branch(const Offer *offer, int32_t branch) {
  int32_t start = 0, count = offer->offers[branch].count;
  for (int32_t n = 0; n < branch; n++) start += offer->offers[n].count;
  return count ? start + random_below(count) : random_below(offer->count);
}

static int32_t habitual_pick(const Offer *offer) {
  const Habits *habits = &tape.habits;
  int32_t count = offer->count;
  if (habits->skilled >> offer->seat % 32 & 1 && tape.pick_count < search->biased_answers)
    return one_in(10) ? random_below(count) : best_of(offer, 8, -1, 0);
  uint32_t subject = combine(combine(FOR_QUESTION, offer->id), habits->is_alike ? -1 : offer->seat);
  if (!has_habit(subject, habits->habitual)) return random_below(count);
  int32_t habit = gene(subject, 1) % ANSWER_HABITS, fraction = gene(subject, 2);
  int32_t branch = fraction * offer->branches >> 8;
  if (offer->branches == 1 && habit >= ONE_BRANCH) habit = LIKED_VALUES;
  switch (habit) {
    case FIRST_ANSWER: return 0;
    case LAST_ANSWER: return count - 1;
    case SAME_PLACE: return fraction * count >> 8;
    case ONE_BRANCH: return in_branch(offer, branch);
    case ANY_BRANCH: return in_branch(offer, random_below(offer->branches));
    case SHUN_BRANCH: {
      int32_t start = 0, shunned = offer->offers[branch].count;
      if (shunned == count) return random_below(count);
      for (int32_t n = 0; n < branch; n++) start += offer->offers[n].count;
      int32_t index = random_below(count - shunned);
      return index < start ? index : index + shunned;
    }
    default: return best_of(offer, fraction & 1 ? 16 : 4, habit, subject);
  }
}

/* Chance turns fair after so many draws with no answer, or "roll until they differ" would hang. */
static inline int has_drawn_long(int are_pieces) {
  enum { LOADED_ROLLS = 40, STACKED_PIECES = 250 };
  int32_t earlier = tape.draw_count - (are_pieces ? STACKED_PIECES : LOADED_ROLLS);
  return earlier >= 0 && tape.draws[earlier].answers == tape.pick_count;
}

/* Chooses among a die's sides, or among the pieces that a shuffle has left. A trait is what a
   piece has in one column, such as its suit. */
static int32_t habitual_draw(int32_t stream, const int32_t *items, int32_t count, int are_pieces) {
  uint32_t subject = combine(FOR_STREAM, stream);
  if (!has_habit(subject, tape.habits.loaded) || has_drawn_long(are_pieces)) return random_below(count);
  int32_t habit = gene(subject, 1) % CHANCE_HABITS, strength = gene(subject, 2);
  int32_t best = 0, most = INT32_MIN, entrants = strength & 1 ? 24 : 2 + strength % 6;
  int32_t start = random_below(count), column = 0;
  if (are_pieces) {
    int32_t kind = PIECE_KIND[*items];
    column = FIRST_TRAIT[kind] + gene(subject, 3) % (FIRST_TRAIT[kind + 1] - FIRST_TRAIT[kind]);
  }
  for (int32_t n = 0; n < smaller(entrants, count); n++) {
    int32_t index = entrants < count ? random_below(count) : (start + n) % count;
    int32_t item = items[index], liking;
    int32_t trait = are_pieces ? TRAITS[TRAIT_START[column] + item] : item;
    switch (habit) {
      case LOWEST: liking = are_pieces ? -FACES[item] : -index; break;
      case HIGHEST: liking = are_pieces ? FACES[item] : index; break;
      case LIKED_FACES: liking = are_pieces ? liking_for_piece(item) : gene(subject, ~item); break;
      case BY_TRAIT: liking = strength & 2 ? trait : ~trait; break;
      case SHUNNED_TRAIT: liking = gene(combine(subject, column), trait) > 80; break;
      default: liking = gene(combine(subject, column), trait);
    }
    if (liking > most || !n) most = liking, best = index;
  }
  return best;
}

/* Credits each answer of a finished game with how its seat came out (move-average sampling). */
static void learn_merits(void) {
  enum { MEMORY = 512 };
  int32_t rewards[PLAYERS] = {0};
  const Outcome *outcome = &game.outcome;
  for (int32_t i = 1; i <= outcome->winners[0]; i++)
    rewards[outcome->winners[i]] = 1024 / outcome->winners[0];
  for (const Pick *pick = tape.picks; pick < tape.picks + tape.pick_count; pick++) {
    Merit *merit = search->merits + pick->key % MERITS;
    merit->total += rewards[pick->seat];
    if (++merit->count == MEMORY) merit->total /= 2, merit->count /= 2;
  }
}
