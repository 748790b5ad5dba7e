import type { Feedback } from '@inquest/contracts';
import { Button, Group, NativeSelect, Text } from '@mantine/core';
import { IconThumbDown } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useAction, useApi, useCan, usePaged, useUrlState } from '../api';
import { Empty, NoMatch, onDemand, Page, useCommonText, useConfirm } from '../ui';
import { FeedbackFilters, FILTERS, toRequest } from './FeedbackFilters';
import { FeedbackTable } from './FeedbackTable';
import { useText } from './text';

const Wizard = onDemand(() => import('./Wizard'));

/** The most that one conversion takes. */
const MAX_SELECTED = 500;

export default function FeedbackPage(): ReactNode {
  const t = useText();
  const can = useCan();
  const [filters] = useUrlState(FILTERS);
  const paged = usePaged('listFeedback', toRequest(filters));
  const [selected, setSelected] = useState<Feedback[]>([]);
  const [converting, setConverting] = useState<Feedback[] | null>(null);
  const confirm = useConfirm();
  const group = useAction('listFeedback', { refresh: false, onSuccess: ({ items }) => setSelected(items) });
  const forget = (ids: string[]): void => setSelected((rows) => rows.filter(({ id }) => !ids.includes(id)));
  const dismiss = useAction('dismissFeedback', {
    done: t.dismissed,
    onSuccess: (_, { feedbackIds }) => forget(feedbackIds),
  });
  const askToDismiss = (rows: Feedback[]): void =>
    confirm({
      title: t.dismissTitle(rows.length),
      message: t.dismissWarning,
      confirmLabel: t.dismiss,
      onConfirm: () => dismiss.mutate({ feedbackIds: rows.map(({ id }) => id) }),
    });

  const pending = paged.query.data?.items.filter(({ status }) => status === 'PENDING') ?? [];
  const filtered = JSON.stringify(filters) !== JSON.stringify(FILTERS);

  return (
    <Page
      title={t.title}
      description={t.hint}
      actions={can('settings:manage') && can('models:manage') && <DraftModel />}
    >
      <FeedbackFilters />
      {can('feedback:write') && pending.length + selected.length > 0 && (
        <Group gap="xs">
          <Button size="xs" variant="default" onClick={() => setSelected(selected.length > 0 ? [] : pending)}>
            {selected.length > 0 ? t.clear : t.selectAll}
          </Button>
          {selected.length > 0 && (
            <>
              <Text size="sm" role="status">
                {t.selected(selected.length)}
              </Text>
              <Button size="xs" onClick={() => setConverting(selected)}>
                {t.convert}
              </Button>
              <Button size="xs" variant="light" color="red" onClick={() => askToDismiss(selected)}>
                {t.dismiss}
              </Button>
            </>
          )}
        </Group>
      )}
      <FeedbackTable
        paged={paged}
        selected={selected}
        empty={filtered ? <NoMatch /> : <Empty icon={IconThumbDown} title={t.none} hint={t.noneHint} />}
        onSelect={setSelected}
        onSelectGroup={({ agentId, reason }) =>
          group.mutate({ status: 'PENDING', agentId, reason, limit: MAX_SELECTED })
        }
        onConvert={setConverting}
        onDismiss={askToDismiss}
      />
      {converting && <Wizard rows={converting} onClose={() => setConverting(null)} onConverted={forget} />}
    </Page>
  );
}

function DraftModel(): ReactNode {
  const t = useText();
  const common = useCommonText();
  const workspace = useApi('getWorkspace', {}).data;
  const models = useApi('listModels', { limit: 500 }).data?.items.filter(({ kind }) => kind === 'chat');
  const save = useAction('updateWorkspace', { done: common.saved });
  if (!workspace || !models?.length) return null;
  return (
    <NativeSelect
      size="xs"
      label={t.draftModel}
      data={[{ value: '', label: t.defaultModel }, ...models.map(({ id, name }) => ({ value: id, label: name }))]}
      value={models.find(({ id }) => id === workspace.settings.feedback?.draftModelId)?.id ?? ''}
      onChange={({ currentTarget }) =>
        save.mutate({ settings: { feedback: { draftModelId: currentTarget.value || null } } })
      }
    />
  );
}
