import { z } from 'zod';
import { groupBy, type DatabaseState, type ReplicationLink, type SlowCommand } from '@inquest/analysis';
import { clientOf, worstOf, type Session } from '../../databases/sessions';
import { shaped } from '../../tool/reply-shape';

export type Info = Map<string, string>;

const RECENT_SECONDS = { slowLog: 60, latency: 300 };

const slowLog = z.array(
  z.tuple([z.number(), z.number(), z.number(), z.array(z.string()), z.string(), z.string()], z.unknown()),
);
const latencyEvents = z.array(z.tuple([z.string(), z.number(), z.number()], z.unknown()));

function pairsIn(text: string, between: RegExp | string, sign: string): Map<string, string> {
  const pairs = text.split(between).map((pair) => pair.split(sign));
  return new Map(pairs.map(([name = '', ...value]) => [name, value.join(sign)]));
}

const hostIn = (address: string | undefined): string | undefined => address?.replace(/:\d+$/, '');

export const infoIn = (reply: unknown): Info => pairsIn(shaped(z.string(), reply, 'Redis'), /\r?\n/, ':');

export function sessionsIn(reply: unknown, now: number): Session[] {
  const lines = shaped(z.string(), reply, 'Redis').trim().split('\n');
  return lines
    .map((line) => pairsIn(line, ' ', '='))
    .filter((fields) => !/^client(\|list)?$/.test(fields.get('cmd') ?? ''))
    .map((fields) => ({
      id: Number(fields.get('id')),
      client: clientOf({
        application: fields.get('name'),
        user: fields.get('user')?.replace(/^default$/, ''),
        address: hostIn(fields.get('addr')),
      }),
      idle: Number(fields.get('idle')) > 0,
      connectedAt: now - (Number(fields.get('age')) || 0) * 1000,
    }));
}

/** Summarises the slow log. Only each command's name is kept, because its arguments are keys and values. */
export function slowCommandsIn(reply: unknown, serverSeconds: number, now: number): SlowCommand[] {
  const entries = shaped(slowLog, reply, 'Redis').map(([, time, microseconds, [name = ''], address, application]) => ({
    age: Math.max(0, serverSeconds - time),
    seconds: microseconds / 1e6,
    command: name.toUpperCase().slice(0, 40),
    client: clientOf({ application, address: hostIn(address) }),
  }));
  const total = (some: typeof entries): number => some.reduce((sum, { seconds }) => sum + seconds, 0);
  const commands = [...groupBy(entries, ({ command }) => command)].flatMap(([command, all]): SlowCommand[] => {
    const recent = all.filter(({ age }) => age <= RECENT_SECONDS.slowLog);
    const [[heaviest] = []] = worstOf([...groupBy(recent, ({ client }) => JSON.stringify(client)).values()], total);
    if (!heaviest) return [];
    const since = Math.round(now - Math.max(...all.map(({ age }) => age)) * 1000);
    const longestSeconds = Math.max(...recent.map(({ seconds }) => seconds));
    return [{ command, client: heaviest.client, since, count: recent.length, seconds: total(recent), longestSeconds }];
  });
  return worstOf(commands, ({ seconds }) => seconds);
}

export function stallsIn(reply: unknown, serverSeconds: number): DatabaseState['stalls'] {
  const recent = shaped(latencyEvents, reply, 'Redis').filter(
    ([, time]) => serverSeconds - time <= RECENT_SECONDS.latency,
  );
  const stalls = recent.map(([event, , milliseconds]) => ({ event, seconds: milliseconds / 1000 }));
  return worstOf(stalls, ({ seconds }) => seconds);
}

export function replicationIn(info: Info): ReplicationLink[] {
  const replicas = [...info].flatMap(([name, value]) => {
    if (!/^slave\d+$/.test(name)) return [];
    const fields = pairsIn(value, ',', '=');
    const replica = `${fields.get('ip')}:${fields.get('port')}`;
    return [{ replica, stopped: false, lagSeconds: Number(fields.get('lag')) || 0 }];
  });
  const link = info.get('master_link_status');
  return [...(link ? [{ stopped: link !== 'up' }] : []), ...worstOf(replicas, ({ lagSeconds }) => lagSeconds)];
}
