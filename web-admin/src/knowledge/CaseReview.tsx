import type { KnowledgeCase } from '@inquest/contracts';
import { Alert, Button, Group, Stack, Text, Textarea } from '@mantine/core';
import { useForm } from '@mantine/form';
import { IconCheck, IconPencil, IconTool } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useAction, useApi, useCan } from '../api';
import { ErrorAlert, Form, Section, useCommonText } from '../ui';
import { CaseBadge } from './Badges';
import { useCaseText } from './case-text';

type Field = 'cause' | 'fix';

function Answer({
  id,
  field,
  initial,
  onClose,
}: {
  id: string;
  field: Field;
  initial: string;
  onClose: () => void;
}): ReactNode {
  const [t, common] = [useCaseText(), useCommonText()];
  const form = useForm({
    initialValues: { text: initial },
    validate: { text: (text) => (field === 'cause' && !text.trim() ? common.required : null) },
  });
  const save = useAction('reviewCase', { inline: true, onSuccess: onClose });
  return (
    <Form form={form} action={save} onCancel={onClose} onSubmit={({ text }) => save.mutate({ id, [field]: text })}>
      <Textarea
        label={field === 'cause' ? t.realCause : t.fix}
        autoFocus
        autosize
        minRows={2}
        maxLength={field === 'cause' ? 2000 : 4000}
        {...form.getInputProps('text')}
      />
    </Form>
  );
}

function Fact({ label, children }: { label: string; children: string }): ReactNode {
  return (
    <div>
      <Text size="xs" c="dimmed">
        {label}
      </Text>
      <Text size="sm" style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
        {children}
      </Text>
    </div>
  );
}

function Questions({ id, past, partial }: { id: string; past: KnowledgeCase; partial: boolean }): ReactNode {
  const t = useCaseText();
  const [asking, setAsking] = useState<Field | null>(null);
  const confirm = useAction('reviewCase');
  if (asking) {
    const initial = asking === 'fix' ? past.fix : past.state === 'corrected' ? past.cause : null;
    return <Answer id={id} field={asking} initial={initial ?? ''} onClose={() => setAsking(null)} />;
  }
  const confirmable = !past.disputed && (past.state === 'unconfirmed' || (partial && past.cause !== null));
  return (
    <Group gap="xs">
      {confirmable && (
        <Button
          size="xs"
          variant="light"
          title={partial ? t.partial : t.reviewHint}
          leftSection={<IconCheck size={14} />}
          loading={confirm.isPending}
          onClick={() => confirm.mutate({ id, confirmed: true })}
        >
          {t.confirm}
        </Button>
      )}
      <Button size="xs" variant="default" leftSection={<IconPencil size={14} />} onClick={() => setAsking('cause')}>
        {past.cause ? t.correct : t.sayCause}
      </Button>
      <Button size="xs" variant="default" leftSection={<IconTool size={14} />} onClick={() => setAsking('fix')}>
        {t.fix}
      </Button>
    </Group>
  );
}

/** The same questions in one line, for the foot of a verdict. */
export function QuickReview({ diagnosticId: id }: { diagnosticId: string }): ReactNode {
  const [t, can] = [useCaseText(), useCan()];
  const { data, error } = useApi('getCase', { id }, { enabled: can('knowledge:read') });
  if (!data?.case) return <ErrorAlert error={error} />;
  const { case: past, awaitingConfirmation } = data;
  const reviewed = past.disputed || past.state === 'confirmed' || past.state === 'corrected';
  return (
    <Stack gap="xs" flex={1} miw={0} role="group" aria-label={t.review}>
      {(reviewed || past.fix) && (
        <Group gap="4px 20px" aria-live="polite">
          {reviewed && <CaseBadge {...past} />}
          {past.disputed && <Text size="sm">{t.disputed}</Text>}
          {past.state === 'corrected' && <Fact label={t.realCause}>{past.cause!}</Fact>}
          {past.fix && <Fact label={t.fix}>{past.fix}</Fact>}
          {past.occurrences > 1 && (
            <Text size="xs" c="dimmed">
              {t.covers(past.occurrences)}
            </Text>
          )}
        </Group>
      )}
      {can('knowledge:write') && <Questions id={id} past={past} partial={awaitingConfirmation} />}
    </Stack>
  );
}

/** Confirm or correct a diagnosis's cause, and say what fixed it. One that did not succeed shows nothing. */
export function CaseReview({ diagnosticId: id }: { diagnosticId: string }): ReactNode {
  const [t, can] = [useCaseText(), useCan()];
  const { data, error } = useApi('getCase', { id }, { enabled: can('knowledge:read') });
  if (!data?.case) return <ErrorAlert error={error} />;
  const { case: past, awaitingConfirmation } = data;
  const badges = (
    <>
      {past.occurrences > 1 && (
        <Text size="xs" c="dimmed">
          {t.repeats(past.occurrences)}
        </Text>
      )}
      <CaseBadge {...past} />
    </>
  );
  return (
    <Section title={t.review} description={awaitingConfirmation ? t.partial : t.reviewHint} actions={badges}>
      <Stack gap="sm">
        {past.disputed && (
          <Alert color="yellow" p="sm">
            {t.disputed}
          </Alert>
        )}
        <Fact label={t.cause}>{past.cause ?? t.noCause}</Fact>
        {past.fix && <Fact label={t.fix}>{past.fix}</Fact>}
        {can('knowledge:write') && <Questions id={id} past={past} partial={awaitingConfirmation} />}
      </Stack>
    </Section>
  );
}
