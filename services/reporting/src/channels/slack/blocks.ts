import type { Button, KnownBlock, PlainTextElement } from '@slack/web-api';
import type { Settings } from '../kind';
import { inert, inertLines, MARKS, MAX_TITLE, type Message } from '../message';

export const VOTE_ACTION = 'thumbs_down';

export interface SlackMessage {
  /** For notifications. */
  text: string;
  blocks: KnownBlock[];
}

const plain = (text: string): PlainTextElement => ({ type: 'plain_text', text, emoji: false });

function mentionOf(name: string): string {
  if (name.startsWith('@')) return `<!${name.slice(1)}>`;
  return name.startsWith('S') ? `<!subteam^${name}>` : `<@${name}>`;
}

/** Markup holds only the channel's mention and Inquest's own headings. All else is `plain_text`. */
export function toSlack(
  { title, tone, note, sections, links, buttons: actions = [], vote, urgent }: Message,
  { mention }: Settings,
): SlackMessage {
  const heading = inert(MARKS[tone] + title, MAX_TITLE);
  const calling = urgent && mention ? mentionOf(mention) : '';
  const blocks: KnownBlock[] = [];
  if (tone !== 'plain') blocks.push({ type: 'header', text: plain(heading) });
  if (calling) blocks.push({ type: 'section', text: { type: 'mrkdwn', text: calling } });
  if (note) blocks.push({ type: 'context', elements: [plain(inert(note))] });
  for (const { title: name, lines } of sections) {
    if (name) blocks.push({ type: 'context', elements: [{ type: 'mrkdwn', text: `*${name}*`, verbatim: true }] });
    blocks.push({ type: 'section', text: plain(inertLines(lines)) });
  }
  const buttons = links.map(({ label, url }, at): Button => ({
    type: 'button',
    action_id: `link_${at}`,
    text: plain(label),
    url,
  }));
  for (const [at, { action, label, value }] of actions.entries())
    buttons.push({ type: 'button', action_id: `${action}_${at}`, text: plain(label), value });
  if (vote) buttons.push({ type: 'button', action_id: VOTE_ACTION, text: plain(vote.label), value: vote.messageId });
  if (buttons.length) blocks.push({ type: 'actions', elements: buttons });
  const escaped = heading.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return { text: `${calling} ${escaped}`.trim(), blocks };
}
