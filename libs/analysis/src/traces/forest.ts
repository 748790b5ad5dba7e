import type { Entity } from '@inquest/contracts';
import { best, entryOf, groupBy } from '../collections';
import { binOf, type Timeline } from '../events/timeline';
import type { Scene } from '../scene';
import type { LogRecord, Span, Telemetry } from '../telemetry';
import { originReader } from '../topology/origins';
import { shortName } from '../topology/subject';

/** The spans of one name in one service. */
export interface Operation {
  entity: Entity;
  name: string;
  source: number;

  /** Spans per bin, of those that came in whole results. */
  runs: Float64Array;
}

export interface SpanNode {
  span: Span;
  operation: Operation;
  bin: number;
  /** False if its input was truncated, so that what is missing under it proves nothing. */
  whole: boolean;
  /** The known service that a span without children says it calls. */
  addressee: Entity | undefined;
  parent: SpanNode | null;
  firstChild: SpanNode | null;
  nextSibling: SpanNode | null;
}

export interface Forest {
  nodes: SpanNode[];
  /** The span in which a line was logged. */
  spanOf: (record: LogRecord, writer: Entity) => SpanNode | undefined;
}

/** Names with words for ids in them are endless, and each costs memory. The rest of a service's share one name. */
const MAX_OPERATIONS = 500;
const MAX_ENTRIES_SEARCHED = 200;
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
export const calleeOf = (node: SpanNode): Entity | undefined => answerTo(node)?.operation.entity ?? node.addressee;

function operationReader(bins: number): (entity: Entity, name: string, source: number) => Operation {
  const services = new Map<Entity, Record<'written' | 'masked', Map<string, Operation>>>();
  return (entity, written, source) => {
    const known = entryOf(services, entity, () => ({ written: new Map(), masked: new Map() }));
    const found = known.written.get(written);
    if (found) return found;
    const masked = written.slice(0, 200).replace(ID_IN_A_NAME, '*');
    const name = known.masked.size < MAX_OPERATIONS || known.masked.has(masked) ? masked : '*';
    const operation = entryOf(known.masked, name, () => ({ entity, name, source, runs: new Float64Array(bins) }));
    if (known.written.size < MAX_OPERATIONS) known.written.set(written, operation);
    return operation;
  };
}

/** A span names its callee by an attribute, or by an RPC's name such as `shop.CartService/GetCart`. */
function addresseeReader({ entities }: Scene): (node: SpanNode) => Entity | undefined {
  const squeezed = (name: string): string => shortName(name).replaceAll(' ', '');
  const names = new Map(entities.all.map(({ name }) => [squeezed(name), name]));
  const known = new Map<Operation, Map<string | undefined, Entity | null>>();
  const find = ({ name, entity }: Operation, peer: string | undefined): Entity | null => {
    const hints = [peer?.split(/[.:]/)[0], RPC_SERVICE.exec(name)?.[1]];
    const callee = hints.map((hint) => hint && names.get(squeezed(hint))).find(Boolean);
    return callee && callee !== entity.name ? entities.peer(callee, entity.labels) : null;
  };
  return ({ operation, span: { peer } }) => {
    const byPeer = entryOf(known, operation, () => new Map<string | undefined, Entity | null>());
    return entryOf(byPeer, peer, () => find(operation, peer)) ?? undefined;
  };
}

/** Links spans into trees, once each however many inputs hold them, and adds their calls to the graph. */
export function buildForest(telemetry: Telemetry[], timeline: Timeline, scene: Scene): Forest {
  // Span ids are all but unique, so the trace's id joins the key only where two collide.
  const byId = new Map<string, SpanNode>();
  const find = (traceId: string, spanId: string): SpanNode | undefined => {
    const node = byId.get(spanId);
    return !node || node.span.traceId === traceId ? node : byId.get(`${traceId}/${spanId}`);
  };
  const entityOf = originReader(scene.entities);
  const operationOf = operationReader(timeline.bins);
  const nodes: SpanNode[] = [];
  telemetry.forEach(({ spans = [], truncated }, source) => {
    const whole = !truncated?.includes('spans');
    for (const span of spans) {
      const taken = byId.has(span.spanId);
      if (taken && find(span.traceId, span.spanId)) continue;
      const operation = operationOf(entityOf(span), span.name, source);
      const bin = binOf(timeline, span.start);
      const node = {
        span,
        operation,
        bin,
        whole,
        addressee: undefined,
        parent: null,
        firstChild: null,
        nextSibling: null,
      };
      if (whole) operation.runs[bin]!++;
      byId.set(taken ? `${span.traceId}/${span.spanId}` : span.spanId, node);
      nodes.push(node);
    }
  });

  for (const node of nodes) {
    const parent = node.span.parentSpanId ? find(node.span.traceId, node.span.parentSpanId) : undefined;
    if (!parent || parent === node) continue;
    node.parent = parent;
    node.nextSibling = parent.firstChild;
    parent.firstChild = node;
    scene.graph.addCall(parent.operation.entity, node.operation.entity);
  }
  const addresseeOf = addresseeReader(scene);
  for (const node of nodes) {
    if (node.firstChild || (isEntry(node) && node.span.kind !== 'client')) continue;
    node.addressee = addresseeOf(node);
    if (node.addressee) scene.graph.addCall(node.operation.entity, node.addressee);
  }
  let entries: Map<string, SpanNode[]> | undefined;
  const spanOf: Forest['spanOf'] = ({ traceId, spanId, time }, writer) => {
    if (!traceId) return undefined;
    if (spanId) return find(traceId, spanId);
    // Many loggers write only the trace's id. The line then belongs to the request that its service had last begun.
    entries ??= groupBy(nodes.filter(isEntry), ({ span }) => span.traceId);
    const begun = entries
      .get(traceId)
      ?.slice(0, MAX_ENTRIES_SEARCHED)
      .filter(({ operation, span }) => operation.entity === writer && span.start <= time + 1);
    return best(begun ?? [], ({ span }) => span.start);
  };
  return { nodes, spanOf };
}
