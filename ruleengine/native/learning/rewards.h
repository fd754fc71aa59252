/* What a game's end is worth to each seat while it learns.

   A win alone says little, so the reward also holds the payoff that the final standings predict, by
   a linear regression on the games so far. That finds by itself whether a score should be high or
   low, and whose scores help. Where payoffs hardly vary, as when random play never wins, a seat's
   own standing counts instead. Standings are counted from the seat that is rewarded. */
enum { GAMES_REMEMBERED = 2000 };

/* Moving averages over the seats of recent games. Standings are taken from their mean. */
typedef struct {
  int32_t games;
  float payoff, payoff_variance, lowest, highest, standing;
  float covariance[MOST_SEATS]; /* Of two standings that are so many seats apart. */
  float with_payoff[MOST_SEATS], slopes[MOST_SEATS];
} Moments;

static void reward(const Network *network, const Result *result, float *rewards) {
  const Rewards *by = &network->rewards;
  for (int32_t seat = 0; seat < result->players; seat++) {
    float sum = (result->payoffs[seat] - by->mean_payoff) * by->payoff_weight;
    for (int32_t k = 0; k < result->players; k++)
      sum += (result->standings[(seat + k) % result->players] - by->mean_standing) * by->weights[k];
    rewards[seat] = clamped(sum, 8);
  }
}

static void observe_result(Moments *m, const Result *result) {
  int32_t players = result->players;
  if (!m->games) m->lowest = m->highest = result->payoffs[0];
  m->games += m->games < GAMES_REMEMBERED;
  float rate = 1 / (float)(m->games * players);
  for (int32_t seat = 0; seat < players; seat++) {
    float payoff = result->payoffs[seat];
    if (payoff < m->lowest) m->lowest = payoff;
    if (payoff > m->highest) m->highest = payoff;
    float step = m->games == 1 ? 1 / (float)(seat + 1) : rate;
    m->payoff += (payoff - m->payoff) * step;
    m->standing += (result->standings[seat] - m->standing) * step;
  }
  for (int32_t seat = 0; seat < players; seat++) {
    float payoff = result->payoffs[seat] - m->payoff, own = result->standings[seat] - m->standing;
    m->payoff_variance += (payoff * payoff - m->payoff_variance) * rate;
    for (int32_t k = 0; k < players; k++) {
      float other = result->standings[(seat + k) % players] - m->standing;
      m->covariance[k] += (own * other - m->covariance[k]) * rate;
      m->with_payoff[k] += (payoff * other - m->with_payoff[k]) * rate;
    }
  }
}

/* One Gauss-Seidel sweep of ridge regression, and the rewards that follow. `shaping` is the
   predicted payoff's share of the reward. */
static void fit_rewards(Moments *m, int32_t players, float shaping, Rewards *rewards) {
  const float tiny = 1e-6f;
  for (int32_t k = 0; k < players; k++) {
    float rest = m->with_payoff[k];
    for (int32_t j = 0; j < players; j++)
      if (j != k) rest -= m->covariance[(j - k + players) % players] * m->slopes[j];
    m->slopes[k] = rest / (m->covariance[0] * 1.05f + tiny);
  }
  float spread = __builtin_sqrtf(m->payoff_variance), usual = (m->highest - m->lowest) * 0.2f;
  float unit = 1 / ((spread > usual ? spread : usual) + tiny);
  rewards->mean_payoff = m->payoff, rewards->mean_standing = m->standing;
  rewards->payoff_weight = usual > 0 ? (1 - shaping) * unit : 0;
  for (int32_t k = 0; k < players; k++)
    rewards->weights[k] = usual > 0 ? shaping * unit * m->slopes[k] : 0;
  if (m->covariance[0] > tiny)
    rewards->weights[0] += (1 - spread * unit) / __builtin_sqrtf(m->covariance[0]);
}
