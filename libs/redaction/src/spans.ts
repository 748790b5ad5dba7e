import { REDACTED } from './names';

/** A part of a text, from `start` up to `end`. */
export interface Span {
  start: number;
  end: number;
}

/** Spans that overlap or touch become one mark. */
export function hideSpans(text: string, spans: Span[]): string {
  let hidden = '';
  let position = 0;
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    if (start > position || !hidden) hidden += text.slice(position, start) + REDACTED;
    position = Math.max(position, end);
  }
  return hidden + text.slice(position);
}
