/* Numbers, lists and random bits. Nothing here knows about the state. */
#include <setjmp.h>
#include <stddef.h>
#include <string.h>

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define REQUIRE(condition) do { if (UNLIKELY(!(condition))) fault(); } while (0)
#define REQUIRE_ROOM(condition) do { if (UNLIKELY(!(condition))) stop(OUT_OF_ROOM); } while (0)
#define APART __attribute__((noinline)) static /* Inlining it would only slow the compiler. */
#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT
#endif
#define GAMMA 0x9E3779B97F4A7C15u

typedef struct { const int32_t *start; int32_t count; } List;

enum { WAITING, OVER, FAULTED, OUT_OF_ROOM, INTERRUPTED };

static jmp_buf on_fault;
static int stopped_by;

__attribute__((cold, noinline)) static _Noreturn void stop(int reason) {
  stopped_by = reason;
  longjmp(on_fault, 1);
}

/* A rule failed, or may have. The interpreter plays that seed, and says where. */
__attribute__((cold, noinline)) static _Noreturn void fault(void) { stop(FAULTED); }

/* Python's stack on Windows is 2 MB, a quarter of Linux's. A function that recurses or has long
   lists leaves room for the largest function that it may call, or else hands the game back. */
#ifdef _WIN32
__declspec(dllimport) void __stdcall GetCurrentThreadStackLimits(size_t *low, size_t *high);
APART void require_stack(void) {
  size_t low, high;
  GetCurrentThreadStackLimits(&low, &high);
  REQUIRE((size_t)&low - low > 768 * 1024);
}
#define OWN_FRAME __attribute__((noinline))
#else
#define require_stack()
#define OWN_FRAME
#endif

/* Python's own test for Ctrl-C. Once it gives true, the C must return to Python. */
static int (*is_interrupted)(void);
static int patience = 1;

__attribute__((cold, noinline)) static void look_for_signals(void) {
  patience = 256;
  if (is_interrupted && is_interrupted()) stop(INTERRUPTED);
}

/* Comes with each game and each answer, between which the work is bounded. */
static inline void heed_signals(void) {
  if (UNLIKELY(!--patience)) look_for_signals();
}

/* The program promises this. Only the playout build, which is handed no position, relies on it. */
#if CHECKS_INDEXES
static inline int32_t within(int64_t index, int32_t count) {
  REQUIRE((uint64_t)index < (uint64_t)count);
  return (int32_t)index;
}
#else
#define within(index, count) (index)
#endif

static inline int32_t in_range(int64_t value) {
  REQUIRE(value >= -INT32_MAX && value <= INT32_MAX);
  return (int32_t)value;
}

static inline int32_t quotient(int32_t a, int32_t b) {
  REQUIRE(b != 0 && a != NONE);
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static inline int32_t modulo(int32_t a, int32_t b) {
  REQUIRE(b != 0 && a != NONE);
  int32_t rest = a % b;
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static inline int32_t smaller(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t larger(int32_t a, int32_t b) { return a > b ? a : b; }

/* `to` is `from`, or does not overlap it. */
static inline void copy(int32_t *to, int32_t capacity, const int32_t *from, int32_t count) {
  REQUIRE_ROOM(count <= capacity);
  if (to == from || count <= 0) return;
  if (count > 4) {
    memcpy(to, from, (size_t)count * sizeof *to);
    return;
  }
  /* Most lists are short, and the end of a loop over one would be mispredicted. */
  to[0] = from[0], to[count - 1] = from[count - 1];
  to[count >> 1] = from[count >> 1], to[(count - 1) >> 1] = from[(count - 1) >> 1];
}

/* As `copy`, where `SLACK` words past the end may be read at `from` and spoilt at `to`. */
static inline void copy_loosely(int32_t *to, int32_t capacity, const int32_t *from, int32_t count) {
  REQUIRE_ROOM(count <= capacity);
  if (UNLIKELY(count > SLACK)) memmove(to, from, (size_t)count * sizeof *to);
  else memmove(to, from, SLACK * sizeof *to);
}

static inline int32_t item_at(const int32_t *items, int32_t count, int32_t position) {
  return (uint32_t)position - 1 < (uint32_t)count ? items[position - 1] : NONE;
}

static inline int32_t position_of(int32_t item, const int32_t *items, int32_t count) {
  for (int32_t i = 0; i < count; i++)
    if (items[i] == item) return i + 1;
  return 0;
}

/* For a short list, where stopping early would be mispredicted. */
static inline int32_t position_in_short(int32_t item, const int32_t *items, int32_t count) {
  int32_t found = 0;
  for (; count > 0; count--) found = items[count - 1] == item ? count : found;
  return found;
}

static inline int same_items(const int32_t *a, int32_t count, const int32_t *b, int32_t other) {
  return count == other && !memcmp(a, b, (size_t)count * sizeof *a);
}

/* Below 0 if `a` comes first, as in a dictionary. */
static inline int compare_items(const int32_t *a, int32_t count, const int32_t *b, int32_t other) {
  for (int32_t i = 0; i < count && i < other; i++)
    if (a[i] != b[i]) return a[i] < b[i] ? -1 : 1;
  return count - other;
}

/* One step of a stable insertion sort. */
static inline void insert(int32_t *items, int32_t *keys, int32_t count, int32_t item, int32_t key) {
  for (; count > 0 && keys[count - 1] > key; count--) {
    items[count] = items[count - 1];
    keys[count] = keys[count - 1];
  }
  items[count] = item;
  keys[count] = key;
}

static inline void require_between(const int32_t *items, int32_t count, int32_t low, int32_t high) {
  for (int32_t i = 0; i < count; i++) REQUIRE(items[i] >= low && items[i] <= high);
}

/* Keeps the first of equal values. The mask spares most of them the search. */
static inline int32_t distinct(int32_t *to, const int32_t *from, int32_t count) {
  uint64_t seen = 0;
  int32_t kept = 0;
  for (int32_t i = 0; i < count; i++) {
    uint64_t bit = (uint64_t)1 << (from[i] & 63);
    if (!(seen & bit) || !position_of(from[i], to, kept)) to[kept++] = from[i];
    seen |= bit;
  }
  return kept;
}

static inline uint64_t mix(uint64_t value) {
  value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9u;
  value = (value ^ value >> 27) * 0x94D049BB133111EBu;
  return value ^ value >> 31;
}

static inline int32_t below(uint64_t bits, int32_t count) {
  return (int32_t)((bits >> 32) * (uint32_t)count >> 32);
}
