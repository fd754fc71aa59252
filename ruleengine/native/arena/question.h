/* The question that the rules have come to, as the arena's bots are shown it. */
typedef struct {
  int32_t number;        /* Its index in `TranslationUnit.questions`. */
  int32_t seat, count;   /* Who is asked, and how many answers they have. */
  int32_t is_asked;      /* False if its one answer is taken without asking. */
  const List *offers;    /* For each branch, its answers. Each has one value for each field. */
  const int32_t *topics; /* The values of `prompts.topics`. */
  const int32_t *subjects; /* Those of `prompts.subjects_of`. */
  int32_t unlisted;        /* If those are a shortlist, how many answers are legal in all. */
} Question;

/* Called at each question, before `choose`. It answers by setting `s->given`. If it does not, the
   game waits or plays on at random, as `s->plays_on` says. A game that is resumed comes to the same
   question again, with `s->given` already set. */
static void (*on_question)(State *s, const Question *question);
