import type { Labels, RunbookCheck } from '@inquest/contracts';
import { outline, sectionsIn, type Block } from '../indexing/outline';
import { kubernetesCall } from './kubectl';
import { queryCheck, type QueryLanguage } from './queries';
import { commandsIn, fillCommand, variablesSetIn } from './shell';

export const MAX_CHECKS = 30;
/** A longer code block is a script or a dump, and not a check. */
const MAX_BLOCK_CHARACTERS = 8000;
const MAX_BLOCKS = 100;
const QUERY_BLOCK: Record<string, QueryLanguage | undefined> = {
  promql: 'promql',
  prometheus: 'promql',
  metricsql: 'promql',
  logql: 'logql',
  loki: 'logql',
};
const SCRIPT_BLOCK = /^(sh|bash|zsh|shell)$/;
const SQL_BLOCK = /^(t|p|pg|pl|my|postgre)?sql$|^(postgres|plpgsql)$/;
/**
 * Blocks in these languages hold settings or output. Any other language may be only an editor's default, as Notion's
 * `jsx` is.
 */
const DATA_BLOCK = /^(ya?ml|json\w*|toml|ini|xml|html|hcl|diff|logs?|csv|mermaid|dockerfile)$/;
/**
 * Any single word is valid PromQL, so a block with no language must have a name like a metric's, a matcher or a range.
 */
const LOOKS_LIKE_QUERY = /^[a-z]\w*[_:]\w[\w:]*(\s*[<>=!]|\s*$)|\{[^{}]*["`][^{}]*\}|\w\[\d+[smhd]\]|\([a-z]\w*_\w+\)/;
/** Filters that only shorten what a command prints. */
const DISPLAY_FILTER = /\s*\|\s*(e?grep|head|tail|less|more)\b[^|;&<>$`]*$/;
/** A check reads only the alert's namespace, so this option is removed from the text that is shown. */
const ALL_NAMESPACES = /\s+(?:-A|--all-namespaces)(?=\s|$)/;

/** Queries are separated by blank lines, or else stand one on a line. Null if the paragraph is neither. */
function queriesIn(paragraph: string, languages: QueryLanguage[], labels: Labels): RunbookCheck[] | null {
  const check = (text: string): RunbookCheck | undefined =>
    languages.flatMap((language) => queryCheck(language, text, labels) ?? [])[0];
  const whole = check(paragraph);
  const each = whole ? [whole] : paragraph.split('\n').map((line) => check(line.trim()));
  return each.every((found) => found !== undefined) ? each : null;
}

function commandCheck(command: string): RunbookCheck {
  const unfiltered = command.replace(DISPLAY_FILTER, '');
  const call = kubernetesCall(unfiltered);
  // A check that runs is shown exactly as it runs.
  return { language: 'shell', text: call ? unfiltered.replace(ALL_NAMESPACES, '') : command, call };
}

function checksIn({ language, text }: Block['code'][number], labels: Labels): RunbookCheck[] {
  const paragraphs = text
    .replace(/^\s*#.*$/gm, '\n')
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.trim())
    .filter(Boolean);
  const declared = Object.hasOwn(QUERY_BLOCK, language) ? QUERY_BLOCK[language] : undefined;
  if (declared)
    return paragraphs.flatMap(
      (paragraph) => queriesIn(paragraph, [declared], labels) ?? [{ language: declared, text: paragraph, call: null }],
    );

  // A key of YAML, such as `max_size:`, is a valid name for a metric.
  const queries = paragraphs.map((paragraph) =>
    LOOKS_LIKE_QUERY.test(paragraph) && !/:$/m.test(paragraph)
      ? queriesIn(
          paragraph,
          paragraph.startsWith('{') && !paragraph.includes('__name__') ? ['logql'] : ['promql', 'logql'],
          labels,
        )
      : null,
  );
  if (queries.every((found) => found !== null)) return queries.flat();
  if (SQL_BLOCK.test(language)) return [{ language: 'shell', text: text.trim(), call: null }];
  if (DATA_BLOCK.test(language)) return [];
  const variables = variablesSetIn(text);
  return commandsIn(text, SCRIPT_BLOCK.test(language)).map((command) =>
    commandCheck(fillCommand(command, labels, variables)),
  );
}

/** What a runbook's code blocks say to run, in order, for this alert. It stops at the first check over the limit. */
export function checksOf(chunks: string[], labels: Labels): RunbookCheck[] {
  const code = sectionsIn(outline(chunks.join('\n\n')))
    .flatMap(({ blocks }) => blocks.flatMap((block) => block.code))
    .filter(({ text }) => text.length <= MAX_BLOCK_CHARACTERS)
    .slice(0, MAX_BLOCKS);
  const checks = new Map<string, RunbookCheck>();
  for (const block of code) {
    for (const check of checksIn(block, labels)) checks.set(check.text, check);
    if (checks.size > MAX_CHECKS) break;
  }
  return [...checks.values()].slice(0, MAX_CHECKS + 1);
}
