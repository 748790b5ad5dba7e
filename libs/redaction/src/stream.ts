import { redact } from './redact';

const isInWord = (code: number): boolean => (code > 0x20 && code < 0x7f) || (code >= 0xd800 && code <= 0xdbff);

/** No rule needs this many characters to recognise a secret. */
const CONTEXT = 1000;

/**
 * Redacts a model's reply as it arrives. Give the function each piece, and pass on what it returns. It holds back the
 * word in progress, because a secret may span pieces. The last word therefore appears only in the finished message.
 */
export function streamRedactor(): (piece: string) => string {
  let received = '';
  let sent = '';
  let stopped = false;
  return (piece) => {
    if (stopped) return '';
    let end = piece.length;
    while (end > 0 && isInWord(piece.charCodeAt(end - 1))) end--;
    const settled = end > 0 ? redact(received + piece.slice(0, end)) : sent;
    received += piece;
    // If the new text changes how the text already sent is redacted, it is not safe to send any more.
    stopped = !settled.startsWith(sent);
    if (stopped) return '';
    const fresh = settled.slice(sent.length);
    sent = settled;
    // Drop the start of the reply unless a secret spans the cut. Otherwise each piece would cost a pass over all of it.
    if (end > 0 && received.length > 2 * CONTEXT) {
      const cut = received.length - (piece.length - end) - CONTEXT;
      const rest = redact(received.slice(cut, cut + CONTEXT));
      if (cut > 0 && redact(received.slice(0, cut)) + rest === sent) {
        received = received.slice(cut);
        sent = rest;
      }
    }
    return fresh;
  };
}
