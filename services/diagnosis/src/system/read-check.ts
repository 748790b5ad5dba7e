import { LineCounter, parseDocument, type Document } from 'yaml';
import { z } from 'zod';
import { customCheck, type CustomCheck } from '@inquest/catalogue';
import { InquestError } from '@inquest/contracts';
import { offsetOf } from '@inquest/runtime/yaml';
import { type Fault, faultsIn } from './check-faults';

const MAX_FAULTS = 10;

function refusal(faults: { line: number; message: string }[]): InquestError {
  const errors = faults
    .sort((a, b) => a.line - b.line)
    .slice(0, MAX_FAULTS)
    .map(({ line, message }) => ({ field: 'yaml', line, message: `line ${line}: ${message}` }));
  return new InquestError('INVALID_INPUT', errors.map(({ message }) => message).join('\n'), { errors });
}

function contentOf(document: Document): unknown {
  try {
    return document.toJS();
  } catch (error) {
    throw refusal([{ line: 1, message: `this is not valid YAML: ${(error as Error).message}` }]);
  }
}

function faultsOf(issue: z.core.$ZodIssue): Fault[] {
  if (issue.code !== 'unrecognized_keys') return [issue];
  return issue.keys.map((key) => ({ path: [...issue.path, key], message: 'there is no such field' }));
}

/** Reads an admin's check, or throws an error that names the line of each fault. */
export function readCheck(yaml: string): CustomCheck {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const document = parseDocument(yaml.replace(/\r\n?/g, '\n'), { lineCounter, merge: true, prettyErrors: false });
  const broken = document.errors[0] ?? document.warnings[0];
  if (broken) {
    const cause = broken.code === 'MULTIPLE_DOCS' ? 'a check is one document' : broken.message;
    throw refusal([{ line: lineAt(broken.pos[0]), message: `this is not valid YAML: ${cause}` }]);
  }
  const { data, error } = customCheck.safeParse(contentOf(document), {
    error: ({ input }) => (input === undefined ? 'it is missing' : undefined),
  });
  const faults = data ? faultsIn(data) : error.issues.flatMap(faultsOf);
  if (data && !faults.length) return data;
  throw refusal(
    faults.map(({ path, message }) => ({
      line: lineAt(offsetOf(document, path)),
      message: [z.core.toDotPath(path), message].filter(Boolean).join(': '),
    })),
  );
}
