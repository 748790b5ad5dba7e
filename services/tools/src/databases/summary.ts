import { formatValue, type DatabaseClient, type DatabaseState } from '@inquest/analysis';
import { MAX_LISTED } from './sessions';

const duration = (seconds: number): string => formatValue(seconds, 'seconds');

function who({ application, user, address, database }: DatabaseClient): string {
  const parts = [application, user && `user ${user}`, address && `from ${address}`, database && `in ${database}`];
  return parts.filter(Boolean).join(' ') || 'an unnamed client';
}

function section<Item>(title: string, items: Item[] | undefined, line: (item: Item) => string): string[] {
  if (!items) return [];
  return items.length
    ? [`${title}:`, ...items.slice(0, MAX_LISTED).map((item) => `- ${line(item)}`)]
    : [`${title}: none.`];
}

/**
 * Describes a database's state for the evidence. A part that could not be read is left out, and never shown as "none".
 */
export function summaryOf(state: DatabaseState): string {
  const { connections, memory, readAt } = state;
  if (state.full) return 'The server has no connection left, and refused this one.';
  return [
    ...section('Sessions that block others', state.blockers, (blocker) => {
      const { id, since, idle, table, waiting, statement } = blocker;
      const age = duration(Math.round((readAt - since) / 1000));
      const holder =
        id === undefined ? 'not named by the server' : `${id} (${who(blocker)}), ${idle ? 'idle' : 'active'}`;
      return `${holder}, for ${age}, with ${waiting} waiting${table ? ` on ${table}` : ''}${statement ? `: ${statement}` : ''}`;
    }),
    ...(connections ? [`Connections: ${connections.used} of ${connections.limit}, with this one.`] : []),
    ...section('Clients', state.clients, (client) => `${who(client)}: ${client.count}, ${client.idle} idle`),
    ...(memory
      ? [`Memory: ${formatValue(memory.usedBytes, 'bytes')} of ${formatValue(memory.limitBytes, 'bytes')}.`]
      : []),
    ...section(
      'Slow commands of the last minute',
      state.slowCommands,
      ({ command, count, seconds, client }) => `${command}: ${count} in ${duration(seconds)}, mostly ${who(client)}`,
    ),
    ...section('Latency events', state.stalls, ({ event, seconds }) => `${event}: ${duration(seconds)}`),
    ...section(
      'Tables being scanned',
      state.scans,
      (scan) => `${scan.table}: ${formatValue(scan.rowsPerSecond)} rows/s`,
    ),
    ...section('Replication', state.replication, ({ replica, stopped, lagSeconds }) => {
      const lag = lagSeconds === undefined ? 'running' : `${duration(lagSeconds)} behind`;
      return `${replica ? `to ${replica}` : 'from the primary'}: ${stopped ? 'stopped' : lag}`;
    }),
    ...section(
      'Replication slots',
      state.slots,
      ({ name, active, retainedBytes }) =>
        `${name}: ${active ? 'in use' : 'unused'}, keeps ${formatValue(retainedBytes, 'bytes')}`,
    ),
    ...section(
      'Costliest statements',
      state.statements,
      (one) => `${formatValue(one.sessions)} at once: ${one.statement}`,
    ),
  ].join('\n');
}
