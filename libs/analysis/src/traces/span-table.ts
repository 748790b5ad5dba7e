import { entryOf } from '../collections';
import type { Span } from '../events/records';
import type { Origin } from '../events/records';

/** Where a span comes from and what operation it is. Many spans share one site, so it is stored once. */
export type Site = Origin & Pick<Span, 'name' | 'kind' | 'peer'> & { id: number };

/** Stands in for a row number where there is no span. */
export const NONE = -1;

const newSites = (): Map<string, Site> => new Map();

/** Spans in columns, which is how the engine reads them. They take far less memory than a list of objects. */
export class SpanTable {
  readonly site: Site[] = [];
  readonly traceId: string[] = [];
  readonly spanId: string[] = [];
  readonly parentId: (string | undefined)[] = [];
  readonly start: number[] = [];
  readonly duration: number[] = [];
  readonly failed: boolean[] = [];
  private readonly sitesByOrigin = new Map<string, Map<string, Site>>();
  private origin?: Origin;
  private sites = new Map<string, Site>();
  private siteCount = 0;

  static of(spans: Span[] | SpanTable): SpanTable {
    if (spans instanceof SpanTable) return spans;
    const table = new SpanTable();
    spans.forEach((span) => table.push(span));
    return table;
  }

  get length(): number {
    return this.site.length;
  }

  push(span: Span): void {
    this.site.push(this.siteOf(span));
    this.traceId.push(span.traceId);
    this.spanId.push(span.spanId);
    this.parentId.push(span.parentSpanId);
    this.start.push(span.start);
    this.duration.push(span.duration);
    this.failed.push(span.error ?? false);
  }

  /** The result is read-only: do not push spans to it. */
  slice(from: number, to: number): SpanTable {
    const columns = ['site', 'traceId', 'spanId', 'parentId', 'start', 'duration', 'failed'] as const;
    return Object.assign(
      new SpanTable(),
      Object.fromEntries(columns.map((name) => [name, this[name].slice(from, to)])),
    );
  }

  private siteOf(span: Span): Site {
    const { service, pod, cluster, namespace, name, kind, peer } = span;
    const last = this.origin;
    if (service !== last?.service || pod !== last.pod || cluster !== last.cluster || namespace !== last.namespace) {
      this.origin = { service, pod, cluster, namespace };
      this.sites = entryOf(this.sitesByOrigin, `${service}\0${pod}\0${cluster}\0${namespace}`, newSites);
    }
    // A name nearly always goes with one kind and one peer, so the longer key is seldom made.
    const namesake = this.sites.get(name);
    if (namesake && namesake.kind === kind && namesake.peer === peer) return namesake;
    const key = namesake ? `${name}\0${kind}\0${peer}` : name;
    let site = this.sites.get(key);
    if (!site)
      this.sites.set(key, (site = { id: this.siteCount++, service, pod, cluster, namespace, name, kind, peer }));
    return site;
  }
}
