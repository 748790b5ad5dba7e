import { setTimeout as sleep } from 'node:timers/promises';
import type { InquestClient } from '@inquest/client';
import type { AlertInput } from '@inquest/contracts';
import {
  required,
  startMcpServer,
  startScriptedModel,
  startSlowBilling,
  type ModelRequest,
  type Turn,
} from '@inquest/testing';

export type Mood = 'well' | 'hang' | 'flood' | 'fail';

/** Each diagnosis has a token, which is its alert's service and the argument of its tool calls. */
const TOKEN = /case-\d+(-[a-z]+)?/;
const TIMEOUT_SECONDS = 10;
/** This is long enough that most faults hit work that is in progress. */
const PAUSE_MS = 400;
const never = new Promise<never>(() => undefined);

export interface World {
  moods: { tools: Mood; model: Mood };
  /** Each call that reached the MCP server, as `tool token`. */
  arrivals: string[];
  /** By token, what happens when that diagnosis asks the model for its last turn. */
  traps: Map<string, () => Promise<unknown>>;
  /** An alert whose cause can be found in the Prometheus. */
  alert: AlertInput;
  /** Resolves to the id of the agent that also reads the Prometheus. */
  connect(client: InquestClient): Promise<string>;
  stop(): Promise<unknown>;
}

/** All that Inquest talks to. The model reads a log, restarts the service if the token says `write`, and concludes. */
export async function startWorld(): Promise<World> {
  const moods: World['moods'] = { tools: 'well', model: 'well' };
  const arrivals: string[] = [];
  const traps: World['traps'] = new Map();

  const tools = ['logs', 'restart'].map((name) => ({
    name,
    properties: { service: { type: 'string' } },
    async answer({ service: token }: Record<string, unknown>) {
      arrivals.push(`${name} ${String(token)}`);
      await sleep(PAUSE_MS);
      if (moods.tools === 'fail') throw new Error('The disk is full.');
      return moods.tools === 'hang' ? never : 'pool exhausted\n'.repeat(moods.tools === 'flood' ? 2_000_000 : 20);
    },
  }));

  async function script({ messages }: ModelRequest): Promise<Turn> {
    const token = required(TOKEN.exec(JSON.stringify(messages)), 'a token in the prompt')[0];
    const plan = token.endsWith('write') ? ['ops_logs', 'ops_restart'] : ['ops_logs'];
    const name = plan[messages.filter(({ role }) => role === 'tool').length];
    await (name ? sleep(PAUSE_MS) : (traps.get(token)?.() ?? sleep(PAUSE_MS)));
    if (moods.model === 'fail') return { status: 500 };
    if (moods.model === 'hang') return { text: 'Let me', hold: never };
    if (moods.model === 'flood') return { text: 'and so on, '.repeat(20_000) };
    return name ? { calls: [{ name, arguments: { service: token } }] } : { text: 'CLAIM: The alert fired. [E1]' };
  }

  const [mcp, model, { prometheus, alert }] = await Promise.all([
    startMcpServer(tools),
    startScriptedModel(script),
    startSlowBilling(),
  ]);

  async function connect(client: InquestClient): Promise<string> {
    const limits = { timeoutSeconds: TIMEOUT_SECONDS, concurrency: 64 };
    await client.createConnection({ name: 'metrics', kind: 'prometheus', url: prometheus.url });
    const { id } = await client.createConnection({ name: 'ops', kind: 'mcp', url: mcp.url, limits });
    await client.reviewConnectionTools({
      id,
      tools: [
        { name: 'logs', access: 'read' },
        { name: 'restart', access: 'write' },
      ],
    });
    await client.createModel({ name: 'Scripted', baseUrl: model.baseUrl, model: 'm', timeoutSeconds: TIMEOUT_SECONDS });
    const [usual] = (await client.listAgents()).items;
    await client.updateAgent({ id: required(usual, 'the default agent').id, connectionIds: [id] });
    await client.updateIncidentRules({ hourlyCap: 10_000 });
    return (await client.createAgent({ name: 'With metrics' })).id;
  }

  const stop = (): Promise<unknown> => Promise.all([mcp, model, prometheus].map((server) => server.stop()));
  return { moods, arrivals, traps, alert, connect, stop };
}
