import type { Entity } from '@inquest/contracts';
import { addTo, best, cellAt, entryOf, itemAt } from '../collections';
import { binOf, type Timeline } from '../events/timeline';
import type { SystemView } from '../system-view';
import type { LogRecord } from '../events/records';
import { addresseeReader, type Operation, operationReader } from './operations';
import { NONE, type Site, type SpanTable } from './span-table';

const MAX_ENTRIES_SEARCHED = 200;

/** The spans of one input. It is not whole if it was truncated, so that what is missing from it proves nothing. */
export interface SpanSource {
  table: SpanTable;
  whole: boolean;
}

/** The spans of one site in one input. */
export interface Cohort extends Pick<Site, 'pod' | 'kind' | 'peer'> {
  /** Its position among all cohorts. */
  id: number;
  operation: Operation;
  whole: boolean;
}

/** Spans as trees, each span once however many inputs hold it. A span is a position in these columns. */
export class Forest {
  readonly cohort: Cohort[] = [];
  /** The service that it does nothing but wait for. Its only child, if it has one, is that service's answer. */
  readonly callee: (Entity | undefined)[];
  readonly start: Float64Array;
  readonly duration: Float64Array;
  readonly bin: Int32Array;
  readonly firstChild: Int32Array;
  readonly nextSibling: Int32Array;
  /** 1 if a request entered its service here. */
  readonly entry: Int32Array;
  /** The spans that are marked as failed, with the ids of their traces. */
  readonly failed = new Map<number, string>();
  /** The position of each span, by the id of its trace and then its own. */
  private readonly positions = new Map<string, Map<string, number>>();
  /** For each trace that a log line names, the spans at which a request entered a service. */
  private readonly entries = new Map<Map<string, number>, number[]>();

  /** Adds the calls that it finds to the graph. */
  constructor(sources: SpanSource[], timeline: Timeline, view: SystemView) {
    const capacity = sources.reduce((count, { table }) => count + table.length, 0);
    this.callee = new Array<Entity | undefined>(capacity).fill(undefined);
    this.start = new Float64Array(capacity);
    this.duration = new Float64Array(capacity);
    this.bin = new Int32Array(capacity);
    this.firstChild = new Int32Array(capacity).fill(NONE);
    this.nextSibling = new Int32Array(capacity);
    this.entry = new Int32Array(capacity).fill(1);

    const operationOf = operationReader(timeline.bins);
    let count = 0;
    const placed = sources.map(({ table, whole }, source) => {
      const cohortOf = (site: Site): Cohort => {
        const operation = operationOf(view.entities.get(site.service, site), site.name, source);
        return { id: count++, operation, whole, pod: site.pod, kind: site.kind, peer: site.peer };
      };
      return { table, nodes: this.add(table, cohortOf, timeline) };
    });
    for (const { table, nodes } of placed) this.link(table, nodes, view);
    this.findCallees(view);
  }

  /** The span in which a line was logged. */
  spanOf({ traceId, spanId, time }: LogRecord, writer: Entity): number {
    const trace = this.positions.get(traceId ?? '');
    if (!trace) return NONE;
    if (spanId) return trace.get(spanId) ?? NONE;
    // Many loggers write only the trace's id. The line then belongs to the request that its service had last begun.
    const startOf = (node: number): number => this.start[node] ?? Infinity;
    const begun = entryOf(this.entries, trace, () => [...trace.values()].filter((node) => this.entry[node]))
      .slice(0, MAX_ENTRIES_SEARCHED)
      .filter((node) => this.cohort[node]?.operation.entity === writer && startOf(node) <= time + 1);
    return best(begun, startOf) ?? NONE;
  }

  /** Gives the position of each row, or `NONE` for a span that another input has had. */
  private add(table: SpanTable, cohortOf: (site: Site) => Cohort, timeline: Timeline): Int32Array {
    const nodes = new Int32Array(table.length).fill(NONE);
    const cohorts: Cohort[] = [];
    table.site.forEach((site, row) => {
      const cohort = (cohorts[site.id] ??= cohortOf(site));
      const node = this.cohort.length;
      const traceId = table.traceId[row] ?? '';
      const spanId = table.spanId[row] ?? '';
      const trace = entryOf(this.positions, traceId, () => new Map<string, number>());
      if (trace.has(spanId)) return;
      trace.set(spanId, node);
      if (table.failed[row]) this.failed.set(node, traceId);
      nodes[row] = node;
      this.cohort.push(cohort);
      this.duration[node] = table.duration[row] ?? NaN;
      const start = table.start[row] ?? NaN;
      this.start[node] = start;
      this.bin[node] = binOf(timeline, start);
      if (cohort.whole) addTo(cohort.operation.runs, this.bin[node], 1);
    });
    return nodes;
  }

  private link({ traceId, parentId }: SpanTable, nodes: Int32Array, { graph }: SystemView): void {
    const { positions, cohort, firstChild, nextSibling, entry } = this;
    nodes.forEach((node, row) => {
      const parent = positions.get(traceId[row] ?? '')?.get(parentId[row] || '');
      if (node === NONE || parent === undefined || parent === node) return;
      nextSibling[node] = cellAt(firstChild, parent);
      firstChild[parent] = node;
      const caller = itemAt(cohort, parent).operation.entity;
      const { entity } = itemAt(cohort, node).operation;
      if (caller === entity) entry[node] = 0;
      else graph.addCall(caller, entity, 'traces');
    });
  }

  private findCallees({ entities, graph }: SystemView): void {
    const { callee, firstChild, nextSibling, entry } = this;
    const addresseeOf = addresseeReader(entities);
    const addressees: (Entity | null)[] = [];
    const addressed = ({ operation, peer }: Cohort): Entity | null => {
      const found = addresseeOf(operation, peer);
      if (found) graph.addCall(operation.entity, found, 'traces');
      return found;
    };
    this.cohort.forEach((own, node) => {
      if (own.kind ? own.kind !== 'client' : entry[node]) return;
      const child = cellAt(firstChild, node);
      if (child === NONE) {
        if (addressees[own.id] === undefined) addressees[own.id] = addressed(own);
        callee[node] = addressees[own.id] ?? undefined;
      } else if (entry[child] && nextSibling[child] === NONE && itemAt(this.cohort, child).kind !== 'consumer') {
        callee[node] = itemAt(this.cohort, child).operation.entity;
      }
    });
  }
}
