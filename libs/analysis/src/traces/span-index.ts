import type { Span } from '../telemetry';

/** The ends of ids are random or counted, so a few characters spread them well. */
function hashEnd(id: string, length: number, seed: number): number {
  let hash = seed;
  for (let index = Math.max(0, id.length - length); index < id.length; index++) {
    hash = Math.imul(hash ^ id.charCodeAt(index), 0x9e3779b1);
  }
  return hash ^ (hash >>> 15);
}

/** Finds a span by its two ids. A `Map` needs them joined, and took a third of a whole analysis to fill and search. */
export class SpanIndex<Node extends { span: Span }> {
  readonly nodes: Node[] = [];
  /** An open-addressed table, at most half full, of positions in `nodes` counted from 1. */
  private readonly slots: Int32Array;

  constructor(capacity: number) {
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * capacity + 2)));
  }

  /** False if a span with its ids is already there. */
  add(node: Node): boolean {
    const slot = this.slotOf(node.span.traceId, node.span.spanId);
    if (this.slots[slot]) return false;
    this.slots[slot] = this.nodes.push(node);
    return true;
  }

  find(traceId: string, spanId: string): Node | undefined {
    const position = this.slots[this.slotOf(traceId, spanId)]!;
    return position ? this.nodes[position - 1] : undefined;
  }

  private slotOf(traceId: string, spanId: string): number {
    const { slots, nodes } = this;
    const mask = slots.length - 1;
    // Random span ids suffice alone. Short ones may be counted anew in each trace.
    let slot =
      hashEnd(spanId, 16, hashEnd(traceId, spanId.startsWith('0000') || spanId.length < 16 ? 32 : 4, 0)) & mask;
    for (; slots[slot]; slot = (slot + 1) & mask) {
      const { span } = nodes[slots[slot]! - 1]!;
      if (span.spanId === spanId && span.traceId === traceId) break;
    }
    return slot;
  }
}
