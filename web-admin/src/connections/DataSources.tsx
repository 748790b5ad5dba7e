import type { Output } from '@inquest/contracts';
import { Anchor, Button, Checkbox, Group, Stack } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { useAction, useApi } from '../api';
import { defineText } from '../i18n';
import { Empty, ErrorAlert, Loaded, Section, useCommonText, useUnsaved } from '../ui';
import { usePlace } from './place';

const useText = defineText({
  en: {
    title: 'Data sources',
    hint: 'Each one that you tick becomes a connection through Grafana, with this token. Unticking deletes that connection.',
    none: 'This token sees no data sources',
    unreadable: (type: string) => `${type}: Inquest cannot read this through Grafana`,
    open: 'Open its connection',
    save: 'Save data sources',
  },
  zh: {
    title: '数据源',
    hint: '勾选的数据源将成为经由 Grafana 的连接，并使用此令牌。取消勾选会删除对应的连接。',
    none: '此令牌看不到任何数据源',
    unreadable: (type) => `${type}：Inquest 无法通过 Grafana 读取`,
    open: '打开对应连接',
    save: '保存数据源',
  },
});

function Choices({ id, items }: { id: string } & Output<'listDataSources'>): ReactNode {
  const t = useText();
  const common = useCommonText();
  const { base } = usePlace();
  const [ticked, setTicked] = useState(items.filter(({ connectionId }) => connectionId).map(({ uid }) => uid));
  const [saved, setSaved] = useState(ticked);
  const save = useAction('chooseDataSources', { inline: true, done: common.saved, onSuccess: () => setSaved(ticked) });
  useUnsaved(ticked !== saved);
  if (items.length === 0) return <Empty title={t.none} />;
  return (
    <Checkbox.Group value={ticked} onChange={setTicked} aria-label={t.title}>
      <Stack gap="sm">
        {items.map(({ uid, name, type, kind, connectionId }) => (
          <Group key={uid} justify="space-between">
            <Checkbox value={uid} label={name} description={kind ? type : t.unreadable(type)} disabled={!kind} />
            {connectionId && (
              <Anchor component={Link} href={`${base}/${connectionId}`} size="sm">
                {t.open}
              </Anchor>
            )}
          </Group>
        ))}
        <ErrorAlert error={save.error} />
        <Button ml="auto" loading={save.isPending} onClick={() => save.mutate({ id, uids: ticked })}>
          {t.save}
        </Button>
      </Stack>
    </Checkbox.Group>
  );
}

export function DataSources({ id }: { id: string }): ReactNode {
  const t = useText();
  const sources = useApi('listDataSources', { id }, { retry: false, refetchOnWindowFocus: false });
  return (
    <Section title={t.title} description={t.hint}>
      <Loaded query={sources}>{({ items }) => <Choices key={id} id={id} items={items} />}</Loaded>
    </Section>
  );
}
