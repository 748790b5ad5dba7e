export const MAX_DOCUMENT_BYTES = 20 * 2 ** 20;
/** It must fit in one request, as base64. */
export const MAX_ARCHIVE_BYTES = 32 * 2 ** 20;

export const isArchive = (name: string): boolean => /\.zip$/i.test(name);

export const DOCUMENT_TYPES = ['runbook', 'case', 'general'] as const;

export const DOCUMENT_FORMATS = ['markdown', 'text', 'html', 'pdf', 'docx'] as const;
export type DocumentFormat = (typeof DOCUMENT_FORMATS)[number];

export const DOCUMENT_EXTENSIONS: Record<DocumentFormat, string[]> = {
  markdown: ['.md', '.markdown', '.mdx'],
  text: ['.txt', '.text'],
  html: ['.html', '.htm'],
  pdf: ['.pdf'],
  docx: ['.docx'],
};

export function formatOfName(name: string): DocumentFormat | undefined {
  const lower = name.toLowerCase();
  return DOCUMENT_FORMATS.find((format) => DOCUMENT_EXTENSIONS[format].some((ending) => lower.endsWith(ending)));
}
