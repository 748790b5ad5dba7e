import { inert, inertLines, MARKS, MAX_TITLE, type Message } from '../message';

/** Teams reads Markdown in a `TextBlock`, and none in a `TextRun`. */
function paragraph(text: string, style: object = {}, spacing = 'Small'): object {
  return { type: 'RichTextBlock', spacing, inlines: [{ type: 'TextRun', text, ...style }] };
}

/** What a workflow's webhook takes: a message with one Adaptive Card. It brings no clicks back, so it has only links. */
export function toTeams({ title, tone, note, sections, links }: Message): object {
  const body = [paragraph(inert(MARKS[tone] + title, MAX_TITLE), { size: 'Medium', weight: 'Bolder' })];
  if (note) body.push(paragraph(inert(note), { size: 'Small', isSubtle: true }));
  for (const { title: name, lines } of sections) {
    if (name) body.push(paragraph(name, { weight: 'Bolder' }, 'Medium'));
    for (const line of inertLines(lines).split('\n')) body.push(paragraph(line));
  }
  const content = {
    $schema: 'http://adaptivecards.io/schemas/adaptive-card.json',
    type: 'AdaptiveCard',
    version: '1.2',
    msteams: { width: 'Full' },
    body,
    actions: links.map(({ label, url }) => ({ type: 'Action.OpenUrl', title: label, url })),
  };
  return {
    type: 'message',
    attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', contentUrl: null, content }],
  };
}
