import { stripVTControlCharacters } from 'node:util';
import type { DocumentFormat } from '@inquest/contracts';
import { readHtmlText, readText } from './text';
import { Unreadable } from './unreadable';

const READERS: Record<DocumentFormat, (bytes: Uint8Array) => Promise<string>> = {
  markdown: readText,
  text: readText,
  html: async (bytes) => (await import('./html')).htmlToMarkdown(await readHtmlText(bytes)),
  pdf: async (bytes) => (await import('./pdf')).readPdf(bytes),
  docx: async (bytes) => (await import('./docx')).readDocx(bytes),
};

/** Every format becomes Markdown, which is all that indexing, checks and the editor know. */
export async function readDocument(format: DocumentFormat, bytes: Uint8Array): Promise<string> {
  const text = bytes.length ? await READERS[format](bytes) : '';
  const markdown = stripVTControlCharacters(text)
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00a0', ' ')
    .replaceAll('\0', '')
    .normalize('NFC');
  if (!/[\p{L}\p{N}]/u.test(markdown)) throw new Unreadable('This document has no text.');
  return markdown;
}
