import { nameKey, tokenize } from '../language/terms';
import type { IndexedDocument } from './base-index';

export interface Linked {
  document: IndexedDocument;
  /** The topic that the link's anchor names, if it names one. */
  position: number | null;
}

/** This is the length of `troubleshooting`. A longer name is several words run together. */
const LONGEST_PLAIN_WORD = 15;

/**
 * Lists a path's segments, the last first. The extension and the index page are dropped, as a published site drops
 * them.
 */
function segmentsOf(path: string): string[] {
  const segments = path
    .replace(/\.(md|markdown|mdx|html?|txt|pdf|docx)$/i, '')
    .split(/[/\\]|__/)
    .filter(nameKey);
  if (segments.length > 1 && /^(readme|_?index)$/i.test(segments.at(-1) ?? '')) segments.pop();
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

/** Finds the documents whose path ends like a runbook link's path, and keeps those that match the most segments. */
export function linkedBy(link: string, documents: IndexedDocument[]): Linked[] {
  const [address = '', fragment = ''] = link.trim().split('#');
  const segments = segmentsOf(decoded(address.replace(/\?.*/s, '').replace(/^\w+:\/\/[^/]*/, '')));
  const wanted = segments.map(nameKey);
  const anchor = nameKey(decoded(fragment));
  // Sites move pages between folders, so a distinctive name may match in any folder. But `kafka/overview` is not
  // `redis/overview`.
  const distinctive = tokenize(segments[0] ?? '').length > 1 || (wanted[0] ?? '').length > LONGEST_PLAIN_WORD;
  let best = 0;
  let linked: Linked[] = [];
  for (const document of documents) {
    const own = paths.get(document) ?? segmentsOf(document.name).map(nameKey);
    paths.set(document, own);
    if (!own.length || own[0] !== wanted[0]) continue;
    const differs = own.findIndex((segment, at) => segment !== wanted[at]);
    const anchored = anchor ? document.topics.findIndex(({ title }) => nameKey(title) === anchor) : -1;
    if (differs === 1 && wanted.length > 1 && !distinctive && anchored < 0) continue;
    const fit = (differs < 0 ? own.length : differs) + (anchored < 0 ? 0 : 0.5);
    if (fit > best) {
      best = fit;
      linked = [];
    }
    if (fit === best) linked.push({ document, position: anchored < 0 ? null : anchored });
  }
  return linked;
}
