import type {
  Analysis,
  Checkpoint,
  Declaration,
  DiagnosticEvent,
  DiagnosticStatus,
  Evidence,
  Hypothesis,
  Message,
  PlanOrigin,
  Recovery,
  SimilarCase,
  Step,
  Verdict,
} from '@inquest/contracts';
import { newId } from '@inquest/db';

export interface StoredStep extends Step {
  key: string;
  evidenceNumber: number;
  result: unknown;
}

export const isOpen = ({ status }: StoredStep): boolean => status === 'running' || status === 'awaiting_approval';

/** An event without its run and time, which are added when its entry is written. */
export type EventBody<Event = DiagnosticEvent> = Event extends DiagnosticEvent ? Omit<Event, 'runId' | 'time'> : never;

export interface DiagnosticPatch {
  status: DiagnosticStatus;
  partial: boolean;
  planOrigin: PlanOrigin;
  troubleFrom: Date;
  troubleTo: Date | null;
  verdict: Verdict;
  headline: string;
  analysis: Analysis;
  analysedStepIds: string[];
  declarations: Declaration[];
  similarCases: SimilarCase[];
  hypotheses: Hypothesis[];
  recovery: Recovery;
  reportId: string;
  reportMessageId: string;
  error: string | null;
  settled: boolean;
  verdictAt: string;
  finishedAt: string;
}

export interface RunPatch {
  status: DiagnosticStatus;
  admitted: boolean;
  experienceIds: string[];
  error: string | null;
  startedAt: string;
  finishedAt: string;
}

/** Changes to one diagnostic that commit together. Each step and each piece of evidence is also announced as an event. */
export interface Entry {
  steps?: StoredStep[];
  evidence?: Evidence[];
  checkpoints?: Checkpoint[];
  messages?: Message[];
  events?: EventBody[];
  diagnostic?: Partial<DiagnosticPatch>;
  run?: Partial<RunPatch>;
}

export function messageEntry(fields: Omit<Message, 'id' | 'createdAt'>): Entry & { messages: [Message] } {
  const message = { id: newId(), ...fields, createdAt: new Date().toISOString() };
  return { messages: [message], events: [{ type: 'message', channel: 'message', message }] };
}

export const questionEntry = (runId: string, content: string, userId: string | null): Entry & { messages: [Message] } =>
  messageEntry({ runId, role: 'user', content, userId, reportId: null });

export function publicStep({ key: _key, evidenceNumber: _number, result: _result, ...step }: StoredStep): Step {
  return step;
}

export function eventsOf({ steps = [], evidence = [], events = [] }: Entry, runId: string): DiagnosticEvent[] {
  const time = new Date().toISOString();
  const bodies: EventBody[] = [
    ...steps.map((step) => ({ type: 'tool.call', channel: 'tool', step: publicStep(step) }) as const),
    ...evidence.map((item) => ({ type: 'reference.source', channel: 'reference', evidence: item }) as const),
    ...events,
  ];
  return bodies.map((body) => ({ ...body, runId, time }));
}
