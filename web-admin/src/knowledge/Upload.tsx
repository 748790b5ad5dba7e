import type { DocumentType } from '@inquest/contracts';
import { Alert, Button, Checkbox, FileButton, Group, Paper, Progress, Stack, Text } from '@mantine/core';
import { IconFolder, IconUpload } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { client, queryClient, readFiles } from '../api';
import { useErrorText } from '../ui';
import { useText } from './text';
import { TypeSelect } from './TypeSelect';

interface Tally {
  all: number;
  done: number;
  unchanged: number;
  skipped: number;
  refused: { name: string; reason: string }[];
}

const EXTENSIONS = ['.md', '.markdown', '.mdx', '.txt', '.text', '.html', '.htm', '.pdf', '.docx'];
const MAX_BYTES = 20 * 2 ** 20;
const FOLDER_INPUT = { webkitdirectory: '' } as object;

/** Within a chosen folder, so that its README files stay apart. */
const nameOf = (file: File): string => file.webkitRelativePath.replace(/^[^/]*\//, '') || file.name;
const isDocument = (file: File): boolean =>
  !/(^|\/)\./.test(nameOf(file)) && EXTENSIONS.some((ending) => file.name.toLowerCase().endsWith(ending));

/** Sends files one at a time, so that one that is refused costs no other. */
export function Upload({ baseId }: { baseId: string }): ReactNode {
  const [t, errorText] = [useText(), useErrorText()];
  const [type, setType] = useState<DocumentType>('runbook');
  const [replace, setReplace] = useState(false);
  const [tally, setTally] = useState<Tally | null>(null);
  const busy = tally !== null && tally.done < tally.all;

  const send = async (files: File[], skipped = 0): Promise<void> => {
    const now: Tally = { all: files.length, done: 0, unchanged: 0, skipped, refused: [] };
    setTally({ ...now });
    for (const file of files) {
      const name = nameOf(file);
      const refuse = (reason: string): void => void (now.refused = [...now.refused, { name, reason }]);
      if (file.size > MAX_BYTES) refuse(t.tooLarge);
      else
        await readFiles([file])
          .then((read) =>
            client.addDocuments({ id: baseId, name, type, mode: replace ? 'replace' : 'add', files: read }),
          )
          .then(
            ({ items }) => (now.unchanged += Number(items[0]?.outcome === 'unchanged')),
            (error: Error) => refuse(errorText(error)),
          );
      now.done++;
      setTally({ ...now });
    }
    await queryClient.invalidateQueries();
  };
  const sendFolder = (files: File[]): void => {
    const documents = files.filter(isDocument);
    void send(documents, files.length - documents.length);
  };

  return (
    <Paper
      withBorder
      p="md"
      style={{ borderStyle: 'dashed' }}
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        if (!busy) void send([...event.dataTransfer.files]);
      }}
    >
      <Stack gap="sm">
        <Text size="sm" c="dimmed">
          {t.drop}
        </Text>
        {/* A new key empties the inputs, or choosing the same file again would do nothing. */}
        <Group gap="sm" key={String(busy)}>
          <FileButton
            multiple
            accept={EXTENSIONS.join()}
            onChange={(files) => void send(files)}
            inputProps={{ 'aria-label': t.choose }}
          >
            {(props) => (
              <Button {...props} disabled={busy} leftSection={<IconUpload size={16} />}>
                {t.choose}
              </Button>
            )}
          </FileButton>
          <FileButton multiple onChange={sendFolder} inputProps={{ ...FOLDER_INPUT, 'aria-label': t.chooseFolder }}>
            {(props) => (
              <Button {...props} disabled={busy} variant="default" leftSection={<IconFolder size={16} />}>
                {t.chooseFolder}
              </Button>
            )}
          </FileButton>
          <TypeSelect value={type} onChange={({ currentTarget }) => setType(currentTarget.value as DocumentType)} />
          <Checkbox
            label={t.replace}
            checked={replace}
            onChange={({ currentTarget }) => setReplace(currentTarget.checked)}
          />
        </Group>
        {tally && (
          <Stack gap={6}>
            {busy && <Progress value={(100 * tally.done) / tally.all} aria-label={t.progress} animated />}
            <Text size="sm" role="status">
              {[
                t.sent(tally.done - tally.refused.length, tally.all),
                tally.unchanged > 0 && t.unchanged(tally.unchanged),
                tally.skipped > 0 && t.skipped(tally.skipped),
              ]
                .filter(Boolean)
                .join(' · ')}
            </Text>
            {tally.refused.map(({ name, reason }, index) => (
              <Alert key={index} color="red" p="xs" title={name}>
                {reason}
              </Alert>
            ))}
          </Stack>
        )}
      </Stack>
    </Paper>
  );
}
