import type { Language, RelatedIncident } from '@inquest/contracts';
import type { Database, IncidentView } from '@inquest/db';
import { clip, type Message } from '../channels/message';

/** What a card says beside its verdict. `stale` and `changedFrom` are the headlines of earlier verdicts. */
export interface VerdictHistory {
  stale: string | null;
  changedFrom: string | null;
  linked: Pick<RelatedIncident, 'title' | 'service'>[];
}

const MAX_LINKED = 3;
const MAX_LENGTH = 400;

const WORDING: Record<Language, Record<keyof VerdictHistory, (text: string) => string>> = {
  en: {
    stale: (headline) => `No longer current, as its alerts have changed since: ${headline}`,
    changedFrom: (headline) => `The verdict has changed. It was: ${headline}`,
    linked: (titles) => `Linked, as the cause is the same: ${titles}`,
  },
  zh: {
    stale: (headline) => `以下结论已过时，此后告警已有变化：${headline}`,
    changedFrom: (headline) => `结论已改变。原结论：${headline}`,
    linked: (titles) => `原因相同的关联事件：${titles}`,
  },
};

export async function readHistory(db: Database, incident: IncidentView): Promise<VerdictHistory> {
  const { id, workspaceId, staleDiagnosticId, changedFromId } = incident;
  const headlineOf = async (diagnosticId: string | null): Promise<string | null> => {
    const where = { workspaceId, id: diagnosticId ?? '', shared: true };
    const found = where.id ? await db.prisma.diagnosticView.findFirst({ where, select: { headline: true } }) : null;
    return found?.headline ?? null;
  };
  const linked = await db.prepared.query<VerdictHistory['linked'][number]>(
    `SELECT title, service FROM v_related_incidents WHERE workspace_id = $1 AND incident_id = $2 AND relation <> 'merged'
     ORDER BY other_id LIMIT ${MAX_LINKED}`,
    [workspaceId, id],
  );
  return { stale: await headlineOf(staleDiagnosticId), changedFrom: await headlineOf(changedFromId), linked };
}

export function historySections(
  { stale, changedFrom, linked }: VerdictHistory,
  language: Language,
): Message['sections'] {
  const words = WORDING[language];
  const titles = linked.map(({ title, service }) => [title, service].filter(Boolean).join(' · ')).join('; ');
  const lines = [
    stale && words.stale(stale),
    changedFrom && words.changedFrom(changedFrom),
    titles && words.linked(titles),
  ];
  const said = lines.flatMap((line) => (line ? [clip(line, MAX_LENGTH)] : []));
  return said.length ? [{ lines: said }] : [];
}
