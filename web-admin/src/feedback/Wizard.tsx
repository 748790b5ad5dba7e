import { ApiError, measureExperience } from '@inquest/client';
import type { Feedback } from '@inquest/contracts';
import { Alert, Button, Drawer, Group, NativeSelect, SimpleGrid, Stack, Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { useAction, useApi } from '../api';
import { ErrorAlert, useCommonText, useFocusReturn, useUnsaved } from '../ui';
import { Exchanges } from './Exchanges';
import { ExperienceInput } from './ExperienceInput';
import { useText } from './text';

interface WizardProps {
  rows: Feedback[];
  onClose: () => void;
  onConverted: (feedbackIds: string[]) => void;
}

const codeOf = (error: Error | null): string => (error instanceof ApiError ? error.code : '');

/** The agent that all the rows recorded, unless it has been deleted. */
function recordedAgent([first, ...rest]: Feedback[]): string {
  return first && first.agentName !== null && rest.every(({ agentId }) => agentId === first.agentId)
    ? first.agentId
    : '';
}

export default function Wizard({ rows, onClose, onConverted }: WizardProps): ReactNode {
  const t = useText();
  const common = useCommonText();
  useFocusReturn();
  const feedbackIds = rows.map(({ id }) => id);
  const [agentId, setAgentId] = useState(() => recordedAgent(rows));
  const [texts, setTexts] = useState(['']);
  const agents = useApi('listAgents', { limit: 500 }).data?.items ?? [];
  const count = useApi('listExperiences', { id: agentId, limit: 1 }, { enabled: agentId !== '' }).data?.totals.count;
  const draft = useAction('draftExperiences', { inline: true, refresh: false });
  const [typed, setTyped] = useState(false);
  const leave = useUnsaved(typed && texts.join('').trim() !== '');
  const convert = useAction('convertFeedback', {
    inline: true,
    onSuccess(_, { experiences }) {
      notifications.show({ message: t.wrote(experiences.length), withCloseButton: false, role: 'status' });
      onConverted(feedbackIds);
      onClose();
    },
  });
  const generate = (): void =>
    draft.mutate(
      { feedbackIds, agentId },
      {
        onSuccess({ experiences }) {
          setTexts(experiences.map(({ content }) => content));
          setTyped(false);
        },
      },
    );
  const type = (index: number, text: string): void => {
    // Typing cancels a pending draft, so that the draft cannot replace the person's words.
    if (draft.isPending) draft.reset();
    setTyped(true);
    setTexts(texts.with(index, text));
  };
  // Only the first draft is generated automatically, so that typed text is never replaced without a click.
  const draftFirst = useEffectEvent(() => draft.isIdle && !texts.join('') && generate());
  useEffect(() => {
    if (agentId) draftFirst();
  }, [agentId]);

  const noModel = codeOf(draft.error) === 'MODEL_NOT_FOUND';
  const conflict = ['FEEDBACK_ALREADY_HANDLED', 'NOT_FOUND'].includes(codeOf(convert.error));
  const ready = agentId !== '' && !draft.isPending && texts.every((text) => measureExperience(text).valid);
  return (
    <Drawer
      opened
      position="right"
      size={1040}
      title={t.wizard(rows.length)}
      closeOnClickOutside={false}
      closeButtonProps={{ 'aria-label': common.close }}
      onClose={() => leave(onClose)}
    >
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="lg" style={{ alignItems: 'start' }}>
        <Exchanges rows={rows} />
        <Stack gap="sm" pos="sticky" top={64}>
          <NativeSelect
            required
            label={t.target}
            description={count !== undefined && t.has(count)}
            inputWrapperOrder={['label', 'input', 'description']}
            data={[
              { value: '', label: t.chooseAgent, disabled: true },
              ...agents.map(({ id, name }) => ({ value: id, label: name })),
            ]}
            value={agentId}
            onChange={({ currentTarget }) => setAgentId(currentTarget.value)}
          />
          {noModel ? (
            <Alert color="blue" p="sm">
              {t.noModel}
            </Alert>
          ) : (
            <ErrorAlert error={draft.error} />
          )}
          {draft.isPending && (
            <Text size="sm" c="dimmed" role="status">
              {t.drafting}
            </Text>
          )}
          {texts.map((text, index) => (
            <ExperienceInput
              key={index}
              label={t.experience(index + 1)}
              value={text}
              onChange={(value) => type(index, value)}
            />
          ))}
          <Button
            size="compact-xs"
            variant="subtle"
            w="fit-content"
            onClick={() => setTexts(texts.length > 1 ? texts.slice(0, 1) : [...texts, ''])}
          >
            {texts.length > 1 ? t.removeSecond : t.addSecond}
          </Button>
          <ErrorAlert error={conflict ? new Error(t.conflict) : convert.error} />
          <Group justify="flex-end" gap="xs">
            {!noModel && (
              <Button
                variant="default"
                mr="auto"
                disabled={!agentId}
                loading={draft.isPending}
                onClick={() => leave(generate)}
              >
                {t.regenerate}
              </Button>
            )}
            <Button variant="default" onClick={() => leave(onClose)}>
              {common.cancel}
            </Button>
            <Button
              disabled={!ready}
              loading={convert.isPending}
              onClick={() =>
                convert.mutate({ feedbackIds, agentId, experiences: texts.map((content) => ({ content })) })
              }
            >
              {t.confirm}
            </Button>
          </Group>
        </Stack>
      </SimpleGrid>
    </Drawer>
  );
}
