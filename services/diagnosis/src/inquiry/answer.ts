import { suspect, type Hypothesis, type Statement } from '@inquest/contracts';
import { readSentence, sentencesOf, splitProse } from './sentence';

export interface Answer {
  statements: Statement[];
  hypotheses: { text: string; state: Hypothesis['state']; cites: number[] }[];
  foundNoCause: boolean;
  /** Part of the answer was too long, and was dropped. */
  shortened: boolean;
}

type Kind = 'diagnosis' | 'reply';

const MAX_STATEMENTS = 100;
const MAX_HYPOTHESES = 12;
/** A longer line is dropped and not cut, because half a sentence or half a command may mean the opposite. */
const MAX_LINE = 4000;
const MAX_BLOCK = 16_000;

const TAG =
  /^\**(CAUSE|CLAIM|NEXT|HYPOTHESIS)(?:[ (]+(open|supported|ruled[ _-]?out)\)?)?\**\s*[:：](?:\*+(?=\s))?\s*/i;
/** A quotation mark, a heading's mark or a bullet. Each has a space after it, which `--force` and `*.log` have not. */
const MARKERS = /^\s*(?:(?:>|#{1,6}|[*+-]|\d+[.)]) +|• *)*/;
const FENCE = /^(?<lead>.*?)(?<fence>`{3,}|(?<=^\s*)~{3,})[\w +-]*$/;
const NO_CAUSE = /^(none|unknown|inconclusive|n\/a|无|未知)(?![\w-])/i;

const withoutMarkers = (line: string): string => line.replace(MARKERS, '').trim();

/** The lines of prose and the fenced blocks of code, in order. A block that was never closed may be half a command. */
function partsOf(text: string, cutShort: boolean): ({ line: string } | { code: string })[] {
  const lines = text.split(/\r?\n/);
  const parts: ReturnType<typeof partsOf> = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const { lead = '', fence } = (line.length <= MAX_LINE && FENCE.exec(line)?.groups) || {};
    if (!fence || lead.includes(fence)) {
      parts.push({ line });
      continue;
    }
    const body: string[] = [];
    const closing = new RegExp(`^\\s*${fence}+\\s*(?:\\[E\\d+\\]\\s*)*$`);
    const indent = new RegExp(`^ {0,${withoutMarkers(lead) ? 0 : lead.length}}`);
    for (at++; at < lines.length && !closing.test(lines[at] ?? ''); at++)
      body.push((lines[at] ?? '').replace(indent, ''));
    parts.push({ line: lead });
    // Some models put their whole answer in a fence.
    if (body.some((each) => /^(?:CAUSE|CLAIM|NEXT|HYPOTHESIS)\b.{0,12}:/.test(each)))
      parts.push(...body.map((each) => ({ line: each })));
    else if (at < lines.length || !cutShort) parts.push({ code: body.join('\n').replace(/^\n+/, '').trimEnd() });
  }
  return parts;
}

/**
 * Reads the lines that the prompt asks for. In a reply, every line is a claim. In a diagnosis, a line with neither a
 * tag nor a citation is ignored. `cutShort` means that the model was stopped in its last line.
 */
export function readAnswer(text: string, kind: Kind, cutShort = false): Answer {
  const answer: Answer = { statements: [], hypotheses: [], foundNoCause: false, shortened: false };
  let introduction: Statement | undefined;
  for (const part of partsOf(cutShort ? text.slice(0, text.lastIndexOf('\n') + 1) : text, cutShort)) {
    if ('code' in part ? part.code.length > MAX_BLOCK : part.line.length > MAX_LINE) answer.shortened = true;
    else if ('code' in part) addCode(part.code, introduction, kind, answer);
    else if (part.line.trim()) {
      const before = answer.statements.length;
      readLine(withoutMarkers(part.line), kind, answer);
      introduction = answer.statements.slice(before).at(-1);
    }
  }
  const worded = ({ text: words }: { text: string }): boolean => /[\p{L}\p{N}]/u.test(words);
  const statements = answer.statements.filter((statement) => statement.command ?? worded(statement));
  return {
    foundNoCause: answer.foundNoCause,
    shortened: answer.shortened || statements.length > MAX_STATEMENTS,
    statements: statements.slice(0, MAX_STATEMENTS),
    hypotheses: answer.hypotheses.filter(worded).slice(0, MAX_HYPOTHESES),
  };
}

/** No check reads a block of code, so it is always advice, and never part of a verified claim. */
function addCode(command: string, introduction: Statement | undefined, kind: Kind, answer: Answer): void {
  if (!command || (kind === 'diagnosis' && !introduction)) return;
  if (introduction?.kind === 'suggestion' && !introduction.command) introduction.command = command;
  else answer.statements.push({ kind: 'suggestion', text: '', cites: [], command });
}

function readLine(line: string, kind: Kind, answer: Answer): void {
  const [prefix = '', tag = '', state = 'open'] = TAG.exec(line) ?? [];
  // The bold that opened before the tag may close at the end of the line.
  const body = (/^\*\*[^*]*$/.test(prefix) ? line.replace(/\*\*(?=[^*]*$)/, '') : line).slice(prefix.length);
  const is = (name: string): boolean => tag.toUpperCase() === name;
  if (is('HYPOTHESIS')) {
    const { text, cites } = readSentence(body);
    const named = /^r/i.test(state) ? 'ruled_out' : (state.toLowerCase() as Hypothesis['state']);
    answer.hypotheses.push({ text, cites, state: named });
  } else if (is('NEXT')) {
    answer.statements.push({ kind: 'suggestion', ...readSentence(body) });
  } else if (is('CAUSE') && kind === 'diagnosis') {
    readCause(body, answer);
  } else {
    for (const { command, ...claim } of sentencesOf(body).map(readSentence)) {
      if (!tag && !claim.cites.length && kind === 'diagnosis') continue;
      answer.statements.push({ kind: 'claim', ...claim });
      if (command && kind === 'reply') addCode(command, undefined, kind, answer);
    }
  }
}

function readCause(body: string, answer: Answer): void {
  if (answer.foundNoCause || answer.statements.some(({ kind }) => kind === 'cause')) return;
  const [first = '', ...rest] = splitProse(body, /[|｜]/g);
  const blames = readSentence(first).text;
  if (NO_CAUSE.test(blames)) return void (answer.foundNoCause = true);
  const fault = suspect.shape.fault.safeParse(readSentence(rest[0] ?? '').text.toLowerCase());
  const sentence = readSentence(rest.slice(fault.success || rest.length > 1 ? 1 : 0).join('|'));
  answer.statements.push({
    kind: 'cause',
    blames,
    fault: fault.data,
    text: sentence.text || blames,
    cites: readSentence(body).cites,
  });
}
