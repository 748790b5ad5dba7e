import { Button, Stack, Text, Textarea } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState, type ReactNode } from 'react';
import { useAction, useApi, useCan } from '../api';
import { ErrorAlert, Form, Section, Time } from '../ui';
import { useText } from './text';

const SHOWN_AT_FIRST = 10;

export function IncidentNotes({ id }: { id: string }): ReactNode {
  const t = useText();
  const mayWrite = useCan()('incidents:write');
  const [limit, setLimit] = useState(SHOWN_AT_FIRST);
  const { data, error } = useApi('listIncidentNotes', { id, limit }, { refetchInterval: 5000 });
  const form = useForm({ initialValues: { text: '' } });
  const add = useAction('addIncidentNote', { inline: true, onSuccess: () => form.reset() });
  if (!mayWrite && !error && !data?.items.length) return null;
  return (
    <Section title={t.notes}>
      <Stack gap="sm">
        {mayWrite && (
          <Form form={form} action={add} submitLabel={t.addNote} onSubmit={(values) => add.mutate({ id, ...values })}>
            <Textarea
              aria-label={t.note}
              placeholder={t.noteHint}
              required
              rows={2}
              resize="vertical"
              {...form.getInputProps('text')}
            />
          </Form>
        )}
        <ErrorAlert error={error} />
        {data?.items.map((note) => (
          <div key={note.id}>
            <Text size="sm" style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
              {note.text}
            </Text>
            <Text size="xs" c="dimmed">
              <Time value={note.createdAt} />
              {note.userName && ` · ${note.userName}`}
            </Text>
          </div>
        ))}
        {data?.nextCursor && limit === SHOWN_AT_FIRST && (
          <Button size="xs" variant="default" onClick={() => setLimit(500)}>
            {t.olderNotes}
          </Button>
        )}
      </Stack>
    </Section>
  );
}
