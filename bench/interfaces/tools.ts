import { median, timed } from '../measure/timing';
import { QUESTION, type Workload } from './workload';

const STATELESS = '2026-07-28';
const REVISIONS = ['2025-11-25', STATELESS];

interface Pair {
  input: object;
  overHttp(): Promise<unknown>;
  /** Runs after each call, untimed. */
  settle?(): Promise<unknown>;
  rounds?: number;
}

/** With no MCP client, whose own cost is not the server's. */
async function callTool({ url, apiKey }: Workload, revision: string, name: string, input: object): Promise<void> {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': revision,
    'io.modelcontextprotocol/clientInfo': { name: 'bench', version: '1' },
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const params = { name, arguments: input, ...(revision === STATELESS && { _meta }) };
  const response = await fetch(`${url}/mcp`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${apiKey}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      'mcp-protocol-version': revision,
      'mcp-method': 'tools/call',
      'mcp-name': name,
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
  });
  const text = await response.text();
  const { result } = JSON.parse(text.slice(text.indexOf('{'))) as { result?: { structuredContent?: object } };
  if (!result?.structuredContent) throw new Error(`${name} failed: ${text}`);
}

function pairsFor({ client, diagnosticId: id }: Workload): Record<string, Pair> {
  const limit = 25;
  const query = 'the backlog of queue 7 is growing';
  return {
    list_alerts: { input: { limit }, overHttp: () => client.listActiveAlerts({ limit }) },
    list_diagnoses: { input: { limit }, overHttp: () => client.listDiagnostics({ limit }) },
    wait_for_report: { input: { id }, overHttp: () => client.getDiagnostic({ id }) },
    read_evidence: { input: { id, numbers: [1, 2, 3] }, overHttp: () => client.getEvidenceChain({ id }) },
    search_knowledge: { input: { query }, overHttp: () => client.searchKnowledge({ query }) },
    start_diagnosis: {
      input: { query: QUESTION },
      overHttp: () => client.startDiagnostic({ query: QUESTION }),
      settle: async () => client.waitForDiagnostic((await client.listDiagnostics({ limit: 1 })).items[0]!.id),
      rounds: 6,
    },
  };
}

export async function timeTools(workload: Workload): Promise<Record<string, object>> {
  const rows: Record<string, object> = {};
  for (const [name, { input, overHttp, settle, rounds = 60 }] of Object.entries(pairsFor(workload))) {
    const calls = [overHttp, ...REVISIONS.map((revision) => () => callTool(workload, revision, name, input))];
    const times = calls.map((): number[] => []);
    for (let round = 0; round < rounds; round++) {
      for (const [index, call] of calls.entries()) {
        times[index]!.push(await timed(call));
        await settle?.();
      }
    }
    const [http, ...mcp] = times.map(median) as [number, ...number[]];
    rows[name] = {
      'HTTP, ms': +http.toFixed(1),
      ...Object.fromEntries(REVISIONS.map((revision, index) => [`${revision}, ms`, +mcp[index]!.toFixed(1)])),
      'the slower to HTTP': +(Math.max(...mcp) / http).toFixed(1),
    };
  }
  return rows;
}
