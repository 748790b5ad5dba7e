import { likeLiteral, type Sql } from '@inquest/db';
import { parseMatchers, refuseWrongMatchers, valueTest, type Matcher } from '@inquest/matchers';
import { toStorable } from '@inquest/redaction';

/** Refuses a filter that could never match what was meant. */
export function readFilters(texts: string[] = []): Matcher[] {
  refuseWrongMatchers(texts);
  return texts.map(toStorable).flatMap(parseMatchers);
}

export interface SqlFilter extends Matcher {
  /** For a regular expression, the stored values that it lets through. */
  among?: string[];
}

/**
 * Postgres's regular expressions are not Alertmanager's, so each is tried here, on the values that its label has.
 * `valuesOf` is the query for those. Its `$1` is the label, and `parameters` follow.
 */
export function forSql(sql: Sql, filters: Matcher[], valuesOf: string, parameters: unknown[]): Promise<SqlFilter[]> {
  return Promise.all(
    filters.map(async (filter) => {
      if (!filter.regex) return filter;
      // Unchecked SQL: the caller gives the query.
      const rows = await sql.query<{ value: string | null }>(valuesOf, [filter.name, ...parameters]);
      return { ...filter, among: ['', ...rows.map(({ value }) => value ?? '')].filter(valueTest(filter)) };
    }),
  );
}

/** Whether it asks for one whole value, which the index of labels can find. */
export const isExact = ({ value, negated, regex }: Matcher): boolean =>
  !negated && !regex && !!value && !value.includes('*');

/** Returns the SQL that follows a label's value to test it, and the parameter for the `?` in that SQL. */
export function testOf({ value, negated, among }: SqlFilter): [test: string, parameter: unknown] {
  if (among) return ['= ANY (?::text[])', among];
  return [negated ? 'NOT LIKE ?' : 'LIKE ?', likeLiteral(value).replaceAll('*', '%')];
}

/** Collects the conditions of a list's query, with their parameters. */
export class Conditions {
  private readonly conditions: string[] = [];

  /** Two clauses of one statement share their values. */
  constructor(readonly values: unknown[] = []) {}

  /** Each `?` takes the next value. Nothing is added when a value is undefined. */
  add(condition: string, ...values: unknown[]): this {
    if (values.includes(undefined)) return this;
    const storable = values.map((value) => (typeof value === 'string' ? toStorable(value) : value));
    this.conditions.push(condition.replace(/\?/g, () => `$${this.values.push(storable.shift())}`));
    return this;
  }

  /** Adds these filters as conditions on the column `labels`. */
  labels(filters: SqlFilter[]): this {
    for (const filter of filters) {
      const [test, parameter] = testOf(filter);
      if (isExact(filter)) this.add('labels @> ?::jsonb', JSON.stringify({ [filter.name]: filter.value }));
      else this.add(`coalesce(labels ->> ?::text, '') ${test}`, filter.name, parameter);
    }
    return this;
  }

  /** Every word must be somewhere in the text that this expression gives. */
  search(expression: string, search = ''): this {
    for (const word of wordsOf(search)) this.add(`lower(${expression}) LIKE ?`, `%${likeLiteral(word)}%`);
    return this;
  }

  toString(): string {
    return this.conditions.join(' AND ') || 'true';
  }
}

export const wordsOf = (search: string): string[] => search.toLowerCase().split(/\s+/).filter(Boolean);
