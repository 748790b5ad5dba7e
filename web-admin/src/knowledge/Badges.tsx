import type { KnowledgeBase, KnowledgeCase, KnowledgeDocument } from '@inquest/contracts';
import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import { useCaseText } from './case-text';
import { useText } from './text';

const STATUS_COLOURS = { pending: 'blue', indexed: 'green', failed: 'red' };
const STATE_COLOURS = {
  confirmed: 'green',
  corrected: 'violet',
  unconfirmed: 'gray',
  inconclusive: 'yellow',
  disputed: 'red',
};

export function StatusBadge({ status, supersededBy }: Pick<KnowledgeDocument, 'status' | 'supersededBy'>): ReactNode {
  const t = useText();
  const isSuperseded = status === 'indexed' && supersededBy !== null;
  return (
    <Badge color={isSuperseded ? 'gray' : STATUS_COLOURS[status]} miw="max-content">
      {isSuperseded ? t.superseded : t.statuses[status]}
    </Badge>
  );
}

export function IndexingBadges({ base: { pendingCount, failedCount } }: { base: KnowledgeBase }): ReactNode {
  const t = useText();
  return (
    <>
      {pendingCount > 0 && <Badge color={STATUS_COLOURS.pending}>{t.pending(pendingCount)}</Badge>}
      {failedCount > 0 && <Badge color={STATUS_COLOURS.failed}>{t.failed(failedCount)}</Badge>}
    </>
  );
}

export function CaseBadge({ state, disputed }: Pick<KnowledgeCase, 'state' | 'disputed'>): ReactNode {
  const shown = disputed ? 'disputed' : state;
  return (
    <Badge color={STATE_COLOURS[shown]} miw="max-content">
      {useCaseText().states[shown]}
    </Badge>
  );
}
