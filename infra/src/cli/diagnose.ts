import { parseArgs } from 'node:util';
import { confidenceInWords, sentenceOf } from '@inquest/analysis/fault-names';
import { type ApiError, withPlainCitations } from '@inquest/client';
import type { DiagnosticEvent } from '@inquest/contracts';
import { stopSignal, UsageError } from './command';
import { REMOTE_USAGE, remoteClient, remoteUrl } from './remote';
import { harmless } from './terminal';

export const usage = `Usage: inquest diagnose <question> [options]

Starts a diagnosis, shows its progress on standard error, and prints its report. Ctrl-C cancels it.
It exits with 1 if the diagnosis failed. A time in the question is in this machine's zone.

  --service <name>  The service that shows the symptom
  --from, --to      The range to look at, such as 2026-03-10T14:00:00Z
  --json            Prints the diagnosis as the API gives it

${REMOTE_USAGE}`;

function progressOf(event: DiagnosticEvent): string | undefined {
  if (event.type === 'verdict') {
    const cause = event.verdict === 'root_cause' ? event.suspects[0] : undefined;
    if (!cause) return 'verdict   inconclusive';
    const sure = cause.namedByModel ? 'named by the model' : confidenceInWords(cause.confidence, 'en');
    return `verdict   ${sentenceOf(cause, 'en')} (${sure})`;
  }
  if (event.type === 'task.status' && event.status === 'awaiting_approval')
    return 'waiting   for someone to approve a write, in the console';
  if (event.type !== 'tool.call' || event.step.status === 'running') return undefined;
  const { status, connectionName, tool, error } = event.step;
  return `${status.padEnd(9)} ${[connectionName, tool, error].filter(Boolean).join(': ')}`;
}

export async function run(args: string[]): Promise<number> {
  const text = { type: 'string' } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { service: text, from: text, to: text, json: { type: 'boolean' } },
  });
  const { json, ...about } = values;
  if (!positionals.length && !about.service) throw new UsageError('Ask a question, or name a service.');
  const client = remoteClient();
  const { id } = await client.startDiagnostic({
    ...about,
    query: positionals.join(' '),
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  });
  console.error(`${remoteUrl()}/diagnostics/${id}`);

  const signal = stopSignal();
  let wasConnected = true;
  const onConnection = (connected: boolean): void => {
    if (wasConnected && !connected) console.error('waiting   for Inquest, which cannot be reached');
    wasConnected = connected;
  };
  for await (const { event } of client.follow(id, { signal, onConnection })) {
    const progress = progressOf(event);
    if (progress) console.error(harmless(progress));
  }
  if (signal.aborted)
    await client.cancelDiagnostic({ id }).catch((error: ApiError) => {
      if (error.code !== 'DIAGNOSTIC_FINISHED') throw error;
    });

  const result = await client.getDiagnostic({ id });
  const printed = result.report
    ? withPlainCitations(result.report.markdown).trim()
    : (result.error ?? 'The diagnosis was cancelled.');
  console.log(json ? JSON.stringify(result) : ['', ...printed.split('\n')].map(harmless).join('\n'));
  return result.status === 'succeeded' ? 0 : 1;
}
