import type { CallToolResult } from '@modelcontextprotocol/client';
import { redactDeep } from '@inquest/redaction';
import type { ToolResult } from '../tool/connector';
import { parseJson } from '../logs/line';

function textOfBlock(block: CallToolResult['content'][number]): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return `[link to ${block.uri}]`;
  if (block.type === 'resource')
    return 'text' in block.resource ? block.resource.text : `[${block.resource.uri}, binary, not kept]`;
  return `[${block.mimeType}, not kept]`;
}

export function textsOf({ content }: CallToolResult): string[] {
  return content.map(textOfBlock).filter((text) => text.trim());
}

/** `url` is left out, because it is often an API's address, or the thing that the tool was asked about. */
const PAGE_FIELDS = ['permalink', 'html_url', 'web_url', 'webUrl', 'deeplink', 'link'];

/** Python's SDK wraps a value that is no object, since structured content once had to be one. */
function structureOf({ structuredContent: given }: CallToolResult): unknown {
  const fields = Object(given) as Record<string, unknown>;
  return Object.keys(fields).length === 1 && 'result' in fields ? fields.result : given;
}

/** Finds the first web page that a result links to, in a resource link or in a field of the object that it returns. */
export function pageOf(result: CallToolResult): string | undefined {
  const [text = ''] = textsOf(result);
  const fields = Object(structureOf(result) ?? (text.startsWith('{') && parseJson(text))) as Record<string, unknown>;
  return [
    ...result.content.flatMap((block) => (block.type === 'resource_link' ? block.uri : [])),
    ...PAGE_FIELDS.map((name) => fields[name]),
  ].find((uri): uri is string => typeof uri === 'string' && /^https?:\/\/\S{1,2000}$/.test(uri));
}

/** MCP advises servers to repeat structured content as text, whole or one item per block. This keeps only one copy. */
function textOf(result: CallToolResult): string {
  const structure = structureOf(result);
  if (structure === undefined) return textsOf(result).join('\n');
  const copies = new Set(
    [structure, ...(Array.isArray(structure) ? structure : [])].map((each) => JSON.stringify(each)),
  );
  const texts = textsOf(result).filter(
    (text) => !copies.has(JSON.stringify(text)) && !copies.has(JSON.stringify(parseJson(text))),
  );
  return [...texts, typeof structure === 'string' ? structure : JSON.stringify(redactDeep(structure))].join('\n');
}

export function toToolResult(result: CallToolResult): ToolResult {
  const text = textOf(result);
  if (result.isError)
    return { status: 'failed', error: text || 'The tool reported an error, and gave no reason.', retryable: false };
  if (text.length <= 100 && /^\s*(?:\[\s*\]|\{\s*\}|null)?\s*$/.test(text))
    return { status: 'empty', note: 'The tool returned nothing.' };
  return { status: 'ok', excerpt: text };
}
