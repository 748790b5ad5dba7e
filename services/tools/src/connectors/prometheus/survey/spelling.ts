import { classicName, type Conventions, metricsIn } from '@inquest/catalogue';
import { labelName, selector } from '../promql/selector';

/** One way in which a server keeps what the catalogue knows by its classic name. */
interface Form {
  dotted: boolean;
  native: boolean;
}

const FORMS: Form[] = [false, true].flatMap((dotted) => [false, true].map((native) => ({ dotted, native })));
const HISTOGRAM_PART = /_(count|sum|bucket)$/;
/** Prometheus makes this one itself, so its name has no dots even where its labels do. */
const RESOURCE_METRIC = 'target_info';

const STRING = '"(?:[^"\\\\]|\\\\.)*"';
const MATCHERS = `((?:${STRING}|[^}"])*)`;
const SELECTOR = `([a-zA-Z_:][\\w:]*)\\{${MATCHERS}\\}`;
const RATE_OR_SELECTOR = new RegExp(`\\b(i?rate|increase)\\(${SELECTOR}(\\[[^\\]]*\\])\\)|${SELECTOR}`, 'g');
const MATCHED_LABEL = new RegExp(`(\\w+)((?:=~?|![=~])${STRING})`, 'g');
const NAME_PATTERN = new RegExp(`\\{__name__=~(${STRING}),${MATCHERS}\\}`, 'g');

const keyOf = (metric: string, { dotted, native }: Form): string => `${metric} ${dotted} ${native}`;

/**
 * The catalogue writes its queries for underscores and classic histograms. A server may keep OpenTelemetry's dots, or a
 * histogram as one native series, and may do each for only some of its services.
 */
export class Spelling {
  /** The server's metrics under their classic names. */
  readonly metrics = new Set<string>();
  private readonly stored = new Map<string, string>();

  /** A `strict` server selects a metric only by its exact name. */
  constructor(
    private readonly names: string[],
    private readonly natives: ReadonlySet<string>,
    private readonly conventions: Conventions,
    private readonly strict: boolean,
  ) {
    for (const name of names) {
      const form = { dotted: name !== classicName(name), native: natives.has(name) };
      for (const metric of this.classicNamesOf(name)) {
        this.metrics.add(metric);
        this.stored.set(keyOf(metric, form), name);
      }
      if (name === RESOURCE_METRIC) this.stored.set(keyOf(name, { ...form, dotted: true }), name);
    }
  }

  classicNamesOf(name: string): string[] {
    const endings = this.natives.has(name) ? ['_count', '_sum', '_bucket'] : [''];
    return endings.map((ending) => classicName(name) + ending);
  }

  /** The names under which the server keeps a classic metric. */
  storedNamesOf(metric: string): string[] {
    return [...new Set(FORMS.flatMap((form) => this.stored.get(keyOf(metric, form)) ?? []))];
  }

  /** A query of the catalogue, for every form in which the server has its metrics. Undefined if it has none of them. */
  rewrite(query: string): string | undefined {
    const named = metricsIn(query);
    if (!named.length) return this.strict ? this.withExactNames(query) : query;
    const forms = FORMS.filter((form) => named.some((metric) => this.stored.has(keyOf(metric, form))));
    const queries = [...new Set(forms.map((form) => this.inForm(query, form)))];
    // A histogram that is kept both ways gives the same labels twice, and `or` keeps the first.
    return queries.length > 1 ? `(${queries.join(' or ')})` : queries[0];
  }

  private withExactNames(query: string): string | undefined {
    let isEmpty = false;
    const exact = query.replace(NAME_PATTERN, (_whole, pattern: string, matchers: string) => {
      const wanted = new RegExp(`^(?:${JSON.parse(pattern) as string})$`);
      const found = this.names.filter((name) => wanted.test(name));
      isEmpty ||= !found.length;
      return `(${found.map((name) => selector(name, [matchers])).join(' or ')})`;
    });
    return isEmpty ? undefined : exact;
  }

  private inForm(query: string, form: Form): string {
    const write = (metric: string, matchers: string, around: (series: string) => string): string => {
      const name = this.stored.get(keyOf(metric, form));
      if (!name) return around(selector(this.storedFloatOf(metric), [matchers]));
      const series = around(selector(name, [form.dotted ? this.withDots(matchers) : matchers]));
      const part = form.native && HISTOGRAM_PART.exec(metric)?.[1];
      return part && part !== 'bucket' ? `histogram_${part}(${series})` : series;
    };
    return query.replace(RATE_OR_SELECTOR, (_whole, ...groups: (string | undefined)[]) => {
      const [operation, rated = '', ratedMatchers = '', range, metric = '', matchers = ''] = groups;
      if (!operation) return write(metric, matchers, (series) => series);
      return write(rated, ratedMatchers, (series) => `${operation}(${series}${range})`);
    });
  }

  /** For a metric that a query needs beside one in another form, such as a gauge beside a native histogram. */
  private storedFloatOf(metric: string): string {
    return this.storedNamesOf(metric).find((name) => !this.natives.has(name)) ?? metric;
  }

  private withDots(matchers: string): string {
    return matchers.replace(MATCHED_LABEL, (_whole, label: string, condition: string) => {
      const dotted = this.conventions.spellingsOf([label]).find((name) => name !== label);
      return labelName(dotted ?? label) + condition;
    });
  }
}
