import type { Entity } from '@inquest/contracts';
import { entryOf } from '../collections';
import { binOf, type Timeline } from '../events/timeline';
import type { Scene } from '../scene';
import type { Span, Telemetry } from '../telemetry';
import { originReader } from '../topology/origins';
import { shortName } from '../topology/subject';

/** The spans of one name in one service. */
export interface Operation {
  entity: Entity;
  name: string;
  source: number;
  /** The other service that its name says it calls, as in `shop.CartService/GetCart`. */
  addressee?: Entity;
  /** Spans per bin, of those that came in whole results. */
  runs: Float64Array;
}

export interface SpanNode {
  span: Span;
  operation: Operation;
  bin: number;
  /** False if its input was truncated, so that what is missing under it proves nothing. */
  whole: boolean;
  parent: SpanNode | null;
  firstChild: SpanNode | null;
  nextSibling: SpanNode | null;
}

export interface Forest {
  nodes: SpanNode[];
  find: (traceId: string, spanId: string) => SpanNode | undefined;
}

/** Names with words for ids in them are endless, and each costs memory. The rest of a service's share one name. */
const MAX_OPERATIONS = 500;
const ID_IN_A_NAME = /\?.*|(?<=[/=: ])(?!v\d+\b)[\w.-]*\d[\w.-]*(?=[/?& ]|$)(?<![a-z]{4})/g;
const RPC_SERVICE = /(\w+)\/\w+$/;

/** Whether a request entered its service here. */
export const isEntry = ({ parent, operation }: SpanNode): boolean => parent?.operation.entity !== operation.entity;

/** The other service's span, if this one does nothing but wait for it. */
export function answerTo(node: SpanNode): SpanNode | null {
  const { firstChild: child, span } = node;
  if (!child || child.nextSibling || !isEntry(child) || child.span.kind === 'consumer') return null;
  return span.kind === 'client' || (!span.kind && !isEntry(node)) ? child : null;
}

/** The service that a span calls, whether or not that service answered or is traced. */
export function calleeOf(node: SpanNode): Entity | undefined {
  if (node.firstChild) return answerTo(node)?.operation.entity;
  return isEntry(node) && node.span.kind !== 'client' ? undefined : node.operation.addressee;
}

function operationReader(bins: number): {
  of: (entity: Entity, name: string, source: number) => Operation;
  all: Operation[];
} {
  const services = new Map<Entity, { written: Map<string, Operation>; masked: Map<string, Operation> }>();
  const all: Operation[] = [];
  const of = (entity: Entity, written: string, source: number): Operation => {
    const known = entryOf(services, entity, () => ({ written: new Map(), masked: new Map() }));
    const found = known.written.get(written);
    if (found) return found;
    const masked = written.slice(0, 200).replace(ID_IN_A_NAME, '*');
    const name = known.masked.size < MAX_OPERATIONS || known.masked.has(masked) ? masked : '*';
    const operation = entryOf(
      known.masked,
      name,
      () => all[all.push({ entity, name, source, runs: new Float64Array(bins) }) - 1]!,
    );
    if (known.written.size < MAX_OPERATIONS) known.written.set(written, operation);
    return operation;
  };
  return { of, all };
}

function findAddressees(operations: Operation[], { entities }: Scene): void {
  const squeezed = (name: string): string => shortName(name).replaceAll(' ', '');
  const names = new Map(entities.all.map(({ name }) => [squeezed(name), name]));
  for (const operation of operations) {
    const name = names.get(squeezed(RPC_SERVICE.exec(operation.name)?.[1] ?? '\0'));
    if (name && name !== operation.entity.name) operation.addressee = entities.peer(name, operation.entity.labels);
  }
}

/** Links spans into trees, once each however many inputs hold them, and adds their calls to the graph. */
export function buildForest(telemetry: Telemetry[], timeline: Timeline, scene: Scene): Forest {
  // Span ids are all but unique, so the trace's id joins the key only where two collide.
  const byId = new Map<string, SpanNode>();
  const find: Forest['find'] = (traceId, spanId) => {
    const node = byId.get(spanId);
    return !node || node.span.traceId === traceId ? node : byId.get(`${traceId}/${spanId}`);
  };
  const entityOf = originReader(scene.entities);
  const operations = operationReader(timeline.bins);
  const nodes: SpanNode[] = [];
  telemetry.forEach(({ spans = [], truncated }, source) => {
    const whole = !truncated?.includes('spans');
    for (const span of spans) {
      const taken = byId.has(span.spanId);
      if (taken && find(span.traceId, span.spanId)) continue;
      const operation = operations.of(entityOf(span), span.name, source);
      const bin = binOf(timeline, span.start);
      const node = { span, operation, bin, whole, parent: null, firstChild: null, nextSibling: null };
      if (whole) operation.runs[bin]!++;
      byId.set(taken ? `${span.traceId}/${span.spanId}` : span.spanId, node);
      nodes.push(node);
    }
  });
  findAddressees(operations.all, scene);

  for (const node of nodes) {
    const parent = node.span.parentSpanId ? find(node.span.traceId, node.span.parentSpanId) : undefined;
    if (!parent || parent === node) continue;
    node.parent = parent;
    node.nextSibling = parent.firstChild;
    parent.firstChild = node;
    scene.graph.addCall(parent.operation.entity, node.operation.entity);
  }
  for (const node of nodes) {
    const callee = node.operation.addressee && calleeOf(node);
    if (callee) scene.graph.addCall(node.operation.entity, callee);
  }
  return { nodes, find };
}
