#!/usr/bin/env node
// Each command is loaded only when it is asked for, so that none waits for the others' modules.
import type { Command } from './command';

const COMMANDS: Record<string, { does: string; load(): Promise<Command> }> = {
  start: { does: 'Run Inquest, with its own Postgres and Redis unless given others', load: () => import('./start') },
  demo: { does: 'Break a small shop and watch Inquest find the cause', load: () => import('./demo') },
  analyze: { does: 'Name the likely cause from a snapshot, with no server', load: () => import('./analyze') },
  diagnose: { does: 'Ask a running Inquest what is wrong, and print its report', load: () => import('./diagnose') },
  backtest: { does: 'See what Inquest would have said about past outages', load: () => import('./backtest') },
  alerts: { does: 'List the alerts that are firing', load: () => import('./alerts') },
  doctor: { does: 'Check stores, sources, connections and models', load: () => import('./doctor') },
  eval: {
    does: 'Score whole diagnoses on a set of snapshots, with your model and without',
    load: () => import('./eval'),
  },
  knowledge: { does: 'Mirror a folder of runbooks into a knowledge base', load: () => import('./knowledge') },
  serve: { does: 'Run some or all services on your own Postgres and Redis', load: () => import('./serve') },
  migrate: { does: 'Bring your own Postgres up to this version, and exit', load: () => import('./migrate') },
  health: { does: 'Check that a service which runs here is ready', load: () => import('./health') },
  backup: { does: 'Save the database to a folder', load: () => import('./backup') },
  restore: { does: 'Load a backup into an empty database', load: () => import('./restore') },
  'rotate-key': { does: 'Encrypt the stored credentials under a new key', load: () => import('./rotate-key') },
  'check-provisioning': {
    does: 'Check provisioning files, with no server',
    load: () => import('./check-provisioning'),
  },
  'reset-password': { does: 'Give a locked-out person a new password', load: () => import('./reset-password') },
};

function usage(): string {
  const width = Math.max(...Object.keys(COMMANDS).map((name) => name.length));
  const commands = Object.entries(COMMANDS).map(([name, { does }]) => `  ${name.padEnd(width)}  ${does}`);
  return ['Usage: inquest <command>', '', ...commands, '', '`inquest <command> --help` says more.'].join('\n');
}

async function version(): Promise<string> {
  const { readFile } = await import('node:fs/promises');
  return (JSON.parse(await readFile(`${__dirname}/../../../../package.json`, 'utf8')) as { version: string }).version;
}

async function main([name = '', ...args]: string[]): Promise<number> {
  if (['--version', '-v'].includes(name)) return say(await version());
  if (['--help', '-h', 'help'].includes(name)) return say(usage());
  const entry = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!entry) return usageError(name ? `There is no command "${name}".` : '', usage());

  const command = await entry.load();
  if (command.usage && (args.includes('--help') || args.includes('-h'))) return say(command.usage);
  try {
    return await command.run(args);
  } catch (error) {
    const { name: kind, code, message } = error as NodeJS.ErrnoException;
    if (kind === 'UsageError' || code?.startsWith?.('ERR_PARSE_ARGS')) return usageError(message, command.usage);
    console.error(process.env.INQUEST_LOG_LEVEL === 'debug' || !message ? error : message);
    return 1;
  }
}

function say(text: string): number {
  console.log(text);
  return 0;
}

function usageError(...paragraphs: (string | undefined)[]): number {
  console.error(paragraphs.filter(Boolean).join('\n\n'));
  return 2;
}

// Writes to a pipe are asynchronous, so this exits only once the output has been flushed.
void main(process.argv.slice(2)).then((code) => process.stdout.write('', () => process.exit(code)));
