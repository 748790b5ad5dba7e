import { LineCounter, parseAllDocuments } from 'yaml';
import { z } from 'zod';
import { name } from '@inquest/contracts';
import { offsetOf } from '@inquest/runtime/yaml';
import {
  absentEntry,
  declarationEntry,
  rulesEntry,
  SECTIONS,
  type Entry,
  type Path,
  type SectionName,
} from './sections';

export interface Parsed {
  entries: Entry[];
  /** Each reads `file:line: field: cause`. None quotes a value, since that may be a secret. */
  faults: string[];
}

type ReportFault = (path: Path, message: string) => void;

const SECTION_NAMES = Object.keys(SECTIONS) as SectionName[];
const list = z.array(z.unknown()).max(1000).nullish();
const outline = z.object({
  workspace: name.optional(),
  incidentRules: z.unknown().optional(),
  declarations: list,
  ...(Object.fromEntries(SECTION_NAMES.map((section) => [section, list])) as Record<SectionName, typeof list>),
});

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** Replaces `${NAME}` after the YAML is parsed, so that no character in a secret is read as YAML. */
function expandVariables(value: unknown, env: NodeJS.ProcessEnv, reportFault: ReportFault, path: Path = []): unknown {
  if (Array.isArray(value))
    return value.map((item, index) => expandVariables(item, env, reportFault, [...path, index]));
  if (isObject(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, expandVariables(item, env, reportFault, [...path, key])]),
    );
  if (typeof value !== 'string') return value;
  return value.replace(/\$\$\{|\$\{(?:([A-Za-z_]\w*)\})?/g, (found, variable?: string) => {
    if (found === '$${') return '${';
    if (variable && Object.hasOwn(env, variable) && env[variable]) return env[variable];
    reportFault(
      path,
      variable
        ? `the environment variable ${variable} is not set`
        : 'write a variable as ${NAME}, and the text ${ as $${',
    );
    return found;
  });
}

/** Finds the fields that the schema dropped. The API ignores unknown fields, but in a file they are typing mistakes. */
function droppedFields(given: unknown, kept: unknown, path: Path = []): Path[] {
  if (!isObject(given) || !isObject(kept)) return [];
  return Object.keys(given).flatMap((key) => {
    const inner = [...path, Array.isArray(given) ? Number(key) : key];
    return Object.hasOwn(kept, key) ? droppedFields(given[key], kept[key], inner) : [inner];
  });
}

function check<Schema extends z.ZodObject>(
  schema: Schema,
  value: unknown,
  at: Path,
  reportFault: ReportFault,
): z.infer<Schema> | undefined {
  const { data, error } = schema.safeParse(value);
  for (const { path, message } of error?.issues ?? []) reportFault([...at, ...path], message);
  const known = Object.keys(schema.shape);
  const unknown =
    isObject(value) && !Array.isArray(value) ? Object.keys(value).filter((key) => !known.includes(key)) : [];
  for (const key of unknown) reportFault([...at, key], `there is no such field; there are ${known.join(', ')}`);
  for (const path of droppedFields(value, data))
    if (path.length > 1) reportFault([...at, ...path], 'there is no such field');
  return data;
}

function entriesOf(content: unknown, locate: (path: Path) => string, reportFault: ReportFault): Entry[] {
  const file = check(outline, content, [], reportFault);
  if (!file) return [];
  const entry = (section: Entry['section'], schema: z.ZodObject, value: unknown, at: Path): Entry[] => {
    const fields = check(schema, value, at, reportFault);
    return fields
      ? [{ section, workspace: file.workspace, fields, locate: (path = []) => locate([...at, ...path]) }]
      : [];
  };
  return [
    ...SECTION_NAMES.flatMap((section) =>
      (file[section] ?? []).flatMap((value, index) => {
        if (value === null) return [];
        const schema = isObject(value) && 'absent' in value ? absentEntry : SECTIONS[section].schema;
        return entry(section, schema, value, [section, index]);
      }),
    ),
    ...(file.declarations ?? []).flatMap((value, index) =>
      value === null ? [] : entry('declarations', declarationEntry, value, ['declarations', index]),
    ),
    ...((file.incidentRules ?? null) === null
      ? []
      : entry('incidentRules', rulesEntry, file.incidentRules, ['incidentRules'])),
  ];
}

export function parseFile(file: string, text: string, env: NodeJS.ProcessEnv): Parsed {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;
  const faults: string[] = [];
  const documents = parseAllDocuments(text.replace(/\r\n?/g, '\n'), { lineCounter, merge: true, prettyErrors: false });
  const entries = [...documents].flatMap((document) => {
    // The parser's own messages may quote the file.
    const error = document.errors[0] ?? document.warnings[0];
    if (error) {
      faults.push(`${lineAt(error.pos[0])}: this is not valid YAML (${error.code.toLowerCase().replaceAll('_', ' ')})`);
      return [];
    }
    const locate = (path: Path): string =>
      [lineAt(offsetOf(document, path)), z.core.toDotPath(path)].filter(Boolean).join(': ');
    const reportFault: ReportFault = (path, message) => faults.push(`${locate(path)}: ${message}`);
    let content: unknown;
    try {
      content = expandVariables(document.toJS() ?? {}, env, reportFault);
    } catch {
      reportFault([], 'an alias has no anchor, holds itself or is used too often; quote a value that starts with *');
      return [];
    }
    return entriesOf(content, locate, reportFault);
  });
  return { entries, faults };
}
