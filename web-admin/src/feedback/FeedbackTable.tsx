import type { Feedback } from '@inquest/contracts';
import { Anchor, Badge, Checkbox, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useCan, type Paged } from '../api';
import { RowButton, PagedTable, Time, useCommonText, type Column } from '../ui';
import { useText } from './text';
import { useVoteText } from './vote-text';

interface FeedbackTableProps {
  paged: Paged<Feedback>;
  selected: Feedback[];
  empty: ReactNode;
  onSelect: (rows: Feedback[]) => void;
  onSelectGroup: (row: Feedback) => void;
  onConvert: (rows: Feedback[]) => void;
  onDismiss: (rows: Feedback[]) => void;
}

const COLOURS = { PENDING: 'orange', CONVERTED: 'green', DISMISSED: 'gray' };

export function FeedbackTable({
  paged,
  selected,
  empty,
  onSelect,
  onSelectGroup,
  onConvert,
  onDismiss,
}: FeedbackTableProps): ReactNode {
  const t = useText();
  const common = useCommonText();
  const { reason, reasons } = useVoteText();
  const can = useCan();
  const isOpen = ({ status }: Feedback): boolean => status === 'PENDING' && can('feedback:write');
  const nameOf = ({ question }: Feedback): string => question ?? t.gone;
  const aside = (text: ReactNode): ReactNode => (
    <Text size="xs" c="dimmed" fw={400} lineClamp={3}>
      {text}
    </Text>
  );
  const columns: Column<Feedback>[] = [
    {
      title: t.question,
      cell: (row) => {
        const others = selected.filter(({ id }) => id !== row.id);
        const checked = others.length < selected.length;
        return (
          <Group gap="xs" wrap="nowrap" align="flex-start">
            {isOpen(row) && (
              <Checkbox
                mt={2}
                size="xs"
                aria-label={t.select(nameOf(row))}
                checked={checked}
                onChange={() => onSelect(checked ? others : [...others, row])}
              />
            )}
            <div style={{ overflowWrap: 'anywhere' }}>
              <Text size="sm" fw={500} lineClamp={2}>
                {nameOf(row)}
              </Text>
              {row.comment && aside(row.comment)}
            </div>
          </Group>
        );
      },
    },
    {
      title: reason,
      cell: (row) => (
        <Group gap={6}>
          {reasons[row.reason]}
          {isOpen(row) && row.sameGroupCount > 1 && (
            <Badge component="button" color="blue" style={{ cursor: 'pointer' }} onClick={() => onSelectGroup(row)}>
              {t.similar(row.sameGroupCount)}
            </Badge>
          )}
        </Group>
      ),
    },
    { title: t.agent, cell: ({ agentName }) => agentName ?? t.deletedAgent },
    {
      title: t.when,
      cell: ({ createdAt, userName, source }) => (
        <div>
          <Time value={createdAt} />
          {aside([userName, t.sources[source]].filter(Boolean).join(' · '))}
        </div>
      ),
    },
    {
      title: common.status,
      cell: ({ status, handledByName, handledAt }) => (
        <div>
          <Badge color={COLOURS[status]} miw="max-content">
            {t.statuses[status]}
          </Badge>
          {handledAt &&
            aside(
              <>
                {handledByName && t.by(handledByName)} <Time value={handledAt} />
              </>,
            )}
        </div>
      ),
    },
    {
      width: 160,
      cell: (row) =>
        isOpen(row) ? (
          <Group gap={4} justify="flex-end" wrap="nowrap">
            <RowButton label={t.convert} of={nameOf(row)} onClick={() => onConvert([row])} />
            <RowButton danger label={t.dismiss} of={nameOf(row)} onClick={() => onDismiss([row])} />
          </Group>
        ) : (
          row.experienceAgentId && (
            <Anchor
              component={Link}
              size="sm"
              href={`/admin/agents/${row.experienceAgentId}?conversion=${row.experienceId}`}
            >
              {t.experiences}
            </Anchor>
          )
        ),
    },
  ];
  return <PagedTable paged={paged} columns={columns} empty={empty} />;
}
