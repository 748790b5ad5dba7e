import type { FeedbackReason } from '@inquest/contracts';
import { ActionIcon, Radio, Stack, Text, Textarea } from '@mantine/core';
import { useForm } from '@mantine/form';
import { IconThumbDown, IconThumbDownFilled } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useAction, useApi, useCan } from '../api';
import { FormDialog } from '../ui';
import { REASONS, useVoteText } from './vote-text';

/** The icon is highlighted once a vote is cast, and a second click withdraws the vote. */
export function ThumbsDown({ diagnosticId, messageId }: { diagnosticId: string; messageId: string }): ReactNode {
  const t = useVoteText();
  const allowed = useCan()('feedback:vote');
  const votes = useApi('listOwnVotes', { id: diagnosticId }, { enabled: allowed });
  const withdraw = useAction('withdrawVote');
  const [asking, setAsking] = useState(false);
  if (!votes.data) return null;
  const down = votes.data.items.some((vote) => vote.messageId === messageId);
  return (
    <>
      <ActionIcon
        variant={down ? 'light' : 'subtle'}
        color={down ? 'red' : 'gray'}
        aria-label={t.thumbsDown}
        title={t.thumbsDown}
        aria-pressed={down}
        onClick={() => (down ? withdraw.mutate({ id: messageId }) : setAsking(true))}
      >
        {down ? <IconThumbDownFilled size={18} /> : <IconThumbDown size={18} />}
      </ActionIcon>
      {asking && <Reason messageId={messageId} onClose={() => setAsking(false)} />}
    </>
  );
}

function Reason({ messageId, onClose }: { messageId: string; onClose: () => void }): ReactNode {
  const t = useVoteText();
  const form = useForm({ initialValues: { reason: 'NO_REASON' as FeedbackReason, comment: '' } });
  const cast = useAction('castVote', { inline: true, onSuccess: onClose });
  return (
    <FormDialog
      title={t.title}
      onClose={onClose}
      form={form}
      action={cast}
      onSubmit={(values) => cast.mutate({ id: messageId, ...values })}
      submitLabel={t.send}
    >
      <Radio.Group label={t.reason} {...form.getInputProps('reason')}>
        <Stack gap={8} mt={6}>
          {REASONS.map((reason) => (
            <Radio key={reason} value={reason} label={t.reasons[reason]} />
          ))}
        </Stack>
      </Radio.Group>
      <Textarea label={t.comment} autosize minRows={2} maxLength={2000} {...form.getInputProps('comment')} />
      <Text size="xs" c="dimmed">
        {t.disclosure}
      </Text>
    </FormDialog>
  );
}
