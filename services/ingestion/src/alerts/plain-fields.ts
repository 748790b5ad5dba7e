import { isSecretName, redact } from '@inquest/redaction';

/** Fields within these sizes cannot exceed any limit on a label, an annotation or a context. */
const MAX_TEXT = 1000;
const MAX_FIELDS = 30;
const REMEMBERED = 10_000;

function cachePasses(test: (text: string) => boolean): (text: string) => boolean {
  const passed = new Set<string>();
  return (text) => {
    if (passed.has(text)) return true;
    if (text.length > MAX_TEXT || !test(text)) return false;
    if (passed.size >= REMEMBERED) passed.clear();
    passed.add(text);
    return true;
  };
}

const isPlainText = cachePasses((text) => redact(text) === text);
// Whether `value` is a secret depends on the field beside it.
const isPlainName = cachePasses((name) => name !== 'value' && !isSecretName(name) && isPlainText(name));

/**
 * Whether these are a few short texts that redaction would not change. The checks are cached, because an alert storm
 * repeats the same texts.
 */
export function isPlain(fields: Record<string, unknown>): boolean {
  let count = 0;
  for (const name in fields) {
    const value = fields[name];
    if (++count > MAX_FIELDS || typeof value !== 'string' || !isPlainName(name) || !isPlainText(value)) return false;
  }
  return true;
}
