import { parseArgs } from 'node:util';
import type { RunbookCheck } from '@inquest/contracts';
import { wordsOf } from './shell';

type Call = NonNullable<RunbookCheck['call']>;

const text = (short?: string): { type: 'string'; short?: string } => ({ type: 'string', ...(short && { short }) });
const flag = (short?: string): { type: 'boolean'; short?: string } => ({ type: 'boolean', ...(short && { short }) });

/**
 * Any other option, such as `--context`, `--as` or `--raw`, changes what is read, so such a command is left for a
 * person to run.
 */
const OPTIONS = {
  namespace: text('n'),
  selector: text('l'),
  container: text('c'),
  previous: flag('p'),
  'all-namespaces': flag('A'),
  // These change only how the answer is shown.
  output: text('o'),
  tail: text(),
  since: text(),
  'sort-by': text(),
  follow: flag('f'),
  watch: flag('w'),
  timestamps: flag(),
  'show-labels': flag(),
  'no-headers': flag(),
};
const NAME = /^[a-z\d][a-z\d.:-]*$/;

function parse(
  words: string[],
): ReturnType<typeof parseArgs<{ options: typeof OPTIONS; allowPositionals: true }>> | null {
  try {
    // kubectl reads `-n=shop` as `-n shop`.
    const args = words.flatMap((word) => (/^-[a-z]=/.test(word) ? [word.slice(0, 2), word.slice(3)] : word));
    return parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch {
    return null;
  }
}

/** The read-only tool call that does what a `kubectl get`, `describe` or `logs` does. Null for anything else. With no namespace, the tool reads the alert's. */
export function kubernetesCall(command: string): Call | null {
  const [program, ...words] = wordsOf(command) ?? [];
  const parsed = program === 'kubectl' || program === 'oc' ? parse(words) : null;
  if (!parsed) return null;
  const { namespace, selector, container, previous } = parsed.values;
  const [verb, target = '', ...rest] = parsed.positionals;
  const [first = '', second, ...extra] = target.split('/').concat(rest);
  const resource = first.toLowerCase();
  const call = (tool: string, given: Record<string, unknown>): Call | null => {
    const { selector: _selector, previous: _previous, ...names } = given;
    if (extra.length || !Object.values(names).every((name) => name === undefined || NAME.test(String(name))))
      return null;
    return {
      connectionKind: 'kubernetes',
      tool,
      arguments: Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
    };
  };

  if (verb === 'logs') {
    if (selector || (target.includes('/') && !/^(po|pods?)$/.test(first))) return null;
    const [pod, positionalContainer] = target.includes('/') ? [second, undefined] : [first, second];
    return call('logs', { namespace, pod, container: container ?? positionalContainer, previous });
  }
  if (
    /^secrets?\b/.test(resource) ||
    resource === 'all' ||
    parsed.values.follow ||
    /[<>${}]/.test(String(selector ?? ''))
  )
    return null;
  if (verb === 'describe' && second) return call('describe', { resource, namespace, name: second });
  return verb === 'get' ? call('get', { resource, namespace, name: second, selector }) : null;
}
