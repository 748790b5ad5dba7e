import { can, type Caller, type Section } from '@inquest/contracts';
import type { Sql } from './database';

/**
 * Removes from a diagnosis the similar incidents that one reader may not see. `places` are their positions in its list.
 */
export class WithheldCases {
  constructor(
    private readonly places: number[] = [],
    private readonly heading = '',
  ) {}

  fromList<Item>(items: Item[]): Item[] {
    return items.filter((_, place) => !this.places.includes(place));
  }

  /** A report has one line for each similar incident, under a heading of their own. */
  fromMarkdown(markdown: string): string {
    if (!this.places.length) return markdown;
    const head = `## ${this.heading}\n\n`;
    const parts = markdown.split(/^(?=## )/m).map((part) => {
      if (!part.startsWith(head)) return part;
      const items = this.fromList(part.slice(head.length).split(/^(?=- )/m));
      return items.length ? `${head}${items.join('').trimEnd()}\n\n` : '';
    });
    return parts.join('');
  }

  fromMessage<Message extends { role: string; content: string }>(message: Message): Message {
    return message.role === 'assistant' ? { ...message, content: this.fromMarkdown(message.content) } : message;
  }

  fromReport<Report extends { sections: unknown; markdown: string }>(report: Report): Report {
    const sections = (report.sections as Section[])
      .map((section) => (section.kind === 'similar' ? { ...section, claims: this.fromList(section.claims) } : section))
      .filter(({ kind, claims }) => kind !== 'similar' || claims.length > 0);
    return { ...report, sections, markdown: this.fromMarkdown(report.markdown) };
  }
}

const isVisible = (id: string): string =>
  `EXISTS (SELECT FROM v_diagnostics WHERE id = ${id} AND (shared OR owner_id = $3))`;

/** A case combines notes from several diagnoses, and each of those can be unshared or deleted separately. */
const isStillVisible = (column: string): string =>
  `(s.${column} IS NULL OR EXISTS (SELECT FROM v_case_notes n
      WHERE n.diagnostic_id = s.past_diagnostic_id AND n.${column} = s.${column} AND ${isVisible('n.written_on')}))`;

const WITHHELD = `
  SELECT place, (SELECT section ->> 'title' FROM v_reports, jsonb_array_elements(sections::jsonb) AS section
                 WHERE id = s.report_id AND section ->> 'kind' = 'similar') AS heading
  FROM v_similar_cases s
  WHERE workspace_id = $1 AND diagnostic_id = $2
    AND NOT ($4 AND ${isVisible('s.past_diagnostic_id')} AND ${isStillVisible('fix')} AND ${isStillVisible('corrected_cause')})`;

/** A report quotes the cases that its starter could see at the time. A reader gets only those that they can see now. */
export async function withheldCases(db: Sql, reader: Caller, diagnosticId: string): Promise<WithheldCases> {
  const rows = await db.query<{ place: number; heading: string }>(WITHHELD, [
    reader.workspaceId,
    diagnosticId,
    reader.userId,
    can(reader, 'knowledge:read'),
  ]);
  return new WithheldCases(
    rows.map(({ place }) => place),
    rows[0]?.heading,
  );
}
