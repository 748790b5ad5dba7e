// Rows are sent to Postgres one column at a time. Sending a JSON object for each row would make an insert 50% slower.

type Value = string | number | boolean | null;

/** This character is safe as a separator: JSON escapes it, and no value that Inquest generates contains it. */
const SEPARATOR = '\x1f';

export interface Column<Row> {
  name: string;
  pick(row: Row): Value;
  /** Returns the SQL that converts the text to the column's type. */
  cast(text: string): string;
  /** Whether a value may be empty, or hold any character. */
  free?: boolean;
}

/** A column of JSON, or of values that Inquest generates. */
export function plain<Row>(name: string, type: string, pick: (row: Row) => Value): Column<Row> {
  return { name, pick, cast: (text) => `${text}::${type}` };
}

/** A timestamp column, whose values are given in milliseconds. */
export function time<Row>(name: string, pick: (row: Row) => number | null): Column<Row> {
  return { name, pick, cast: (text) => `to_timestamp(${text}::float8 / 1000)` };
}

export function text<Row>(name: string, pick: (row: Row) => string | null): Column<Row> {
  return { ...plain(name, 'text', pick), free: true };
}

/** The parts of a statement that reads rows as `given`. Its parameters start at `$2`. */
export class Rows {
  readonly parameters: Value[] = [];
  readonly names = ['id'];
  readonly values = ['given.id'];
  private readonly sets: string[] = [];

  constructor(ids: string[]) {
    this.sets.push(`string_to_table(${this.bind(ids.join(','))}, ',') AS id`);
  }

  /** `rows` are in the order of the ids. */
  with<Row>(columns: Column<Row>[], rows: Row[]): this {
    for (const { name, pick, cast, free } of columns) {
      const values = rows.map(pick);
      this.names.push(name);
      // In an alert storm most columns have the same value in every row, so that value is sent only once.
      const [first = null] = values;
      if (values.every((value) => value === first)) {
        this.values.push(cast(this.bind(first)));
        continue;
      }
      const set = free
        ? `json_array_elements_text(${this.bind(JSON.stringify(values))}::json)`
        : `string_to_table(${this.bind(values.join(SEPARATOR))}, '${SEPARATOR}', '')`;
      this.sets.push(`${set} AS ${name}`);
      this.values.push(cast(`given.${name}`));
    }
    return this;
  }

  get from(): string {
    return `(SELECT ${this.sets.join(', ')}) AS given`;
  }

  private bind(value: Value): string {
    return `$${this.parameters.push(value) + 1}`;
  }
}
