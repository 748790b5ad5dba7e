import type { MetricSeries } from '@inquest/analysis';
import type { Subject, Unit } from '@inquest/contracts';
import type { ToolContext } from '../../tool/connector';
import { PrometheusApi, type Range, type RawSeries } from './api';
import { type Grid, gridOf, measureSampling, type Period, type Stretch } from './grid';
import { Conventions } from '@inquest/catalogue';
import { narrowTo } from './promql/narrow';
import { equalsOrLacks } from './promql/selector';
import { Expression } from './promql/syntax';
import { readPieces } from './ranges';
import type { Settings } from './settings';

/** How many metrics are tried for their sampling when there is no `up`, as with pushed metrics. */
const SAMPLING_ATTEMPTS = 4;

export function periodOf({ from, noticedAt, to, backtest }: Subject): Period {
  const seconds = (time: string): number => Math.ceil(Date.parse(time) / 1000);
  const until = backtest ? Math.floor(Date.parse(to) / 1000) : undefined;
  const end = until ?? seconds(to);
  return { from: Math.min(seconds(from), end - 1), noticedAt: seconds(noticedAt), to: end, until };
}

/** One server as one diagnosis sees it: its labels' meanings, and the alert's cluster and time. */
export class Source {
  private constructor(
    readonly api: PrometheusApi,
    readonly conventions: Conventions,
    readonly period: Period,
    /** Matchers that every query carries. */
    readonly scope: string[],
  ) {}

  static async open(
    { http, uiUrl, reads, settings, subject }: ToolContext<Settings>,
    api = new PrometheusApi(http, uiUrl, reads),
  ): Promise<Source> {
    const period = periodOf(subject);
    const overrides = {
      cluster: settings.clusterLabel,
      namespace: settings.namespaceLabel,
      service: settings.serviceLabel,
      pod: settings.podLabel,
      node: settings.nodeLabel,
      client: settings.clientLabel,
      server: settings.serverLabel,
    };
    const conventions = new Conventions(overrides, new Set(await api.labelNames(period.from, period.to)));
    const cluster = conventions.valueOf('cluster', subject.alert?.labels ?? {});
    const scope = cluster ? conventions.namesOf('cluster').map((label) => equalsOrLacks(label, cluster)) : [];
    return new Source(api, conventions, period, scope);
  }

  /** The same server, with requests and gaps that are counted apart. */
  through(api: PrometheusApi): Source {
    return new Source(api, this.conventions, this.period, this.scope);
  }

  /** `metrics` are asked for only when `up` does not show how the data is sampled. */
  async grid(metrics: () => Promise<string[]> | string[]): Promise<Grid> {
    let sampling = await measureSampling(this.api, this.period, ['up'], this.scope);
    const others = sampling ? [] : [...new Set(await metrics())].slice(0, SAMPLING_ATTEMPTS);
    for (; others.length && !sampling; others.shift()) {
      sampling = await measureSampling(this.api, this.period, others, this.scope);
    }
    return gridOf(this.period, sampling);
  }

  /** Evaluates a query over the history and the last minutes. */
  async range(query: string | ((stretch: Stretch) => string), grid: Grid): Promise<RawSeries[]> {
    const write = typeof query === 'string' ? () => query : query;
    const [outcome = []] = await readPieces(this.api, [{ keyOf: write }], grid, (_missing, stretch) => [
      this.api.evaluate(write(stretch), stretch),
    ]);
    if (outcome instanceof Error) throw outcome;
    return outcome;
  }

  /** A series for the engine. `query` gives this series alone. */
  seriesOf(raw: RawSeries, name: string, query: string, range: Range, unit?: Unit): MetricSeries {
    const { times, values } = raw;
    const labels = this.conventions.translate(raw.labels, name);
    return { name, labels, type: 'gauge', unit, times, values, query, link: this.api.seriesLink(query, range) };
  }

  /** Gives each series of a query's result the query that finds it alone. */
  async describe(query: string, result: RawSeries[], range: Range, name?: string): Promise<MetricSeries[]> {
    const expression = await Expression.parse(query);
    const metric = expression?.selectors()[0]?.metric ?? '';
    return result.map((raw) => {
      const own = expression ? narrowTo(expression, raw.labels) : query;
      return this.seriesOf(raw, name ?? raw.labels.__name__ ?? metric, own, range);
    });
  }
}
