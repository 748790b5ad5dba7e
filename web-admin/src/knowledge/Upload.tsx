import { batchesOf } from '@inquest/client';
import type { DocumentType } from '@inquest/contracts';
import { Alert, Button, Checkbox, FileButton, Group, NativeSelect, Paper, Progress, Stack, Text } from '@mantine/core';
import { IconFolder, IconUpload } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { client, readAgain, readFiles } from '../api';
import { required } from '../required';
import { optionsOf, useErrorText } from '../ui';
import { useText } from './text';

interface Tally {
  all: number;
  done: number;
  unchanged: number;
  skipped: number;
  /** The documents that came out of ZIP files. */
  unpacked: number;
  refused: { name: string; reason: string }[];
}

const EXTENSIONS = ['.md', '.markdown', '.mdx', '.txt', '.text', '.html', '.htm', '.pdf', '.docx'];
const MAX_BYTES = 20 * 2 ** 20;
const MAX_ZIP_BYTES = 32 * 2 ** 20;
const FOLDER_INPUT = { webkitdirectory: '' } as object;

/** A file in a chosen folder is named by its path within that folder, so that several README files stay apart. */
const nameOf = (file: File): string => file.webkitRelativePath.replace(/^[^/]*\//, '') || file.name;
const isZip = (file: File): boolean => /\.zip$/i.test(file.name);
const isDocument = (file: File): boolean =>
  !/(^|\/)\./.test(nameOf(file)) && EXTENSIONS.some((ending) => file.name.toLowerCase().endsWith(ending));

export function Upload({ baseId }: { baseId: string }): ReactNode {
  const t = useText();
  const errorText = useErrorText();
  const [type, setType] = useState<DocumentType>('runbook');
  const [replace, setReplace] = useState(false);
  const [tally, setTally] = useState<Tally | null>(null);
  const busy = tally !== null && tally.done < tally.all;

  const send = async (files: File[], skipped = 0): Promise<void> => {
    const now: Tally = { all: files.length, done: 0, unchanged: 0, skipped, unpacked: 0, refused: [] };
    setTally({ ...now });
    const refuse = (refused: File[], reason: string): void => {
      now.refused = [...now.refused, ...refused.map((file) => ({ name: nameOf(file), reason }))];
    };
    const sendBatch = async (batch: File[]): Promise<void> => {
      try {
        const read = (await readFiles(batch)).map((file, at) => ({
          ...file,
          name: nameOf(required(batch[at], 'the uploaded file')),
        }));
        const { items, skipped: others } = await client.addDocuments({
          id: baseId,
          type,
          mode: replace ? 'replace' : 'add',
          files: read,
        });
        now.skipped += others;
        now.unpacked += items.length - batch.filter((file) => !isZip(file)).length;
        now.unchanged += items.filter(({ outcome }) => outcome === 'unchanged').length;
      } catch (error) {
        if (batch.length === 1) return refuse(batch, errorText(error as Error));
        // The server refuses a batch as a whole, so its files are sent one by one to save the good ones.
        for (const file of batch) await sendBatch([file]);
      }
    };
    for (const batch of batchesOf(files)) {
      if (batch.some((file) => isZip(file) && file.size > MAX_ZIP_BYTES)) refuse(batch, t.zipTooLarge);
      else if (batch.some((file) => !isZip(file) && file.size > MAX_BYTES)) refuse(batch, t.tooLarge);
      else await sendBatch(batch);
      now.done += batch.length;
      setTally({ ...now });
    }
    await readAgain();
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
            accept={[...EXTENSIONS, '.zip'].join()}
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
          <NativeSelect
            aria-label={t.type}
            data={optionsOf(t.types)}
            value={type}
            onChange={({ currentTarget }) => setType(currentTarget.value as DocumentType)}
          />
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
                tally.unpacked > 0 && t.unpacked(tally.unpacked),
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
