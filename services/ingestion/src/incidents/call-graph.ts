/** Bounds the work for one service, in a graph where a gateway reaches everything. */
const MAX_REACHED = 50;

function reach(from: string, edges: Map<string, string[]>): string[] {
  const reached = new Set([from]);
  for (const service of reached)
    for (const next of edges.get(service) ?? []) if (reached.size <= MAX_REACHED) reached.add(next);
  return [...reached].slice(1);
}

export class CallGraph {
  private readonly callees = new Map<string, string[]>();
  private readonly callers = new Map<string, string[]>();
  private readonly known = new Map<string, string[]>();

  constructor(calls: { client: string; server: string }[]) {
    for (const { client, server } of calls) {
      if (!this.callees.get(client)?.push(server)) this.callees.set(client, [server]);
      if (!this.callers.get(server)?.push(client)) this.callers.set(server, [client]);
    }
  }

  /** What a service depends on and what depends on it, however indirectly. Two that only share a caller are not joined. */
  joinedTo(service: string): string[] {
    const joined = this.known.get(service) ?? [...reach(service, this.callees), ...reach(service, this.callers)];
    this.known.set(service, joined);
    return joined;
  }
}
