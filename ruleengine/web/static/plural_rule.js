// A catalogue's `Plural-Forms` rule is a C expression in `n`, such as `n == 1 ? 0 : 1`.
// It is parsed by recursive descent, and never run as code.

// From the loosest to the tightest. All of them group from the left.
const OPERATORS = [
  { "||": (a, b) => Boolean(a || b) },
  { "&&": (a, b) => Boolean(a && b) },
  { "==": (a, b) => a === b, "!=": (a, b) => a !== b },
  { "<": (a, b) => a < b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, ">=": (a, b) => a >= b },
  { "+": (a, b) => a + b, "-": (a, b) => a - b },
  { "*": (a, b) => a * b, "/": (a, b) => Math.trunc(a / b), "%": (a, b) => a % b },
];

/** Gives a function from a count to the number of its form. Throws if the rule is malformed. */
export function pluralRule(source) {
  const tokens = source.match(/\d+|[=!<>]=|&&|\|\||\S/g) ?? [];
  const accept = (token) => tokens[0] === token && tokens.shift();
  const expect = (holds) => {
    if (!holds) throw new SyntaxError(`not a plural rule: ${source}`);
  };

  function conditional() {
    const test = binary(0);
    if (!accept("?")) return test;
    const yes = conditional();
    expect(accept(":"));
    const no = conditional();
    return (n) => (test(n) ? yes(n) : no(n));
  }

  function binary(level) {
    if (level === OPERATORS.length) return operand();
    let whole = binary(level + 1);
    while (Object.hasOwn(OPERATORS[level], tokens[0])) {
      const [left, apply, right] = [whole, OPERATORS[level][tokens.shift()], binary(level + 1)];
      whole = (n) => Number(apply(left(n), right(n)));
    }
    return whole;
  }

  function operand() {
    if (accept("n")) return (n) => n;
    if (accept("!")) {
      const inner = operand();
      return (n) => Number(!inner(n));
    }
    if (accept("(")) {
      const inner = conditional();
      expect(accept(")"));
      return inner;
    }
    const number = Number(tokens.shift());
    expect(Number.isInteger(number));
    return () => number;
  }

  const rule = conditional();
  expect(!tokens.length);
  return rule;
}
