import type { ListedExperience } from '@inquest/contracts';
import { ActionIcon, Badge, Button, Switch, Text } from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import { IconArrowDown, IconArrowUp, IconBulb } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useAction, useApi, usePaged, useUrlState } from '../api';
import { ExperienceInput } from '../feedback/ExperienceInput';
import { useVoteText } from '../feedback/vote-text';
import { Empty, FormDialog, PagedTable, RowActions, Section, Time, useCommonText, type Column } from '../ui';
import { useText } from './text';

export function Experiences({ agentId: id }: { agentId: string }): ReactNode {
  const t = useText();
  const paged = usePaged('listExperiences', { id, limit: 500 });
  const totals = useApi('listExperiences', { id, limit: 1 }).data?.totals;
  const update = useAction('updateExperience');
  const remove = useAction('deleteExperience');
  const reorder = useAction('reorderExperiences');
  const [editing, setEditing] = useState<{ experience?: ListedExperience } | null>(null);

  const ids = paged.query.data?.items.map((item) => item.id) ?? [];

  const mover = (row: ListedExperience, by: -1 | 1): ReactNode => {
    const from = ids.indexOf(row.id);
    const Icon = by < 0 ? IconArrowUp : IconArrowDown;
    const other = ids[from + by];
    return (
      <ActionIcon
        variant="subtle"
        color="gray"
        size="sm"
        aria-label={`${by < 0 ? t.up : t.down}: ${row.content}`}
        style={{ visibility: other ? undefined : 'hidden' }}
        onClick={() => other && reorder.mutate({ id, experienceIds: ids.with(from, other).with(from + by, row.id) })}
      >
        <Icon size={15} />
      </ActionIcon>
    );
  };
  const columns: Column<ListedExperience>[] = [
    { title: t.experience, cell: (row) => <Lesson experience={row} /> },
    {
      title: t.enabled,
      width: 90,
      cell: ({ id: rowId, enabled, content }) => (
        <Switch
          size="xs"
          aria-label={`${t.enabled}: ${content}`}
          checked={enabled}
          onChange={() => update.mutate({ id: rowId, enabled: !enabled })}
        />
      ),
    },
    { title: t.runs, width: 90, align: 'right', cell: ({ runCount }) => runCount },
    { title: t.tokens, width: 90, align: 'right', cell: ({ tokens }) => tokens },
    {
      width: 190,
      cell: (row) => (
        <RowActions
          name={row.content}
          question={t.deleteExperience}
          warning={row.content}
          onEdit={() => setEditing({ experience: row })}
          onDelete={() => remove.mutate({ id: row.id })}
        >
          {mover(row, -1)}
          {mover(row, 1)}
        </RowActions>
      ),
    },
  ];
  const share =
    totals &&
    (totals.room
      ? `${t.promptShare(totals.enabled, totals.tokens, totals.room)} ${totals.tokens > totals.room ? t.overflow : ''}`
      : t.noModel);
  return (
    <Section
      title={t.experiences}
      description={share}
      actions={
        <Button size="xs" variant="default" onClick={() => setEditing({})}>
          {t.addExperience}
        </Button>
      }
    >
      <PagedTable
        paged={paged}
        columns={columns}
        empty={<Empty icon={IconBulb} title={t.noExperiences} hint={t.noExperiencesHint} />}
      />
      {editing && <Editor agentId={id} experience={editing.experience} onClose={() => setEditing(null)} />}
    </Section>
  );
}

function Lesson({
  experience: { content, conversionId, feedback, feedbackCount },
}: {
  experience: ListedExperience;
}): ReactNode {
  const t = useText();
  const { reasons } = useVoteText();
  const [{ conversion }] = useUrlState({ conversion: '' });
  const linked = conversionId === conversion;
  return (
    <div style={{ overflowWrap: 'anywhere' }}>
      {content} {linked && <Badge color="blue">{t.linked}</Badge>}
      <Text component={conversionId ? 'details' : 'div'} size="xs" c="dimmed" fw={400} {...(linked && { open: true })}>
        {conversionId ? <summary>{t.fromFeedback(feedbackCount)}</summary> : t.byHand}
        {feedback.map(({ id, reason, comment, createdAt }) => (
          <div key={id}>
            <Time value={createdAt} /> · {reasons[reason]} {comment && `· ${comment}`}
          </div>
        ))}
      </Text>
    </div>
  );
}

function Editor({
  agentId,
  experience,
  onClose,
}: {
  agentId: string;
  experience?: ListedExperience;
  onClose: () => void;
}): ReactNode {
  const t = useText();
  const common = useCommonText();
  const form = useForm({
    initialValues: { content: experience?.content ?? '' },
    validate: { content: isNotEmpty(common.required) },
  });
  const save = useAction(experience ? 'updateExperience' : 'addExperience', { inline: true, onSuccess: onClose });
  return (
    <FormDialog
      title={experience ? t.experience : t.addExperience}
      size="lg"
      onClose={onClose}
      form={form}
      action={save}
      onSubmit={(values) => save.mutate({ id: experience?.id ?? agentId, ...values })}
    >
      <ExperienceInput
        label={t.experience}
        data-autofocus
        {...form.getInputProps('content')}
        value={form.values.content}
      />
    </FormDialog>
  );
}
