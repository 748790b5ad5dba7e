import type { Socket } from 'node:net';
import { z } from 'zod';
import { isWorthReading, type DatabaseState } from '@inquest/analysis';
import type { Subject } from '@inquest/contracts';
import { EgressError, explain } from '@inquest/egress';
import { tool, type Connector, type TcpServer, type ToolContext, type ToolResult } from '../tool/connector';
import { withDeadline } from '../tool/deadline';
import { addressOf, hostAndPort, type Address } from './address';
import { ServerFull, type Driver } from './driver';
import { summaryOf } from './summary';

interface Inspection {
  state: DatabaseState;
  version: string;
  problems: string[];
}

const INSPECTION_TIMEOUT_MS = 15_000;
const MAX_REPLY_MB = 32;
/** A database shows only its present state. It is not read for a diagnosis whose window ended longer ago than this. */
const STILL_PRESENT_MS = 5 * 60_000;

/** Diagnoses that ask about a server while it is being inspected share that inspection. */
const inFlight = new Map<string, Promise<Inspection>>();

/** Reads a server over one connection, which is closed when this settles. */
async function inspect(driver: Driver, server: TcpServer, address: Address): Promise<Inspection> {
  const sockets: Socket[] = [];
  const problems: string[] = [];
  const about = { technology: driver.technology, name: server.name, address: hostAndPort(address) };
  const disconnect = (reason?: Error): void => sockets.forEach((one) => one.destroy(reason));
  const socket = async (): Promise<Socket> => {
    disconnect();
    const opened = (await server.socket(address)).on('error', () => undefined);
    sockets.push(opened);
    return opened;
  };
  const watch = setInterval(() => {
    if (sockets.some(({ bytesRead }) => bytesRead > MAX_REPLY_MB * 2 ** 20))
      disconnect(new EgressError('too_large', `${about.address} sent more than ${MAX_REPLY_MB} MB.`));
  }, 50);
  try {
    const missed = (problem: string): void => void problems.push(problem);
    const { version, readout } = await withDeadline(INSPECTION_TIMEOUT_MS, () =>
      driver.read({ address, socket, missed }),
    );
    return { state: { ...about, readAt: Date.now(), ...readout }, version, problems: [...new Set(problems)] };
  } catch (error) {
    if (error instanceof ServerFull)
      return { state: { ...about, readAt: Date.now(), full: true }, version: '', problems };
    throw explain(error, { host: about.address });
  } finally {
    clearInterval(watch);
    disconnect();
  }
}

function read(driver: Driver, server: TcpServer): Promise<Inspection> {
  const address = addressOf(server.endpoint, driver);
  const inspection =
    inFlight.get(server.key) ??
    server
      .alone(hostAndPort(address), () => inspect(driver, server, address))
      .finally(() => inFlight.delete(server.key));
  inFlight.set(server.key, inspection);
  return inspection;
}

const isPast = ({ past, to }: Subject): boolean => past === true || Date.now() - Date.parse(to) > STILL_PRESENT_MS;

async function survey(driver: Driver, { server, subject }: ToolContext<object>): Promise<ToolResult> {
  if (isPast(subject))
    return { status: 'empty', note: 'Not read: a database shows only the present, and this diagnosis is of the past.' };
  const { state, problems } = await read(driver, server);
  const gaps = problems.map((problem) => ({
    en: `${server.name} was not read whole. ${problem}`,
    zh: `未能完整读取 ${server.name}。${problem}`,
  }));
  return {
    status: 'ok',
    excerpt: [...problems, summaryOf(state)].join('\n'),
    telemetry: { databases: [state], gaps },
    from: state.readAt,
    to: state.readAt,
  };
}

/** Neither tool takes an argument, so no model or runbook has a way to send a statement. */
export function databaseConnector(driver: Driver): Connector<object> {
  return {
    settings: z.object({}),
    checkAddress: (endpoint) => void addressOf(endpoint, driver),
    tools: {
      survey_database: tool({
        description: 'Reads the same as database_state, unless metrics have already cleared this database.',
        arguments: z.strictObject({}),
        stages: ['closer'],
        async run(_args, context: ToolContext<object>) {
          const { name, endpoint } = context.server;
          if (isWorthReading({ name, address: hostAndPort(addressOf(endpoint, driver)) }, context.subject))
            return survey(driver, context);
          return { status: 'empty', note: 'Not read: metrics cover this database, and the cause was found elsewhere.' };
        },
      }),
      database_state: tool({
        description: `Gives ${driver.gives}, as they are now.`,
        arguments: z.strictObject({}),
        run: (_args, context: ToolContext<object>) => survey(driver, context),
      }),
    },
    async test({ server }) {
      const { state, version, problems } = await read(driver, server);
      if (state.full) throw new Error(`${state.address} answered, but has no connection left, so nothing was checked.`);
      if (problems.length) throw new Error(`${version} answered. ${problems.join(' ')}`);
      return `${version} answered, and all that Inquest reads from it can be read.`;
    },
  };
}
