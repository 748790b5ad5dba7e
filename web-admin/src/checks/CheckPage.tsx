import { ApiError } from '@inquest/client';
import type { StoredCheck } from '@inquest/contracts';
import { Alert, Button, Group, TextInput } from '@mantine/core';
import { useEffect, useState, type ReactNode } from 'react';
import { useLocation, useParams } from 'wouter';
import { client, useAction, useApi, useWork } from '../api';
import { useLanguage, useZone } from '../i18n';
import { Empty, ErrorAlert, Loaded, Page, useCommonText, useServerText, useUnsaved } from '../ui';
import classes from './Editor.module.css';
import { EXAMPLE } from './example';
import { useText } from './text';
import { Trial } from './Trial';

type LineError = { line: number; message: string };

function lineErrorsIn(error: Error | null): LineError[] {
  const errors = error instanceof ApiError ? (error.problem.errors ?? []) : [];
  return errors.filter((one): one is typeof one & LineError => 'line' in one);
}

function Editor({ check }: { check?: StoredCheck }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const language = useLanguage();
  const say = useServerText();
  const isUtc = useZone() === 'utc';
  const [, navigate] = useLocation();
  const [yaml, setYaml] = useState(check?.yaml ?? EXAMPLE);
  const [saved, setSaved] = useState(false);
  useUnsaved(!saved && yaml !== (check?.yaml ?? EXAMPLE));
  useEffect(() => {
    if (saved) navigate('/admin/checks');
  }, [saved, navigate]);
  const [end, setEnd] = useState('');
  const trial = useAction('tryCheck', { inline: true, refresh: false });
  const save = useWork(() => (check ? client.updateCheck({ id: check.id, yaml }) : client.createCheck({ yaml })), {
    inline: true,
    done: common.saved,
    onSuccess: () => setSaved(true),
  });
  const error = save.error ?? trial.error;
  const wrong = lineErrorsIn(error);
  const lines = yaml.split('\n').map((_text, index) => index + 1);
  /** The field's path stays as it is written in the YAML. */
  function inWords(message: string): string {
    const [, line = '', path = '', cause = ''] = /^line (\d+): (\S+: )?(.*)$/s.exec(message) ?? [];
    return language === 'en' ? message : `${t.line(line)}${path}${say(cause)}`;
  }
  function runTrial(): void {
    save.reset();
    trial.mutate({ yaml, to: end ? new Date(isUtc ? `${end}Z` : end).toISOString() : undefined });
  }
  return (
    <Page title={check?.title ?? t.add} description={t.editorHint} back={{ href: '/admin/checks', label: t.title }}>
      <div className={classes.editor}>
        <div aria-hidden>
          {lines.map((number) => (
            <div key={number} data-wrong={wrong.some(({ line }) => line === number)}>
              {number}
            </div>
          ))}
        </div>
        <textarea
          aria-label="YAML"
          wrap="off"
          spellCheck={false}
          rows={lines.length + 1}
          value={yaml}
          onChange={({ currentTarget }) => setYaml(currentTarget.value)}
        />
      </div>
      {wrong.length > 0 ? (
        <Alert color="red" p="sm">
          {wrong.map(({ message }) => (
            <div key={message}>{inWords(message)}</div>
          ))}
        </Alert>
      ) : (
        <ErrorAlert error={error} />
      )}
      <Group align="flex-end" gap="xs">
        <TextInput
          type="datetime-local"
          label={isUtc ? `${t.end} (UTC)` : t.end}
          description={t.endHint}
          max="9999-12-31T23:59"
          value={end}
          onChange={({ currentTarget }) => setEnd(currentTarget.value)}
        />
        <Button variant="default" loading={trial.isPending} onClick={runTrial}>
          {t.try}
        </Button>
        <Button ml="auto" loading={save.isPending} onClick={() => save.mutate(undefined)}>
          {common.save}
        </Button>
      </Group>
      {trial.data && <Trial trial={trial.data} />}
    </Page>
  );
}

export default function CheckPage(): ReactNode {
  const common = useCommonText();
  const { id } = useParams<{ id: string }>();
  // An editor that opened on a cached copy would save over the latest one.
  const checks = useApi('listChecks', { limit: 500 }, { enabled: id !== 'new', gcTime: 0 });
  if (id === 'new') return <Editor />;
  return (
    <Loaded query={checks}>
      {({ items }) => {
        const check = items.find((one) => one.id === id);
        return check ? <Editor key={id} check={check} /> : <Empty title={common.notFound} />;
      }}
    </Loaded>
  );
}
