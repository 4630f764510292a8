// Python's expressions, without comprehensions and lambdas. No JavaScript is ever evaluated.
import { LIMITS } from '../../../limits.js';
import { builtIn, contains, formatted, itemOf, memberOf } from './library.js';
import { areEqual, bounded, fail, isTrue, itemsOf, toNumber, type Namespace, type Value } from './values.js';

/** Parsing comes before evaluation, because `and`, `or` and `if` leave a part unevaluated. */
type Term = () => Value;
type Operators = ReadonlyMap<string, (a: Value, b: Value) => Value>;

const TOKEN = /(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|not\s+in\b|is\s+not\b|\w+|'[^']*'|"[^"]*"|\*\*|\/\/|[=!<>]=|\S/gi;

const order = (a: Value, b: Value): number =>
  typeof a === 'string' && typeof b === 'string' ? Number(a > b) - Number(a < b) : toNumber(a) - toNumber(b);
const divisor = (value: Value): number => toNumber(value) || fail('it divides by zero');
const operators = (table: Record<string, (a: Value, b: Value) => Value>): Operators => new Map(Object.entries(table));

const COMPARISONS = operators({
  '==': areEqual,
  '!=': (a, b) => !areEqual(a, b),
  '<': (a, b) => order(a, b) < 0,
  '<=': (a, b) => order(a, b) <= 0,
  '>': (a, b) => order(a, b) > 0,
  '>=': (a, b) => order(a, b) >= 0,
  in: (a, b) => contains(b, a),
  'not in': (a, b) => !contains(b, a),
  is: (a, b) => a === b,
  'is not': (a, b) => a !== b,
});
const SUMS = operators({
  '+'(a, b) {
    if (typeof a === 'string' && typeof b === 'string') return a + b;
    return Array.isArray(a) && Array.isArray(b) ? [...a, ...b] : toNumber(a) + toNumber(b);
  },
  '-': (a, b) => toNumber(a) - toNumber(b),
});
const PRODUCTS = operators({
  '*': (a, b) => toNumber(a) * toNumber(b),
  '/': (a, b) => toNumber(a) / divisor(b),
  '//': (a, b) => Math.floor(toNumber(a) / divisor(b)),
  '%': (a, b) =>
    typeof a === 'string' ? formatted(a, b) : toNumber(a) - toNumber(b) * Math.floor(toNumber(a) / divisor(b)),
});

/** Each method reads one level of precedence, from the loosest to the tightest. */
class Parser {
  private readonly tokens: string[];
  private at = 0;
  private depth = 0;

  constructor(
    source: string,
    private readonly names: Namespace,
    private readonly spend: (value: Value) => void,
  ) {
    this.tokens = (source.match(TOKEN) ?? []).map((token) => token.replace(/^(not|is)\s+/, '$1 '));
  }

  whole(): Term {
    const term = this.conditional();
    return this.at < this.tokens.length ? this.unexpected() : term;
  }

  private counted(value: Value): Value {
    this.spend(value);
    return value;
  }

  private unexpected(): never {
    return fail(this.at < this.tokens.length ? `"${this.tokens[this.at]}" is not expected` : 'it ends too early');
  }

  private take(token: string): boolean {
    if (this.tokens[this.at] !== token) return false;
    this.at++;
    return true;
  }

  private expect(token: string): void {
    if (!this.take(token)) this.unexpected();
  }

  private conditional(): Term {
    if (++this.depth > LIMITS.nestingDepth) fail(`it is nested deeper than the limit of ${LIMITS.nestingDepth}`);
    let term = this.logic('or');
    if (this.take('if')) {
      const [yes, condition] = [term, this.logic('or')];
      this.expect('else');
      const no = this.conditional();
      term = () => (isTrue(condition()) ? yes() : no());
    }
    this.depth--;
    return term;
  }

  private logic(word: 'or' | 'and'): Term {
    const left = word === 'or' ? this.logic('and') : this.comparison();
    if (!this.take(word)) return left;
    const right = this.logic(word);
    return () => {
      const value = left();
      return isTrue(value) === (word === 'or') ? value : right();
    };
  }

  /** `a < b < c` is `a < b and b < c`. */
  private comparison(): Term {
    if (this.take('not')) {
      const operand = this.comparison();
      return () => !isTrue(operand());
    }
    const first = this.arithmetic(SUMS);
    const rest = this.chain(COMPARISONS, () => this.arithmetic(SUMS));
    if (rest.length === 0) return first;
    return () => {
      let left = first();
      return rest.every(([compare, right]) => compare(left, (left = right())));
    };
  }

  private arithmetic(table: Operators): Term {
    const operand = (): Term => (table === SUMS ? this.arithmetic(PRODUCTS) : this.power());
    const first = operand();
    const rest = this.chain(table, operand);
    return () => rest.reduce((left, [apply, right]) => this.counted(bounded(apply(left, right()))), first());
  }

  private chain(table: Operators, operand: () => Term): [(a: Value, b: Value) => Value, Term][] {
    const links: ReturnType<Parser['chain']> = [];
    for (let apply = table.get(this.tokens[this.at]); apply; apply = table.get(this.tokens[this.at])) {
      this.at++;
      links.push([apply, operand()]);
    }
    return links;
  }

  private power(): Term {
    const sign = this.take('-') ? -1 : Number(this.take('+'));
    if (sign !== 0) {
      const operand = this.power();
      return () => sign * toNumber(operand());
    }
    const base = this.suffixes(this.atom());
    if (!this.take('**')) return base;
    const exponent = this.power();
    return () => toNumber(base()) ** toNumber(exponent());
  }

  private suffixes(owner: Term): Term {
    if (this.take('.')) {
      const name = this.tokens[this.at++];
      return this.suffixes(() => this.counted(memberOf(owner(), name)));
    }
    if (this.take('[')) return this.suffixes(this.subscript(owner));
    if (!this.take('(')) return owner;
    const given = this.tokens[this.at + 1] === '=' ? [this.keywords()] : this.list(')', () => this.conditional());
    return this.suffixes(() => {
      const work = owner();
      return typeof work === 'function'
        ? this.counted(work(...given.map((term) => term())))
        : fail('it calls what is no function');
    });
  }

  /** Keyword arguments, which only `dict` takes, arrive as one dictionary. */
  private keywords(): Term {
    const pairs = this.list(')', () => {
      const key = this.tokens[this.at++];
      this.expect('=');
      return [key, this.conditional()] as const;
    });
    return () => new Map<Value, Value>(pairs.map(([key, term]) => [key, term()]));
  }

  private subscript(owner: Term): Term {
    const from = this.tokens[this.at] === ':' ? () => 0 : this.conditional();
    if (this.take(']')) return () => this.counted(itemOf(owner(), from()));
    this.expect(':');
    const to = this.tokens[this.at] === ']' ? () => Infinity : this.conditional();
    this.expect(']');
    return () => {
      const value = owner();
      return this.counted((typeof value === 'string' ? value : itemsOf(value)).slice(toNumber(from()), toNumber(to())));
    };
  }

  private list<Item>(end: string, item: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.take(end)) {
      items.push(item());
      if (this.tokens[this.at] !== end) this.expect(',');
    }
    return items;
  }

  private atom(): Term {
    const token = this.tokens.at(this.at) ?? '';
    if (!/^([\w([]|['".].)/s.test(token)) this.unexpected();
    this.at++;
    if (/^[\d.]/.test(token)) return () => Number(token);
    if (/^['"]/.test(token)) return () => token.slice(1, -1);
    if (token === '(' || token === '[') {
      const items = this.list(token === '(' ? ')' : ']', () => this.conditional());
      const isGroup = token === '(' && items.length === 1 && this.tokens[this.at - 2] !== ',';
      return isGroup ? items[0] : () => items.map((item) => item());
    }
    return () => {
      const own = this.names.get(token);
      const value = own === undefined ? builtIn(token) : own;
      return value === undefined ? fail(`"${token}" is not defined`) : this.counted(value);
    };
  }
}

/**
 * `spend` is told of each value on the way, and may end the work by throwing.
 *
 * @example
 * evaluate("pi / 2 if side == 'left' else 0", new Map([['side', 'left']]));
 */
export function evaluate(source: string, names: Namespace, spend: (value: Value) => void = () => {}): Value {
  return new Parser(bounded(source), names, spend).whole()();
}
