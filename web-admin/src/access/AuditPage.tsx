import type { AuditEntry } from '@inquest/contracts';
import { Anchor, Badge, Button, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { usePaged, useUrlState } from '../api';
import { useLanguage } from '../i18n';
import { Empty, LabelList, NoMatch, Page, PagedTable, Time, type Column } from '../ui';
import { AuditChanges } from './AuditChanges';
import { OPERATION_TEXT, OUTCOME_TEXT } from './audit-text';
import { useText } from './text';

const NO_FILTERS = { userId: '', operation: '', targetId: '' };

export default function AuditPage(): ReactNode {
  const t = useText();
  const language = useLanguage();
  const [filters, setFilters] = useUrlState(NO_FILTERS);
  const entries = usePaged('listAuditLog', filters);
  const isFiltered = Object.values(filters).some(Boolean);
  const filterBy = (field: keyof typeof NO_FILTERS, value: string, text = value): ReactNode => (
    <Anchor component="button" inherit ta="left" title={value} onClick={() => setFilters({ [field]: value })}>
      {text}
    </Anchor>
  );
  const columns: Column<AuditEntry>[] = [
    {
      title: t.operation,
      cell: ({ operation }) => filterBy('operation', operation, OPERATION_TEXT[operation]?.[language]),
    },
    {
      title: t.who,
      cell: ({ userId, userName, keyName, address }) => (
        <div>
          {filterBy('userId', userId, userName)}
          <Text size="xs" c="dimmed">
            {keyName ? `${t.withKey(keyName)} · ${address}` : address}
          </Text>
        </div>
      ),
    },
    // Ids begin with their time, so their ends tell them apart.
    {
      title: t.target,
      cell: ({ targetId, targetName }) =>
        targetId ? filterBy('targetId', targetId, targetName ?? `…${targetId.slice(-8)}`) : targetName,
    },
    {
      title: t.details,
      cell: ({ changes, details: { otherFields, ...values } }) =>
        changes.length > 0 ? (
          <AuditChanges changes={changes} />
        ) : (
          <>
            <LabelList
              labels={Object.fromEntries(Object.entries(values).map(([field, value]) => [field, String(value)]))}
            />
            {Array.isArray(otherFields) && (
              <Text size="xs" c="dimmed">
                {t.unrecorded(otherFields.join(', '))}
              </Text>
            )}
          </>
        ),
    },
    {
      title: t.outcome,
      cell: ({ outcome }) => (
        <Badge color={outcome === 'ok' ? 'teal' : 'red'} miw="max-content" title={outcome}>
          {OUTCOME_TEXT[outcome]?.[language] ?? t.failed}
        </Badge>
      ),
    },
    { title: t.time, cell: ({ time }) => <Time value={time} /> },
  ];
  return (
    <Page
      title={t.audit}
      description={t.auditHint}
      actions={
        isFiltered && (
          <Button variant="default" onClick={() => setFilters(NO_FILTERS)}>
            {t.clearFilters}
          </Button>
        )
      }
    >
      <PagedTable paged={entries} columns={columns} empty={isFiltered ? <NoMatch /> : <Empty title={t.noEntries} />} />
    </Page>
  );
}
