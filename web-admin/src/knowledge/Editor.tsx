import type { DocumentType, Output, Request } from '@inquest/contracts';
import { Alert, Group, NativeSelect, Paper, SimpleGrid, Textarea, TextInput } from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import { useDeferredValue, useState, type ReactNode } from 'react';
import { client, readAgain, useAction, useWork } from '../api';
import { Form, optionsOf, useCommonText } from '../ui';
import { DocumentText } from './DocumentText';
import { useText } from './text';

interface EditorProps {
  baseId: string;
  /** None for a new one. */
  document?: Output<'getDocument'>;
  onSaved: (id: string) => void;
  onCancel: () => void;
}

/**
 * Resolves once the page has the new text, so that an edit that begins right afterwards is not based on the old text.
 */
async function updateAndReread(change: Request<'updateDocument'>): Promise<Output<'updateDocument'>> {
  const updated = await client.updateDocument(change);
  await readAgain();
  return updated;
}

export function Editor({ baseId, document, onSaved, onCancel }: EditorProps): ReactNode {
  const t = useText();
  const common = useCommonText();
  // The edit is based on the version that was opened, and not on one that a refresh has read since.
  const [opened] = useState(document);
  const form = useForm({
    initialValues: {
      name: opened?.name ?? '',
      type: opened?.type ?? ('runbook' as DocumentType),
      content: opened ? (opened.content ?? '') : t.template,
    },
    validate: { name: isNotEmpty(common.required) },
  });
  const saved = { inline: true, done: common.saved, onSuccess: ({ id }: { id: string }) => onSaved(id) };
  const add = useAction('addDocuments', saved);
  const update = useWork(updateAndReread, { ...saved, refresh: false });
  const preview = useDeferredValue(form.values.content);
  const save = ({ content, ...values }: typeof form.values): void => {
    if (!opened) return add.mutate({ id: baseId, content, ...values });
    update.mutate({ id: opened.id, revision: opened.revision, ...values, ...(form.isDirty('content') && { content }) });
  };
  return (
    <Form form={form} action={opened ? update : add} onSubmit={save} onCancel={onCancel}>
      {opened?.synced && (
        <Alert color="yellow" p="sm">
          {t.syncedHint}
        </Alert>
      )}
      {opened && opened.format !== 'markdown' && (
        <Alert color="blue" p="sm">
          {t.convertedHint}
        </Alert>
      )}
      <Group align="flex-end" gap="xs">
        <TextInput
          label={common.name}
          description={t.nameHint}
          flex="1 1 260px"
          maxLength={500}
          {...form.getInputProps('name')}
        />
        <NativeSelect label={t.type} data={optionsOf(t.types)} {...form.getInputProps('type')} />
      </Group>
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Textarea
          aria-label={t.content}
          autosize
          minRows={18}
          spellCheck={false}
          styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
          {...form.getInputProps('content')}
        />
        <Paper component="section" aria-label={t.preview} withBorder p="md" miw={0}>
          <DocumentText markdown={preview} />
        </Paper>
      </SimpleGrid>
    </Form>
  );
}
