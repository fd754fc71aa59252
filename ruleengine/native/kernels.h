/* What each `Kernel` does: the twin of engine/operations/kernels.py, which explains them.
   Each writes its list to `to`, charges its work, and gives the length. None calls a rule, so all
   can share their scratch memory. */
#define STEPS_PER_STATE 8
#define STEPS_PER_WORK 4
#define KERNEL_TABLE_BITS 17 /* Twice as many entries as a search can have states. */

typedef struct { int32_t *start, count, capacity; } KernelOutput;
typedef struct { uint64_t items; int64_t cost; int32_t meld; uint32_t search; } KernelEntry;

static List kernel_keys[KERNEL_LIST];
static int32_t kernel_order[KERNEL_LIST], kernel_steps, kernel_bits;
static KernelEntry kernel_table[1 << KERNEL_TABLE_BITS];
static uint32_t kernel_search;

static inline void kernel_put(KernelOutput *out, int32_t value) {
  REQUIRE(out->count < KERNEL_LIST);
  REQUIRE_ROOM(out->count < out->capacity);
  out->start[out->count++] = value;
}

static inline void kernel_step(int32_t steps) {
  REQUIRE((kernel_steps += steps) <= MELD_SEARCH_STEPS);
}

/* Empties the table. A search among few items uses only its start, which stays in the cache. */
static inline void kernel_begin(int32_t items) {
  kernel_steps = 0, kernel_bits = smaller(KERNEL_TABLE_BITS, items + 1);
  if (UNLIKELY(!++kernel_search)) memset(kernel_table, 0, sizeof kernel_table), kernel_search = 1;
}

/* The entry for these items, or the free one where it would go. */
static inline KernelEntry *kernel_entry(uint64_t items) {
  uint32_t at = (uint32_t)(items * GAMMA >> (64 - kernel_bits));
  while (kernel_table[at].search == kernel_search && kernel_table[at].items != items)
    at = (at + 1) & ((1u << kernel_bits) - 1);
  return kernel_table + at;
}

static inline int kernel_compare(int32_t a, int32_t b) {
  List first = kernel_keys[a], second = kernel_keys[b];
  return compare_items(first.start, first.count, second.start, second.count);
}

/* Puts the indexes of `kernel_keys` in order, the earliest of equals first. A Shell sort. */
static void kernel_sort(int32_t count) {
  int32_t *order = kernel_order, gap = 1;
  for (int32_t i = 0; i < count; i++) order[i] = i;
  while (gap < count / 9) gap = 3 * gap + 1;
  for (; gap; gap /= 3)
    for (int32_t i = gap; i < count; i++) {
      int32_t moved = order[i], at = i;
      for (; at >= gap; at -= gap) {
        int sign = kernel_compare(order[at - gap], moved);
        if (sign < 0 || (sign == 0 && order[at - gap] < moved)) break;
        order[at] = order[at - gap];
      }
      order[at] = moved;
    }
}

/* Puts the inner lists in `kernel_keys`, and gives their number. */
static int32_t kernel_inner_lists(List lists) {
  int32_t count = 0;
  for (int32_t at = 0, start = 0; at < lists.count; at++)
    if (lists.start[at] == NONE)
      kernel_keys[count++] = (List){lists.start + start, at - start}, start = at + 1;
  return count;
}

APART int32_t kernel_ranks(State *s, int32_t *to, int32_t capacity, List lists) {
  int32_t count = kernel_inner_lists(lists), rank = 0;
  REQUIRE_ROOM(count <= capacity);
  kernel_sort(count);
  for (int32_t i = 0; i < count; i++)
    to[kernel_order[i]] = rank += !i || kernel_compare(kernel_order[i - 1], kernel_order[i]);
  spend(s, lists.count);
  return count;
}

static void kernel_sort_numbers(List keys) {
  REQUIRE(keys.count <= KERNEL_LIST);
  for (int32_t i = 0; i < keys.count; i++) kernel_keys[i] = (List){keys.start + i, 1};
  kernel_sort(keys.count);
}

/* Where the group ends that starts at `start` in `kernel_order`. */
static inline int32_t kernel_group_end(List keys, int32_t start) {
  int32_t end = start + 1, key = keys.start[kernel_order[start]];
  while (end < keys.count && keys.start[kernel_order[end]] == key) end++;
  return end;
}

APART int32_t kernel_groups(State *s, int32_t *to, int32_t capacity, List keys) {
  KernelOutput out = {to, 0, capacity};
  kernel_sort_numbers(keys);
  for (int32_t at = 0; at < keys.count; kernel_put(&out, 0))
    for (int32_t end = kernel_group_end(keys, at); at < end; at++)
      kernel_put(&out, kernel_order[at] + 1);
  spend(s, keys.count);
  return out.count;
}

/* Moves on to the next choice of `size` among `count`, in dictionary order, if there is one. */
static inline int kernel_next_choice(int32_t *chosen, int32_t size, int32_t count) {
  int32_t at = size - 1;
  while (at >= 0 && chosen[at] == count - size + at) at--;
  if (at < 0) return 0;
  for (chosen[at++]++; at < size; at++) chosen[at] = chosen[at - 1] + 1;
  return 1;
}

APART int32_t kernel_sets(State *s, int32_t *to, int32_t capacity, List keys, List sizes) {
  static int32_t chosen[KERNEL_LIST];
  KernelOutput out = {to, 0, capacity};
  int32_t least = larger(sizes.start[0], 1), most = sizes.start[1], wilds = sizes.start[2];
  REQUIRE(keys.count + wilds <= KERNEL_LIST);
  kernel_sort_numbers(keys);
  for (int32_t start = 0, end; start < keys.count; start = end) {
    int32_t own = (end = kernel_group_end(keys, start)) - start;
    for (int32_t size = least; size <= smaller(most, own + wilds); size++) {
      for (int32_t i = 0; i < size; i++) chosen[i] = i;
      do {
        for (int32_t i = 0; i < size; i++) {
          int32_t at = chosen[i];
          kernel_put(&out, 1 + (at < own ? kernel_order[start + at] : keys.count + at - own));
        }
        kernel_put(&out, 0);
      } while (kernel_next_choice(chosen, size, own + wilds) && chosen[0] < own);
    }
  }
  spend(s, keys.count + out.count);
  return out.count;
}

typedef struct {
  KernelOutput out;
  int32_t least, most, wilds, items, stops, has_choices, run[ITEMS_TO_MELD];
} KernelRuns;

static int32_t kernel_stops[KERNEL_LIST][3]; /* A group, a place, and the item that can be there. */

static void kernel_keep_run(KernelRuns *r, int32_t length, int32_t gaps, uint64_t members) {
  int32_t chosen[ITEMS_TO_MELD];
  for (int32_t i = 0; i < gaps; i++) chosen[i] = i;
  do {
    kernel_step(1);
    if (r->has_choices) {
      uint64_t all = members;
      for (int32_t i = 0; i < gaps; i++) all |= (uint64_t)1 << (r->items + chosen[i]);
      KernelEntry *seen = kernel_entry(all);
      if (seen->search == kernel_search) continue;
      seen->items = all, seen->search = kernel_search;
    }
    for (int32_t i = 0, used = 0; i < length; i++)
      kernel_put(&r->out, r->run[i] ? r->run[i] : r->items + 1 + chosen[used++]);
    kernel_put(&r->out, 0);
  } while (kernel_next_choice(chosen, gaps, r->wilds));
}

static void kernel_extend(KernelRuns *r, int32_t last, int32_t length, int32_t spare, uint64_t members) {
  const int32_t *stop = kernel_stops[kernel_order[last]];
  r->run[length - 1] = stop[2], members |= (uint64_t)1 << (stop[2] - 1);
  for (int32_t extra = 0; extra <= spare && length + extra <= r->most; extra++) {
    if (extra) r->run[length + extra - 1] = 0;
    if (length + extra >= r->least)
      kernel_keep_run(r, length + extra, r->wilds - spare + extra, members);
  }
  for (int32_t index = last + 1; index < r->stops; index++) {
    const int32_t *next = kernel_stops[kernel_order[index]];
    int64_t gap = (int64_t)next[1] - stop[1] - 1;
    if (next[0] != stop[0] || gap > spare || length + gap >= r->most) break;
    kernel_step(1);
    if (gap < 0 || members >> (next[2] - 1) & 1) continue;
    for (int32_t i = 0; i < gap; i++) r->run[length + i] = 0;
    kernel_extend(r, index, length + (int32_t)gap + 1, spare - (int32_t)gap, members);
  }
}

APART int32_t kernel_runs(State *s, int32_t *to, int32_t capacity, List groups, List places, List sizes) {
  const int32_t *size = sizes.start;
  KernelRuns r = {{to, 0, capacity}, size[0], size[1], size[2], groups.count};
  REQUIRE(r.items + r.wilds <= ITEMS_TO_MELD);
  r.has_choices = places.count != groups.count;
  for (int32_t at = 0, item = 0; at < places.count; at++) {
    if (places.start[at] != NONE) {
      int32_t *stop = kernel_stops[r.stops];
      stop[0] = groups.start[item], stop[1] = places.start[at], stop[2] = item + 1;
      kernel_keys[r.stops++] = (List){stop, 2};
    }
    item += !r.has_choices || places.start[at] == NONE;
  }
  kernel_sort(r.stops);
  kernel_begin(r.items + r.wilds);
  for (int32_t index = 0; index < r.stops; index++) kernel_extend(&r, index, 1, r.wilds, 0);
  spend(s, places.count + kernel_steps / STEPS_PER_WORK + r.out.count);
  return r.out.count;
}

typedef struct {
  List items;
  const int32_t *costs;
  int has_copies, can_stop_at_0;
  uint64_t copies[ITEMS_TO_MELD], turns[ITEMS_TO_MELD];
  int32_t turn_count, first_meld[ITEMS_TO_MELD + 1]; /* A turn's melds, in `kernel_order`. */
} KernelSplit;

static uint64_t kernel_melds[KERNEL_LIST]; /* The items of each meld, if it is made first. */

static inline uint64_t kernel_copies(const KernelSplit *p, int32_t item) {
  int32_t position = position_of(item, p->items.start, p->items.count);
  return position ? p->copies[position - 1] : 0;
}

/* For the meld that has these items if it is made first: the earliest that are left, or 0. */
static inline uint64_t kernel_taken(const KernelSplit *p, uint64_t meld, uint64_t left) {
  if (!p->has_copies) return (meld & left) == meld ? meld : 0;
  uint64_t mask = 0;
  for (; meld; meld &= meld - 1) {
    uint64_t free = p->copies[__builtin_ctzll(meld)] & left & ~mask;
    if (!free) return 0;
    mask |= free & -free;
  }
  return mask;
}

static uint64_t kernel_plan(KernelSplit *p, int32_t melds) {
  uint64_t near[ITEMS_TO_MELD], waiting = 0, reached = 0, done = 0;
  memset(near, 0, (size_t)p->items.count * sizeof *near);
  for (int32_t m = 0; m < melds; m++) {
    uint64_t mask = 0, members = 0;
    for (int32_t i = 0; i < kernel_keys[m].count; i++) {
      uint64_t copies = kernel_copies(p, kernel_keys[m].start[i]), free = copies & ~mask;
      if (!free) { mask = 0; break; }
      mask |= free & -free, members |= copies;
    }
    for (kernel_melds[m] = mask; mask; mask &= mask - 1) {
      int first = __builtin_ctzll(p->copies[__builtin_ctzll(mask)]);
      near[first] |= members, waiting |= (uint64_t)1 << first;
    }
  }
  int32_t listed = p->turn_count = 0;
  while (waiting) {
    int own = 0, least = INT32_MAX;
    for (uint64_t rest = waiting; rest; rest &= rest - 1) {
      int item = __builtin_ctzll(rest);
      int growth = 128 * !(p->copies[item] & reached) + __builtin_popcountll(near[item] & ~reached);
      if (growth < least) least = growth, own = item;
    }
    p->first_meld[p->turn_count] = listed, p->turns[p->turn_count++] = p->copies[own];
    for (int32_t m = 0; m < melds; m++)
      if (kernel_melds[m] & p->copies[own] && !(kernel_melds[m] & done)) kernel_order[listed++] = m;
    waiting ^= (uint64_t)1 << own, reached |= near[own], done |= p->copies[own];
  }
  p->first_meld[p->turn_count] = listed;
  return done;
}

static int64_t kernel_solve(const KernelSplit *p, uint64_t left, int32_t turn) {
  if (!left) return 0;
  KernelEntry *known = kernel_entry(left);
  if (known->search == kernel_search) return known->cost;
  while (!(left & p->turns[turn])) turn++;
  kernel_step(STEPS_PER_STATE + p->first_meld[turn + 1] - p->first_meld[turn]);
  *known = (KernelEntry){left, INT64_MAX, -1, kernel_search};
  for (int32_t at = p->first_meld[turn]; at < p->first_meld[turn + 1]; at++) {
    uint64_t mask = kernel_taken(p, kernel_melds[kernel_order[at]], left);
    if (!mask) continue;
    int64_t cost = kernel_solve(p, left ^ mask, turn);
    if (cost < known->cost) known->cost = cost, known->meld = kernel_order[at];
    if (cost == 0 && p->can_stop_at_0) break;
  }
  int item = __builtin_ctzll(left & p->turns[turn]);
  int64_t cost = p->costs[item];
  if (cost < known->cost || !p->can_stop_at_0) {
    cost += kernel_solve(p, left ^ (uint64_t)1 << item, turn);
    if (cost < known->cost) known->cost = cost, known->meld = -1;
  }
  return known->cost;
}

/* Gives the items in the melds of the best split, and lists those melds if there is an `out`. */
static uint64_t kernel_best(State *s, KernelOutput *out, List items, List costs, List melds) {
  KernelSplit p;
  REQUIRE(items.count <= ITEMS_TO_MELD);
  p.items = items, p.costs = costs.start, p.has_copies = 0, p.can_stop_at_0 = 1;
  for (int32_t i = 0; i < items.count; i++) {
    uint64_t copies = 0;
    for (int32_t j = 0; j < items.count; j++)
      copies |= (uint64_t)(items.start[j] == items.start[i]) << j;
    p.copies[i] = copies, p.has_copies |= (copies & (copies - 1)) != 0;
    p.can_stop_at_0 &= costs.start[i] >= 0;
  }
  uint64_t left = kernel_plan(&p, kernel_inner_lists(melds)), used = 0;
  kernel_begin(__builtin_popcountll(left));
  kernel_solve(&p, left, 0);
  for (int32_t turn = 0; turn < p.turn_count; turn++)
    for (uint64_t own; (own = left & p.turns[turn]);) {
      int32_t meld = kernel_entry(left)->meld;
      if (meld < 0) { left ^= own & -own; continue; }
      for (int32_t i = 0; i < kernel_keys[meld].count; i++) {
        int item = __builtin_ctzll(left & kernel_copies(&p, kernel_keys[meld].start[i]));
        left ^= (uint64_t)1 << item, used |= (uint64_t)1 << item;
        if (out) kernel_put(out, item + 1);
      }
      if (out) kernel_put(out, 0);
    }
  spend(s, items.count + melds.count + kernel_steps / STEPS_PER_WORK);
  return used;
}

APART int32_t kernel_split(State *s, int32_t *to, int32_t capacity, List items, List costs, List melds) {
  KernelOutput out = {to, 0, capacity};
  kernel_best(s, &out, items, costs, melds);
  return out.count;
}

APART int32_t kernel_rest(State *s, int32_t *to, int32_t capacity, List items, List costs, List melds) {
  KernelOutput out = {to, 0, capacity};
  uint64_t used = kernel_best(s, NULL, items, costs, melds);
  for (int32_t i = 0; i < items.count; i++)
    if (!(used >> i & 1)) kernel_put(&out, i + 1);
  return out.count;
}

static inline int32_t kernel_fingerprint(
    State *s, int32_t *to, int32_t capacity, List earlier, List items) {
  static const uint64_t keys[] = {FINGERPRINT_KEYS};
  enum { BLOCK = sizeof keys / sizeof *keys };
  REQUIRE_ROOM(capacity >= 2);
  uint64_t found = ((uint64_t)earlier.start[0] << 32) + (uint64_t)earlier.start[1];
  found = mix(found + (uint64_t)items.count * GAMMA);
  for (int32_t start = 0; start < items.count; start += BLOCK) {
    for (int32_t i = 0, count = smaller(BLOCK, items.count - start); i < count; i++) {
      uint32_t item = (uint32_t)items.start[start + i];
      found += (item << 1 | item >> 31) * keys[i]; /* Turned, or `NONE` would leave few bits. */
    }
    found = mix(found);
  }
  to[0] = (int32_t)(found >> 33), to[1] = (int32_t)(found & 0x1FFFFFF);
  return 2;
}
