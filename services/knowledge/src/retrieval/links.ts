import { nameKey } from '../language/terms';
import type { Entry, IndexedDocument } from './base-index';

/** Last first, without the extension and the index page that a published site leaves out. */
function segmentsOf(path: string): string[] {
  const segments = path
    .replace(/\.(md|markdown|mdx|html?|txt|pdf|docx)$/i, '')
    .split(/[/\\]|__/)
    .map(nameKey)
    .filter(Boolean);
  if (segments.length > 1 && /^(readme|index)$/.test(segments.at(-1)!)) segments.pop();
  return segments.reverse();
}

const paths = new WeakMap<IndexedDocument, string[]>();

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/**
 * The topics that a runbook link points at: of the documents whose name ends as its path does, those that agree furthest.
 * A link that fits several equally, as one to a README may, settles nothing by itself.
 */
export function linkedBy(link: string, documents: IndexedDocument[]): Entry[] {
  const [address = '', fragment = ''] = link.trim().split('#');
  const path = decoded(address.replace(/\?.*/s, '').replace(/^\w+:\/\/[^/]*/, ''));
  const wanted = segmentsOf(path);
  const anchor = nameKey(decoded(fragment));
  let [best, linked] = [0, [] as Entry[]];
  for (const document of documents) {
    if (!paths.has(document)) paths.set(document, segmentsOf(document.name));
    const own = paths.get(document)!;
    const differs = own.findIndex((segment, at) => segment !== wanted[at]);
    const agreed = differs < 0 ? own.length : differs;
    if (!agreed) continue;
    const anchored = anchor ? document.topics.findIndex(({ title }) => nameKey(title) === anchor) : -1;
    const fit = agreed + (anchored < 0 ? 0 : 0.5);
    if (fit > best) [best, linked] = [fit, []];
    const position = Math.max(anchored, 0);
    if (fit === best) linked.push({ document, position, topic: document.topics[position]! });
  }
  return linked;
}
