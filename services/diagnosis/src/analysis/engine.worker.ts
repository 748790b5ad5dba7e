import { gunzipSync, gzipSync } from 'node:zlib';
import {
  accountFor,
  analyzeAndModel,
  checkRecovery,
  type RecoveryCheck,
  type RecoveryQuestion,
  findTroubleAt,
  findWorstTrouble,
  type TroubleStart,
  surveySystem,
  tryCheck,
  type SurveyContext,
  type SystemSurvey,
  type AnalysisInput,
  type SystemModel,
  type Telemetry,
} from '@inquest/analysis';
import type { CustomCheck } from '@inquest/catalogue';
import type { Account, Analysis, CheckTrial, EntityReference, UploadedFile } from '@inquest/contracts';
import { redactDeep } from '@inquest/redaction';
import { readSnapshot, SnapshotError, writeSnapshot } from '@inquest/snapshot';

export type Question = Omit<AnalysisInput, 'telemetry'>;

export interface EngineInput {
  question: Question;
  /** Each source is telemetry or gzipped JSON of it. A snapshot's JSON holds a list of telemetry. */
  sources: (Telemetry | Uint8Array)[];
}

export type Imported =
  | { question: Question; telemetry: Uint8Array; description: string }
  | { refusal: { code: SnapshotError['code']; message: string } };

const SIGNALS = ['metrics', 'spans', 'logs', 'changes'] as const;

function open(source: Telemetry | Uint8Array): Telemetry[] {
  return [
    source instanceof Uint8Array ? (JSON.parse(gunzipSync(source).toString()) as Telemetry | Telemetry[]) : source,
  ].flat();
}

/** Each finding's `source` is a position in `sources`. */
export function analyse({ question, sources }: EngineInput): { analysis: Analysis; model: SystemModel } {
  const opened = sources.map(open);
  const origins = opened.flatMap((parts, index) => parts.map(() => index));
  const telemetry = opened.flat();
  const { analysis: found, model } = analyzeAndModel({ ...question, telemetry });
  const analysis = {
    ...found,
    findings: found.findings.map((finding) => ({ ...finding, source: origins[finding.source] ?? -1 })),
    // Log connectors fetch only errors, so an empty list of logs still means that logs were searched.
    signals: [...SIGNALS, 'cluster' as const].filter((signal) =>
      telemetry.some((part) =>
        signal === 'logs'
          ? (part.logs ?? part.cluster?.logs[0])
          : signal === 'cluster'
            ? part.cluster
            : part[signal]?.length,
      ),
    ),
  };
  return { analysis, model };
}

/** The diagnosis is not of a snapshot, so each source is one piece of telemetry. */
export function judgeRecovery({ input, question }: { input: EngineInput; question: RecoveryQuestion }): RecoveryCheck {
  return checkRecovery(question, inputOf(input));
}

export function account({ entity, input }: { entity: EntityReference; input: EngineInput }): Account {
  return accountFor(entity, inputOf(input));
}

export function findTrouble({ input, moment }: { input: EngineInput; moment: number | null }): TroubleStart | null {
  return moment === null ? findWorstTrouble(inputOf(input)) : findTroubleAt(inputOf(input), moment);
}

const inputOf = ({ question, sources }: EngineInput): AnalysisInput => ({
  ...question,
  telemetry: sources.flatMap(open),
});

export const survey = ({ input, context }: { input: EngineInput; context: SurveyContext }): SystemSurvey =>
  surveySystem(inputOf(input), context);

export function trial(asked: {
  input: EngineInput;
  check: CustomCheck;
  from: number;
  to: number;
}): Omit<CheckTrial, 'from' | 'to'> {
  return tryCheck(inputOf(asked.input), asked.check, asked.from, asked.to);
}

export function exportSnapshot(input: EngineInput): string {
  return Buffer.from(writeSnapshot(inputOf(input))).toString('base64');
}

export async function importSnapshot(files: UploadedFile[]): Promise<Imported> {
  try {
    const { telemetry, ...question } = redactDeep(
      await readSnapshot(files.map(({ name, base64 }) => ({ name, bytes: Buffer.from(base64, 'base64') }))),
    );
    const counts = SIGNALS.map(
      (signal) => `${signal}: ${telemetry.reduce((sum, part) => sum + (part[signal]?.length ?? 0), 0)}`,
    );
    const description = [...files.map(({ name }) => redactDeep(name)), ...counts].join('\n');
    return { question, description, telemetry: gzipSync(JSON.stringify(telemetry), { level: 1 }) };
  } catch (error) {
    // An error loses its class on the way out of a worker.
    if (error instanceof SnapshotError) return { refusal: { code: error.code, message: error.message } };
    throw error;
  }
}

export function warmUp(): void {
  // There is nothing to do here. The call only makes the thread load this module.
}
