import { redact } from './redact';

const isInWord = (code: number): boolean => (code > 0x20 && code < 0x7f) || (code >= 0xd800 && code <= 0xdbff);

/**
 * Redacts a model's reply as it arrives. Give the function each piece, and pass on what it returns. It holds back the
 * word in progress, since a secret may span pieces, so the last word is for the finished message to supply.
 */
export function streamRedactor(): (piece: string) => string {
  let [received, sent] = ['', ''];
  return (piece) => {
    let end = piece.length;
    while (end > 0 && isInWord(piece.charCodeAt(end - 1))) end--;
    const settled = end > 0 ? redact(received + piece.slice(0, end)) : sent;
    received += piece;
    // If later text has changed how the earlier reads, nothing more is safe to add.
    if (!settled.startsWith(sent)) return '';
    const fresh = settled.slice(sent.length);
    sent = settled;
    return fresh;
  };
}
