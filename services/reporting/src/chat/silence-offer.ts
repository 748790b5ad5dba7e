import type { Language, Output } from '@inquest/contracts';
import { inert, type Message } from '../channels/message';
import { HANDLING_WORDING } from '../delivery/handling-wording';

/** With each at its longest, this stays inside Slack's limit on a whole message. */
const MAX_SHOWN = 10;
const HOURS = [1, 4, 24];

/** Reads the value of one of an offer's buttons. */
export function readChoice(value: string): { offerId: string; incidentId: string; minutes: number } {
  const [offerId = '', incidentId = '', minutes] = value.split(' ');
  return { offerId, incidentId, minutes: Number(minutes) };
}

/** Shows what would be silenced, with a button for each duration. Null if a chat cannot show every matcher exactly. */
export function offerOf(
  { items, leftOut }: Output<'previewSilences'>,
  ids: { offerId: string; incidentId: string },
  language: Language,
): Message | null {
  const words = HANDLING_WORDING[language];
  const lines = items.map(({ source, matchers }) => `${source}: ${matchers.join(', ')}`);
  if (lines.length > MAX_SHOWN || lines.some((line) => inert(line) !== line)) return null;
  return {
    title: words.offer,
    tone: 'plain',
    sections: [words.offer, ...lines, ...(leftOut ? [words.leftOut(leftOut)] : [])].map((line) => ({ lines: [line] })),
    links: [],
    buttons: HOURS.map((hours) => ({
      action: 'silence',
      label: words.silenceFor(hours),
      value: `${ids.offerId} ${ids.incidentId} ${hours * 60}`,
    })),
  };
}
