/* The two ways to a state in which knowledge is tracked: a new game, or the interpreter's position.
   To stop tracking, clear `s->is_tracked`. It cannot be started again in that game. */

/* As `set_up` for a game that plays on. Everyone knows where the pieces start. */
static void set_up_tracked(State *s, const int32_t *options, uint64_t seed) {
  set_up(s, options, seed, 1);
  s->is_tracked = 1;
  memset(&s->knowledge, 0, sizeof s->knowledge);
}

/* `FACES` is shared by all states. Whoever changes it calls this before returning to Python. */
static inline void restore_faces(void) { memcpy(FACES, PRINTED_FACES, PIECES * sizeof *FACES); }

static const int32_t *read_knowledge(Knowledge *known, const int32_t *words) {
  memset(known, 0, sizeof *known);
  for (int32_t seat = 0; HIDES_PIECES && seat < PLAYERS; seat++) {
    known->last_pool[seat] = *words++;
    words = read_words(known->pools[seat], PIECES, words);
  }
  for (int32_t left = *words++; left--; words += 2)
    known->on_show[words[0]] = words[1], known->is_showing = 1;
  for (int32_t left = *words++; left--;) known->is_handpicked[*words++] = 1;
  for (int32_t left = *words++; left--; words += 2) known->unaware[words[0]] = words[1];
  if (!FACT_WORDS || !(known->has_facts = *words++)) return words;
  for (int32_t seat = 0; seat < PLAYERS; seat++) words = read_face_sets(known->ruled_out[seat], words);
  for (int32_t left = *words++; left--; words += 2)
    known->pointed[words[0]] = words[1], known->is_showing = 1;
  return words;
}

/* Reads what `Importer.waiting` wrote. `run` then comes to that seat's question, and waits unless
   `on_question` answers. It sets `FACES`, since a sample has its own: call `restore_faces` after,
   also after a fault. Inside `together`, the other seats have yet to start. */
static void import_waiting(State *s, const int32_t *options, const int32_t *words) {
  words = import_root(s, options, words);
  memcpy(FACES, root_faces, PIECES * sizeof *FACES);
  s->plays_on = 0;
  s->is_tracked = 1;
  s->entry_work = s->work;
  s->asked = *words++, s->answers = *words++, s->outcome.answered = *words++;
  memcpy(&s->seed, words, sizeof s->seed);
  words = read_words((int32_t *)s->turns, STREAMS, words + 2);
  words = read_knowledge(&s->knowledge, words);
  if ((s->seat = *words++) < 0) return;
  s->fork.frame = *words++, s->fork.resume = *words++, s->fork.join = *words++;
  words = read_knowledge(&s->entry_knowledge, words);
  for (int32_t left = *words++; left--;) s->is_hidden_at_join[*words++] = 1;
}
