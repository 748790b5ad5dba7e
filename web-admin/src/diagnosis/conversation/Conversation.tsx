import { ApiError } from '@inquest/client';
import type { Message } from '@inquest/contracts';
import { Button, Group, Loader, Stack, Text, Textarea } from '@mantine/core';
import { createContext, useContext, useState, type ReactNode } from 'react';
import { useAction, useCan, useSession } from '../../api';
import { ThumbsDown } from '../../feedback/ThumbsDown';
import { ErrorAlert, useUnsaved, Section, Time } from '../../ui';
import { Claims, claimsOf } from '../Claims';
import { diagnosisRunOf, isActive, type Chain } from '../live/apply-events';
import { Approvals, StepList } from '../Steps';
import classes from './Conversation.module.css';
import { useText } from './text';

/** The reply that is being written. It has its own context, so that each word redraws only the conversation. */
export const Draft = createContext('');

/** A run that the stream announced, but the stored chain does not have yet, has only just begun. */
const isAnswering = ({ runs }: Chain, { runId }: Message): boolean =>
  isActive(runs.find(({ id }) => id === runId) ?? { status: 'queued' });

export function Conversation({ chain }: { chain: Chain }): ReactNode {
  const t = useText();
  const can = useCan();
  const questions = chain.messages.filter(({ role, runId }) => role === 'user' && runId !== diagnosisRunOf(chain));
  if (isActive(chain.task) || (questions.length === 0 && !can('diagnostics:write'))) return null;
  return (
    <Section title={t.title}>
      <Stack gap="md">
        {questions.map((question) => (
          <Turn key={question.id} chain={chain} question={question} />
        ))}
        {can('diagnostics:write') && (
          <Box id={chain.task.id} busy={questions.some((question) => isAnswering(chain, question))} />
        )}
      </Stack>
    </Section>
  );
}

function Turn({ chain, question }: { chain: Chain; question: Message }): ReactNode {
  const t = useText();
  const draft = useContext(Draft);
  const { runId } = question;
  const mine = useSession().user.id === question.userId;
  const run = chain.runs.find(({ id }) => id === runId);
  const steps = chain.steps.filter((step) => step.runId === runId);
  const reply = chain.messages.find((message) => message.runId === runId && message.role === 'assistant');
  const report = chain.reports.find(({ id }) => id === reply?.reportId);
  const answering = isAnswering(chain, question);
  return (
    <article className={classes.turn}>
      <div className={classes.question}>
        <Text size="xs" c="dimmed">
          {mine ? t.you : t.colleague} · <Time value={question.createdAt} />
        </Text>
        {question.content}
      </div>
      <div aria-live="polite">
        {report && <Claims claims={claimsOf(report, 'reply')} first={100} />}
        {run?.status === 'cancelled' && (
          <Text size="sm" c="dimmed">
            {t.stopped}
          </Text>
        )}
        {run?.status === 'failed' && <Text size="sm" c="red">{`${t.failed} ${run.error}`}</Text>}
      </div>
      {reply && <ThumbsDown diagnosticId={chain.task.id} messageId={reply.id} />}
      {answering && !steps.some(({ status }) => status === 'awaiting_approval') && (
        <Group gap={8} fz="xs" c="dimmed">
          <Loader size={12} color="blue" />
          {draft ? t.draft : t.working}
        </Group>
      )}
      {answering && draft && <div className={classes.draft}>{draft}</div>}
      <Approvals steps={steps} />
      {steps.length > 0 && (
        <details open={answering}>
          <summary>{t.steps(steps.length)}</summary>
          <StepList steps={steps} evidence={chain.evidence} />
        </details>
      )}
    </article>
  );
}

function Box({ id, busy }: { id: string; busy: boolean }): ReactNode {
  const t = useText();
  const [content, setContent] = useState('');
  const ask = useAction('askFollowUp', { inline: true, onSuccess: () => setContent('') });
  const stop = useAction('cancelDiagnostic');
  useUnsaved(content.trim() !== '');
  const send = (): void => {
    if (content.trim() && !busy && !ask.isPending) ask.mutate({ id, content });
  };
  const noModel = ask.error instanceof ApiError && ask.error.code === 'MODEL_NOT_FOUND';
  return (
    <Stack gap="xs">
      <Group gap="xs" align="flex-end" wrap="nowrap">
        <Textarea
          flex={1}
          autosize
          maxRows={8}
          maxLength={8000}
          aria-label={t.question}
          placeholder={t.example}
          value={content}
          onChange={({ currentTarget }) => setContent(currentTarget.value)}
          onKeyDown={(event) => {
            // While Chinese is being composed, Enter picks a candidate.
            if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            send();
          }}
        />
        <Button
          variant="default"
          loading={ask.isPending || stop.isPending}
          onClick={busy ? () => stop.mutate({ id }) : send}
        >
          {busy ? t.stop : t.ask}
        </Button>
      </Group>
      <ErrorAlert error={noModel ? new Error(t.noModel) : ask.error} />
    </Stack>
  );
}
