import type { Settings } from '../kind';
import { inert, inertLines, MAX_TITLE, type Message } from '../message';

interface Text {
  tag: 'plain_text' | 'lark_md';
  content: string;
}

interface Element {
  tag: string;
  text?: Text;
  elements?: object[];
  actions?: object[];
}

export interface Card {
  config: object;
  header?: object;
  elements: Element[];
}

const COLOURS = { critical: 'red', warning: 'orange', calm: 'green' };
const plain = (content: string): Text => ({ tag: 'plain_text', content });
const markup = (content: string): Element => ({ tag: 'div', text: { tag: 'lark_md', content } });

/** Markup holds only the channel's mention and Inquest's own headings. All else is `plain_text`. */
export function toCard(
  { title, tone, note, sections, links, buttons = [], vote, urgent }: Message,
  { mention }: Settings,
): Card {
  const elements: Element[] = [];
  if (urgent && mention) elements.push(markup(`<at id=${mention}></at>`));
  if (note) elements.push({ tag: 'note', elements: [plain(inert(note))] });
  for (const { title: name, lines } of sections) {
    if (name) elements.push(markup(`**${name}**`));
    elements.push({ tag: 'div', text: plain(inertLines(lines)) });
  }
  const actions: object[] = links.map(({ label, url }, at) => ({
    tag: 'button',
    type: at ? 'default' : 'primary',
    text: plain(label),
    url,
  }));
  for (const { action, label, value } of buttons)
    actions.push({ tag: 'button', type: 'default', text: plain(label), value: { [action]: value } });
  if (vote)
    actions.push({ tag: 'button', type: 'default', text: plain(vote.label), value: { thumbsDown: vote.messageId } });
  if (actions.length) elements.push({ tag: 'action', actions });
  return {
    // Only a card that everyone shares can be updated.
    config: { update_multi: true, wide_screen_mode: true },
    ...(tone !== 'plain' && { header: { template: COLOURS[tone], title: plain(inert(title, MAX_TITLE)) } }),
    elements,
  };
}

/** Removes a card's text, and keeps its title, mention, footnote and buttons. */
export const withoutText = (card: Card): Card => ({
  ...card,
  elements: card.elements.filter(({ text }) => !text || text.content.startsWith('<at ')),
});
