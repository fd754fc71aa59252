/* Arithmetic on rows of `WIDTH` floats. It gives the same bits on every machine: the width of the
   processor's vectors changes no order of operations, and nothing here calls the maths library. */
#if defined(__AVX512F__)
#define LANES 16
#elif defined(__AVX2__)
#define LANES 8
#else
#define LANES 4
#endif
#define WIDTH 64
#define PARTS (WIDTH / LANES)
#define EACH_PART _Pragma("GCC unroll 32") for (int p = 0; p < PARTS; p++)
#define INLINE __attribute__((always_inline)) static inline

typedef float Lanes __attribute__((vector_size(4 * LANES), may_alias));
typedef int32_t Mask __attribute__((vector_size(4 * LANES), may_alias));
typedef float Four __attribute__((vector_size(16), may_alias));
typedef struct { Lanes part[PARTS]; } __attribute__((aligned(64))) Row;

INLINE float *floats(const Row *row) { return (float *)row; }

INLINE void add_scaled(Row *sum, const Row *row, float factor) {
  EACH_PART sum->part[p] += row->part[p] * factor;
}

/* Zeroes each item of `row` whose item in `gate` is not above 0. With itself, that is a ReLU. */
INLINE void keep_where_positive(Row *row, const Row *gate) {
  EACH_PART row->part[p] = (Lanes)((Mask)row->part[p] & (gate->part[p] > 0));
}

/* Adds the upper half to the lower half, again and again. */
INLINE float total(Row products) {
  _Pragma("GCC unroll 8") for (int half = PARTS / 2; half; half /= 2)
    _Pragma("GCC unroll 16") for (int p = 0; p < half; p++)
      products.part[p] += products.part[p + half];
  Four *fours = (Four *)&products;
  _Pragma("GCC unroll 8") for (int half = LANES / 8; half; half /= 2)
    _Pragma("GCC unroll 8") for (int p = 0; p < half; p++) fours[p] += fours[p + half];
  return (fours[0][0] + fours[0][2]) + (fours[0][1] + fours[0][3]);
}

INLINE float dot(const Row *a, const Row *b) {
  Row products;
  EACH_PART products.part[p] = a->part[p] * b->part[p];
  return total(products);
}

INLINE float clamped(float value, float bound) {
  return value > bound ? bound : value < -bound ? -bound : value;
}

/* For `x` up to 0, to about four digits. */
INLINE float exponential(float x) {
  float power = (x < -40 ? -40 : x) * 1.442695f;
  int32_t whole = (int32_t)power;
  float rest = power - (float)whole;
  union { int32_t bits; float value; } scale = {(whole + 127) << 23};
  return scale.value * (1 + rest * (0.692593f + rest * (0.235712f + rest * 0.043119f)));
}
