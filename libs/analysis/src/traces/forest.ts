import type { Entity } from '@inquest/contracts';
import { best, entryOf } from '../collections';
import { binOf, type Timeline } from '../events/timeline';
import type { Scene } from '../scene';
import type { LogRecord } from '../telemetry';
import { NONE, PrintIndex, printSpan, printTrace } from './fingerprints';
import { addresseeReader, type Operation, operationReader } from './operations';
import { IDS, OWN, PARENT, type Site, type SpanTable, TRACE } from './span-table';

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
  private readonly index: PrintIndex;
  /** For each input, the position of each of its rows, or `NONE` for a repeat. */
  private readonly placed: { table: SpanTable; nodes: Int32Array }[];
  /** The fingerprint that is being looked up. */
  private readonly sought = new Int32Array(2);
  private traces?: { index: PrintIndex; entries: Map<number, number[]> };

  /** Adds the calls that it finds to the graph. */
  constructor(sources: SpanSource[], timeline: Timeline, scene: Scene) {
    const capacity = sources.reduce((count, { table }) => count + table.length, 0);
    this.index = new PrintIndex(capacity);
    this.callee = new Array<Entity | undefined>(capacity).fill(undefined);
    this.start = new Float64Array(capacity);
    this.duration = new Float64Array(capacity);
    this.bin = new Int32Array(capacity);
    this.firstChild = new Int32Array(capacity).fill(NONE);
    this.nextSibling = new Int32Array(capacity);
    this.entry = new Int32Array(capacity).fill(1);

    const operationOf = operationReader(timeline.bins);
    let count = 0;
    this.placed = sources.map(({ table, whole }, source) => {
      const cohortOf = (site: Site): Cohort => {
        const operation = operationOf(scene.entities.get(site.service, site), site.name, source);
        return { id: count++, operation, whole, pod: site.pod, kind: site.kind, peer: site.peer };
      };
      return { table, nodes: this.add(table, cohortOf, timeline) };
    });
    for (const { table, nodes } of this.placed) this.link(table.ids, nodes, scene);
    this.findCallees(scene);
  }

  /** The span in which a line was logged. */
  spanOf({ traceId, spanId, time }: LogRecord, writer: Entity): number {
    if (!traceId || !this.cohort.length) return NONE;
    printTrace(traceId, this.sought, 0);
    if (!spanId) return this.lastBegun(time, writer);
    printSpan(spanId, this.sought, 0, 0);
    return this.index.find(this.sought, 0);
  }

  /** Many loggers write only the trace's id. The line then belongs to the request that its service had last begun. */
  private lastBegun(time: number, writer: Entity): number {
    const { index, entries } = (this.traces ??= this.entriesByTrace());
    const begun = (entries.get(index.find(this.sought, 0)) ?? [])
      .slice(0, MAX_ENTRIES_SEARCHED)
      .filter((node) => this.cohort[node]!.operation.entity === writer && this.start[node]! <= time + 1);
    return best(begun, (node) => this.start[node]!) ?? NONE;
  }

  private entriesByTrace(): NonNullable<Forest['traces']> {
    const [index, entries] = [new PrintIndex(this.cohort.length), new Map<number, number[]>()];
    for (const { table, nodes } of this.placed) {
      nodes.forEach((node, row) => {
        if (node === NONE || !this.entry[node]) return;
        entryOf(entries, index.add(table.ids, IDS * row + TRACE, node), (): number[] => []).push(node);
      });
    }
    return { index, entries };
  }

  private add(table: SpanTable, cohortOf: (site: Site) => Cohort, timeline: Timeline): Int32Array {
    const nodes = new Int32Array(table.length).fill(NONE);
    const cohorts: Cohort[] = [];
    table.site.forEach((site, row) => {
      const cohort = (cohorts[site.id] ??= cohortOf(site));
      const node = this.cohort.length;
      if (this.index.add(table.ids, IDS * row + OWN, node) !== node) return;
      nodes[row] = node;
      this.cohort.push(cohort);
      this.duration[node] = table.duration[row]!;
      this.bin[node] = binOf(timeline, (this.start[node] = table.start[row]!));
      if (cohort.whole) cohort.operation.runs[this.bin[node]]!++;
    });
    for (const [row, traceId] of table.failed) if (nodes[row] !== NONE) this.failed.set(nodes[row]!, traceId);
    return nodes;
  }

  private link(ids: Int32Array, nodes: Int32Array, { graph }: Scene): void {
    const { index, cohort, firstChild, nextSibling, entry } = this;
    nodes.forEach((node, row) => {
      const parent = node === NONE ? NONE : index.find(ids, IDS * row + PARENT);
      if (parent === NONE || parent === node) return;
      nextSibling[node] = firstChild[parent]!;
      firstChild[parent] = node;
      const caller = cohort[parent]!.operation.entity;
      const { entity } = cohort[node]!.operation;
      if (caller === entity) entry[node] = 0;
      else graph.addCall(caller, entity, 'traces');
    });
  }

  private findCallees({ entities, graph }: Scene): void {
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
      const child = firstChild[node]!;
      if (child === NONE) {
        if (addressees[own.id] === undefined) addressees[own.id] = addressed(own);
        callee[node] = addressees[own.id] ?? undefined;
      } else if (entry[child] && nextSibling[child] === NONE && this.cohort[child]!.kind !== 'consumer') {
        callee[node] = this.cohort[child]!.operation.entity;
      }
    });
  }
}
