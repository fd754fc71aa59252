/* Writes how each seat stands by the game's `lead`, where the highest is ahead. Gives false if the
   game has none, or if working it out fails. Either way, the game goes on as if nobody had asked. */
static int read_standings(State *s, int32_t *standings) {
#ifdef LEAD
  static int32_t room[LEAD_WORDS];
  jmp_buf outer;
  volatile int is_known = 0;
  int64_t work = s->work;
  memcpy(outer, on_fault, sizeof outer);
  s->work = WORK_BETWEEN_ANSWERS;
  if (!setjmp(on_fault)) {
    memcpy(standings, LEAD(s, 0, room).start, PLAYERS * sizeof *standings);
    is_known = 1;
  }
  memcpy(on_fault, outer, sizeof outer);
  s->work = work;
  return is_known;
#else
  return 0;
#endif
}
