import type { Approval } from '@inquest/contracts';
import { Badge, Button, Group, Stack, Text, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useAction, useApi, useCan } from '../api';
import { CodeBlock, ErrorAlert, Loaded, Section, Time } from '../ui';
import { useText } from './text';

const COLOURS = { pending: 'violet', approved: 'teal', refused: 'red', expired: 'gray', cancelled: 'gray' };
export const REFRESH_MS = 5000;

/** Characters that are invisible, or that reorder their neighbours, are spelled out. */
function exactly(args: object): string {
  const escaped = (text: string): string =>
    text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return JSON.stringify(args, null, 2).replace(/[\p{Cf}\p{Zl}\p{Zp}\u007f-\u009f]/gu, escaped);
}

function Decision({ id }: { id: string }): ReactNode {
  const t = useText();
  const [comment, setComment] = useState('');
  const action = useAction('decideApproval', { inline: true });
  const button = (decision: 'approve' | 'refuse'): object => ({
    disabled: action.isPending || action.isSuccess,
    onClick: () => action.mutate({ id, decision, comment }),
  });
  return (
    <>
      <ErrorAlert error={action.error} />
      <Group gap="xs" align="flex-end">
        <TextInput
          flex="1 1 220px"
          label={t.comment}
          maxLength={300}
          value={comment}
          onChange={(event) => setComment(event.target.value)}
        />
        <Button variant="default" {...button('refuse')}>
          {t.refuse}
        </Button>
        <Button {...button('approve')}>{t.approve}</Button>
      </Group>
    </>
  );
}

export function ApprovalView({ approval, link }: { approval: Approval; link?: ReactNode }): ReactNode {
  const t = useText();
  const can = useCan();
  const { id, tool, connectionName, description, status, decidedByName, decidedAt, comment, expiresAt } = approval;
  const pending = status === 'pending';
  const decides = pending && can('approvals:decide');
  const badge = <Badge color={COLOURS[status]}>{t.statuses[status]}</Badge>;
  return (
    <Section
      title={t.wants(tool, connectionName)}
      description={
        <Text inherit lineClamp={3}>
          {description}
        </Text>
      }
      actions={
        <>
          {link}
          {badge}
        </>
      }
    >
      <Stack gap="xs">
        <Text size="sm">{decides ? t.exact : t.asked}</Text>
        <CodeBlock>{exactly(approval.arguments)}</CodeBlock>
        <Text size="sm" c="dimmed">
          {pending ? t.expires : [t.statuses[status], decidedByName].filter(Boolean).join(' · ')}{' '}
          <Time value={decidedAt ?? expiresAt} />
          {comment && ` · ${comment}`}
        </Text>
        {decides ? <Decision id={id} /> : pending && <Text size="sm">{t.waiting}</Text>}
      </Stack>
    </Section>
  );
}

/** A request to write, with the buttons for whoever may decide on it. */
export function ApprovalCard({ approvalId }: { approvalId: string }): ReactNode {
  const query = useApi(
    'getApproval',
    { id: approvalId },
    { refetchInterval: ({ state }) => state.data?.status === 'pending' && REFRESH_MS },
  );
  return <Loaded query={query}>{(approval) => <ApprovalView approval={approval} />}</Loaded>;
}
