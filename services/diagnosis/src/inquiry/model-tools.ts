import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { itemAt } from '@inquest/analysis';
import { InquestError, type Evidence } from '@inquest/contracts';
import { Database } from '@inquest/db';
import type { ChatMessage, ToolCall } from '@inquest/llm';
import { redactDeep } from '@inquest/redaction';
import { Rpc } from '@inquest/rpc';
import { callWithRetries } from '../steps/call-with-retries';
import { requestFor, type ToolRequest } from '../steps/plan';
import { STEP_WORDING } from '../steps/step-wording';
import { EXCERPT_LIMIT, failed, keyOf, runStep, type StepRequest } from '../steps/steps';
import { ToolCalls, type ToolResult } from '../steps/tool-calls';
import type { ActiveRun } from '../steps/active-run';
import { addressesIn } from './addresses';
import { asData, describe } from './prompt';
import { describeEntity } from './system-view';
import { DESCRIBE_ENTITY, READ_EVIDENCE, type Toolbox } from './toolbox';

const MAX_ARGUMENTS_LENGTH = 20_000;
const readArguments = z.object({ evidence: z.coerce.string().regex(/^E?\d+$/i), offset: z.int().min(0).default(0) });
const describeArguments = z.object({ name: z.string().trim().min(1).max(300) });

/** A step to run, evidence that is already at hand, or the reason why nothing is run. */
type Intent = { request: StepRequest } | { evidence: Evidence } | { refusal: string };

export function argumentsOf({ function: { arguments: text } }: ToolCall): Record<string, unknown> | null {
  try {
    const parsed: unknown = text.length > MAX_ARGUMENTS_LENGTH ? null : JSON.parse(text.trim() || '{}');
    return z.record(z.string(), z.unknown()).parse(parsed);
  } catch {
    return null;
  }
}

export interface Round {
  round: number;
  toolbox: Toolbox;
  /** What people have asked in this conversation. */
  questions: string[];
  /** How many of the calls may still run. */
  allowance: number;
  /** The tokens that all of this round's results may take together. */
  tokens: number;
}

/**
 * Planted text could make a model send what it has read to any server, inside a URL. A URL that the model only copied
 * leaks nothing. The results of its own calls are no source to copy from, because they can echo what it wrote.
 */
function makesUpAddress({ journal }: ActiveRun, args: object, questions: string[]): boolean {
  const own = new Set(journal.allSteps.filter(({ origin }) => origin === 'model').map(({ id }) => id));
  const given = journal.evidence.filter(({ stepId }) => !own.has(stepId ?? '')).map(({ excerpt }) => excerpt);
  return addressesIn(args).some((address) => ![...questions, ...given].some((text) => text.includes(address)));
}

/** Every finished step has evidence, even one that failed. */
function evidenceOf({ journal }: ActiveRun, step: { id: string }): Evidence {
  const evidence = journal.evidence.find(({ stepId }) => stepId === step.id);
  if (!evidence) throw new Error(`Step ${step.id} has no evidence.`);
  return evidence;
}

/** Answers a model's tool calls. Nothing outside the toolbox is ever run. */
@Injectable()
export class ModelTools {
  constructor(
    private readonly toolCalls: ToolCalls,
    private readonly rpc: Rpc,
    private readonly db: Database,
  ) {}

  async answer(active: ActiveRun, calls: ToolCall[], round: Round): Promise<ChatMessage[]> {
    const { journal } = active;
    const intents = calls.map((call, index): Intent =>
      index < round.allowance ? this.intentOf(active, call, round) : { refusal: 'the limit on tool calls was reached' },
    );
    const requests = intents.flatMap((intent) => ('request' in intent ? [intent.request] : []));
    const size = Math.floor(round.tokens / calls.length);
    const reads = new Map(requests.filter(({ kind }) => kind === 'read').map((request) => [keyOf(request), request]));
    await Promise.all(
      [...reads.values()].map((request) =>
        request.tool === DESCRIBE_ENTITY.name
          ? this.lookUp(active, request)
          : this.read(active, request, Math.min(EXCERPT_LIMIT, size * 2)),
      ),
    );
    await this.toolCalls.runAll(
      active,
      requests.filter((request): request is ToolRequest => request.kind === 'tool'),
    );

    return intents.map((intent, index) => {
      const reply = (content: string): ChatMessage => ({
        role: 'tool',
        tool_call_id: itemAt(calls, index).id,
        content,
      });
      if ('refusal' in intent) return reply(`Not run: ${intent.refusal}.`);
      if ('evidence' in intent) return reply(asData(describe(intent.evidence, size)));
      const step = journal.steps.find(({ key }) => key === keyOf(intent.request));
      if (!step) throw new Error('A tool call of the model left no step.');
      const text = asData(describe(evidenceOf(active, step), size));
      return reply(step.round < round.round ? `This call was made before, and gave:\n${text}` : text);
    });
  }

  private intentOf(active: ActiveRun, call: ToolCall, { round, toolbox, questions }: Round): Intent {
    const { journal } = active;
    const { name } = call.function;
    const tool = toolbox.byName.get(name);
    if (!tool && name !== READ_EVIDENCE.name && name !== DESCRIBE_ENTITY.name)
      return { refusal: 'there is no such tool' };
    const args = argumentsOf(call);
    if (!args) return { refusal: 'the arguments must be a JSON object' };
    if (tool?.connectionKind === 'mcp' && tool.access === 'read' && makesUpAddress(active, args, questions))
      return { refusal: 'a web address must be copied from a question or from the opening evidence' };
    if (tool) return { request: requestFor(tool, { origin: 'model', round, arguments: redactDeep(args) }) };
    if (name === DESCRIBE_ENTITY.name) {
      const entity = describeArguments.safeParse(args).data;
      if (!entity) return { refusal: 'give the name of an entity' };
      return { request: { kind: 'read', origin: 'model', round, tool: name, arguments: redactDeep(entity) } };
    }

    const asked = readArguments.safeParse(args).data;
    const evidence = journal.evidence.find(({ number }) => number === Number(asked?.evidence.replace(/^E/i, '')));
    if (!asked || !evidence) return { refusal: 'there is no such evidence' };
    const step = journal.allSteps.find(({ id }) => id === evidence.stepId);
    const resultId = evidence.kind === 'result' && (step?.result as ToolResult | null)?.resultId;
    if (!step || !resultId) return { evidence: { ...evidence, excerpt: evidence.excerpt.slice(asked.offset) } };
    const { connectionId, connectionName } = step;
    return {
      request: {
        kind: 'read',
        origin: 'model',
        round,
        tool: name,
        connectionId,
        connectionName,
        arguments: { resultId, offset: asked.offset },
      },
    };
  }

  /** Describes an entity from the system model. The evidence can be cited for a dependency, but not to show a fault. */
  private async lookUp({ journal, diagnostic, analysis, language }: ActiveRun, request: StepRequest): Promise<void> {
    const { name } = describeArguments.parse(request.arguments);
    const words = STEP_WORDING[language];
    await runStep(journal, request, async () => {
      const lines = await describeEntity(
        this.db,
        diagnostic.fromSnapshot ? null : diagnostic.workspaceId,
        analysis,
        name,
      );
      const status = lines.length ? 'ok' : 'empty';
      const excerpt = lines.join('\n').slice(0, EXCERPT_LIMIT) || words.noEntity;
      return { status, evidence: [{ kind: 'discovery', status, title: words.systemModel, excerpt }] };
    });
  }

  /** What is read becomes evidence of its own, so that a claim about it can be checked. */
  private async read(active: ActiveRun, request: StepRequest, length: number): Promise<void> {
    const { journal, diagnostic } = active;
    const { resultId, offset } = request.arguments as { resultId: string; offset: number };
    const step = journal.allSteps.find(({ result }) => (result as ToolResult | null)?.resultId === resultId);
    if (!step) throw new Error(`No step has the result ${resultId}.`);
    const { kind, title, source, query, from, to, link } = evidenceOf(active, step);
    await runStep(journal, request, async () => {
      const input = { diagnosticId: diagnostic.id, resultId, offset, length: Math.max(1, length) };
      const reply = await callWithRetries(this.rpc, active, 'readToolResult', input);
      if (reply instanceof InquestError) return failed(reply, { kind, title });
      const status = reply.text ? 'ok' : 'empty';
      const part = `${title} (${offset}–${offset + reply.text.length} / ${reply.totalLength})`;
      return {
        status,
        result: { resultId },
        evidence: [{ kind, status, title: part, source, query, from, to, link, excerpt: reply.text }],
      };
    });
  }
}
