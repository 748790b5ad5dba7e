import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

function stateAndStart(pid: number): [state: string, start: string] {
  if (process.platform === 'linux') {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const [state = '', ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').slice(0, 8);
    return [state, `${boot}${fields[18]}`];
  }
  const env = { ...process.env, LC_ALL: 'C', TZ: 'UTC' };
  const line = execFileSync('ps', ['-o', 'state=,lstart=', '-p', String(pid)], { encoding: 'utf8', env });
  const [state = '', ...start] = line.trim().split(/\W+/);
  return [state, start.join('')];
}

/** Joins a pid with its start time, because after a crash or a reboot the same pid may belong to another program. */
export function processIdentity(pid: number): string | undefined {
  try {
    const [state, start] = stateAndStart(pid);
    return state.startsWith('Z') ? undefined : `${pid}-${start}`;
  } catch {
    return undefined;
  }
}

export const isRunning = (identity: string): boolean => processIdentity(parseInt(identity, 10)) === identity;
