/* A question that offers too many numbers to list. It is the twin of `engine/state/shortlists.py`
   and `engine/runtime/wide_offers.py`. Only a game that may ask one has this file. */
enum { FEW_NUMBERS = 20, RUNS_WITH_ENDS = 4, MOST_STARTS = 1024, MOST_RUNGS = 64 };

/* Legal answers that follow one another. With no `number`, they are all listed, from `index` on.
   Otherwise they differ only in the value at `number`, which is in the listed answer `index`, the
   first of `rungs` that are `width` words apart. */
typedef struct { int64_t first, step, count; int32_t index, rungs, width, *number; } Run;

/* The offer that was made last. */
static struct {
  int32_t listed, words, run_count, group, start_count;
  int64_t total, longest, starts[MOST_STARTS];
  int32_t answers[ANSWERS_PER_QUESTION * WIDE_FIELDS];
  Run runs[ANSWERS_PER_QUESTION];
} wide;

static inline int64_t last_of(const Run *run) { return run->first + (run->count - 1) * run->step; }

static inline void begin_offer(void) {
  wide.listed = wide.words = wide.run_count = 0;
  wide.total = wide.longest = 0;
}

APART void add_ordinary(int32_t count) {
  REQUIRE(wide.run_count < ANSWERS_PER_QUESTION);
  wide.runs[wide.run_count++] = (Run){0, 1, count, wide.listed};
  wide.listed += count, wide.total += count;
}

/* The test may change its mind at `number`. The starts are kept in order. */
APART void add_start(int64_t number) {
  int32_t at = 0;
  while (at < wide.start_count && wide.starts[at] < number) at++;
  if (at < wide.start_count && wide.starts[at] == number) return;
  REQUIRE(wide.start_count < MOST_STARTS);
  memmove(wide.starts + at + 1, wide.starts + at, (size_t)(wide.start_count++ - at) * sizeof number);
  wide.starts[at] = number;
}

APART void begin_numbers(int64_t low, int64_t high) {
  if (high - low >= wide.longest) wide.longest = high - low + 1;
  wide.group = wide.run_count, wide.start_count = 2;
  wide.starts[0] = low, wide.starts[1] = high + 1;
}

APART void add_points(const int32_t *points, int32_t count) {
  for (int32_t i = 0; i < count; i++)
    if (points[i] >= wide.starts[0] && points[i] < wide.starts[wide.start_count - 1])
      add_start(points[i]), add_start((int64_t)points[i] + 1);
}

/* A search for where a test turns. After each `next_guess`, the caller sets `holds` for `guess`. */
typedef struct { int64_t low, high; int32_t guess, holds, first, turns; } Bisection;

APART int next_guess(Bisection *search) {
  if (search->turns++ == 0) return search->guess = (int32_t)search->low, 1;
  if (search->turns == 2) search->first = search->holds;
  else if (search->holds == search->first) search->low = search->guess;
  else search->high = search->guess;
  if (search->high - search->low <= 1) return add_start(search->high), 0;
  search->guess = (int32_t)(search->low + (search->high - search->low) / 2);
  return 1;
}

/* Adds higher numbers. They join the last run if they carry it on. */
APART void add_run(int64_t first, int64_t end, int64_t step) {
  int64_t count = (end - first + step - 1) / step;
  if (wide.run_count > wide.group) {
    Run *last = wide.runs + wide.run_count - 1;
    int64_t gap = first - last_of(last);
    if ((last->count == 1 || last->step == gap) && (count == 1 || step == gap) &&
        (gap == 1 || last->count + count > 2)) {
      last->step = gap, last->count += count;
      return;
    }
  }
  REQUIRE(wide.run_count < ANSWERS_PER_QUESTION);
  wide.runs[wide.run_count++] = (Run){first, step, count};
}

/* A walk over the stretches between the starts, used as a `Bisection` is. In each stretch, all
   numbers on the step fare alike, and so do all the others. */
typedef struct { int64_t step, offset; int32_t guess, holds, stretch, stage; } Sieve;
enum { UNTRIED, TRIED_OFF_STEP, TRIED_ON_STEP };

APART int next_trial(Sieve *sieve) {
  int64_t step = sieve->step < 0 ? -sieve->step : sieve->step ? sieve->step : 1;
  for (; sieve->stretch + 1 < wide.start_count; sieve->stretch++, sieve->stage = UNTRIED) {
    int64_t start = wide.starts[sieve->stretch], end = wide.starts[sieve->stretch + 1];
    int64_t on_step = start + ((sieve->offset - start) % step + step) % step;
    int64_t off_step = start + (on_step == start);
    if (sieve->stage == UNTRIED && step > 1 && off_step < end)
      return sieve->guess = (int32_t)off_step, sieve->stage = TRIED_OFF_STEP;
    if (sieve->stage == TRIED_OFF_STEP && sieve->holds) add_run(start, end, 1);
    else if (sieve->stage != TRIED_ON_STEP && on_step < end)
      return sieve->guess = (int32_t)on_step, sieve->stage = TRIED_ON_STEP;
    else if (sieve->stage == TRIED_ON_STEP && sieve->holds) add_run(on_step, end, step);
  }
  return 0;
}

/* Puts the lowest legal number from `wanted` up in its place among the rungs. Gives their count. */
APART int32_t add_rung(int32_t *rungs, int32_t count, int64_t wanted) {
  const Run *run = wide.runs + wide.group;
  if (wanted < run->first || wanted > last_of(wide.runs + wide.run_count - 1)) return count;
  while (last_of(run) < wanted) run++;
  int64_t steps = wanted <= run->first ? 0 : (wanted - run->first + run->step - 1) / run->step;
  int32_t rung = (int32_t)(run->first + steps * run->step), at = count;
  if (position_of(rung, rungs, count)) return count;
  REQUIRE(count < MOST_RUNGS);
  for (; at > 0 && rungs[at - 1] > rung; at--) rungs[at] = rungs[at - 1];
  rungs[at] = rung;
  return count + 1;
}

static int32_t ladder(int32_t *rungs, int64_t total, List landmarks) {
  static const int EIGHTHS[] = {1, 2, 3, 4, 6};
  const Run *runs = wide.runs + wide.group, *end = wide.runs + wide.run_count;
  int64_t least = runs->first, most = last_of(end - 1);
  int64_t base = least >= 0 && least <= most / 8 ? 0 : least;
  int32_t count = 0;
  for (const Run *run = runs; total <= FEW_NUMBERS && run < end; run++)
    for (int64_t i = 0; i < run->count; i++) rungs[count++] = (int32_t)(run->first + i * run->step);
  if (count) return count;
  int64_t wanted[] = {least + 1, 2 * least, most, 0};
  for (int i = 0; i < 4; i++) count = add_rung(rungs, count, wanted[i]);
  for (int64_t round = 1; round <= most; round *= 10) count = add_rung(rungs, count, round);
  for (int32_t i = 0; i < landmarks.count; i++) count = add_rung(rungs, count, landmarks.start[i]);
  for (int i = 0; i < 5; i++) count = add_rung(rungs, count, base + (most - base) * EIGHTHS[i] / 8);
  for (const Run *run = runs; run < end && run < runs + RUNS_WITH_ENDS; run++)
    count = add_rung(rungs, add_rung(rungs, count, run->first), last_of(run));
  return count;
}

/* Lists the ladder of the runs since `begin_numbers`, of which there must be one. `answer` has
   `width` values, and the number goes in at `at`. It must be from `low` to `high`. */
APART void list_numbers(
    const int32_t *answer, int32_t width, int32_t at, List landmarks, int32_t low, int32_t high) {
  Run *runs = wide.runs + wide.group, *end = wide.runs + wide.run_count;
  int32_t rungs[MOST_RUNGS], *to = wide.answers + wide.words;
  int64_t total = 0;
  REQUIRE(runs->first >= low && last_of(end - 1) <= high);
  for (const Run *run = runs; run < end; run++) total += run->count;
  int32_t count = ladder(rungs, total, landmarks);
  REQUIRE(wide.listed + count <= ANSWERS_PER_QUESTION);
  for (Run *run = runs; run < end; run++)
    run->index = wide.listed, run->rungs = count, run->width = width, run->number = to + at;
  for (int32_t i = 0; i < count; i++, to += width) {
    memcpy(to, answer, (size_t)width * sizeof *to);
    to[at] = rungs[i];
  }
  wide.listed += count, wide.words += count * width, wide.total += total;
}

/* How many legal answers there are, or 0 if the shortlist has them all. */
static inline int32_t unlisted_total(void) {
  REQUIRE(wide.total <= WIDE_ANSWERS);
  return wide.total > wide.listed ? (int32_t)wide.total : 0;
}

/* For the answer of that rank among all: the listed one that it is, or that has the next lower
   number. With `is_taken`, that listed answer is changed into it. */
APART int32_t nearest_listed(int64_t rank, int is_taken) {
  const Run *run = wide.runs;
  REQUIRE(rank < wide.total);
  for (; rank >= run->count; run++) rank -= run->count;
  if (!run->number) return run->index + (int32_t)rank;
  int32_t number = (int32_t)(run->first + rank * run->step), rung = run->rungs - 1;
  while (run->number[rung * run->width] > number) rung--;
  if (is_taken) run->number[rung * run->width] = number;
  return run->index + rung;
}

/* Comes before `choose`. A random player picks among all the numbers, but not inside a search. */
APART void take_any_number(State *s, int32_t seat, int32_t listed, int32_t total) {
  if (s->given < 0 && s->plays_on && !s->is_guess)
    s->given = listed + below(mix(s->bots[within(seat, PLAYERS)] += GAMMA), total);
  if (s->given >= listed) s->given = nearest_listed(s->given - listed, 1);
}
