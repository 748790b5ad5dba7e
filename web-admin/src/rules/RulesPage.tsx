import type { IncidentRules } from '@inquest/contracts';
import {
  Button,
  Group,
  NativeSelect,
  NumberInput,
  Paper,
  SimpleGrid,
  Stack,
  TagsInput,
  TextInput,
} from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { useAction, useApi } from '../api';
import { required } from '../required';
import { Form, Loaded, optionsOf, Page, Section, useCommonText } from '../ui';
import { useText } from './text';

const NEW_RULE: IncidentRules['rules'][number] = {
  name: '',
  match: [],
  minLevel: 'info',
  action: 'diagnose',
  agentId: null,
};

function RuleFields({ form, index }: { form: UseFormReturnType<IncidentRules>; index: number }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const agents = useApi('listAgents', { limit: 500 }).data?.items ?? [];
  const { action, agentId } = required(form.values.rules[index], 'the rule');
  const field = (name: string): object => form.getInputProps(`rules.${index}.${name}`);
  return (
    <Paper withBorder p="sm">
      <Stack gap="xs">
        <TextInput label={common.name} required {...field('name')} />
        <TagsInput label={t.match} description={t.matchHint} splitChars={[]} {...field('match')} />
        <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="xs">
          <NativeSelect label={t.minLevel} data={optionsOf(t.levels)} {...field('minLevel')} />
          <NativeSelect label={t.action} data={optionsOf(t.actions)} {...field('action')} />
          {action === 'diagnose' && (
            <NativeSelect
              label={t.agent}
              data={[
                { value: '', label: t.defaultAgent },
                ...agents.map(({ id, name }) => ({ value: id, label: name })),
              ]}
              value={agentId ?? ''}
              onChange={({ currentTarget }) =>
                form.setFieldValue(`rules.${index}.agentId`, currentTarget.value || null)
              }
            />
          )}
        </SimpleGrid>
        <Group gap={6} justify="flex-end">
          {index > 0 && (
            <Button
              size="xs"
              variant="default"
              onClick={() => form.reorderListItem('rules', { from: index, to: index - 1 })}
            >
              {t.moveUp}
            </Button>
          )}
          <Button size="xs" variant="default" onClick={() => form.removeListItem('rules', index)}>
            {common.delete}
          </Button>
        </Group>
      </Stack>
    </Paper>
  );
}

function RulesForm({ saved }: { saved: IncidentRules }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const form = useForm({ initialValues: saved });
  const save = useAction('updateIncidentRules', { inline: true, done: common.saved });
  const add = (
    <Button variant="default" onClick={() => form.insertListItem('rules', NEW_RULE)}>
      {t.addRule}
    </Button>
  );
  const whole = { allowDecimal: false, allowNegative: false, hideControls: true, required: true };
  return (
    <Form form={form} action={save} onSubmit={save.mutate}>
      <Section title={t.diagnosing} description={t.diagnosingHint} actions={add}>
        <Stack gap="sm">
          {form.values.rules.map((_rule, index) => (
            <RuleFields key={index} form={form} index={index} />
          ))}
          <NumberInput
            label={t.hourlyCap}
            description={t.hourlyCapHint}
            {...whole}
            {...form.getInputProps('hourlyCap')}
          />
        </Stack>
      </Section>
      <Section title={t.grouping} description={t.groupingHint}>
        <Stack gap="sm">
          <TagsInput label={t.groupBy} maxTags={10} {...form.getInputProps('groupBy')} />
          <NumberInput
            label={t.staleAfter}
            description={t.staleAfterHint}
            {...whole}
            {...form.getInputProps('staleAfterMinutes')}
          />
        </Stack>
      </Section>
    </Form>
  );
}

export default function RulesPage(): ReactNode {
  const query = useApi('getIncidentRules', {});
  return (
    <Page title={useText().title} narrow>
      <Loaded query={query}>{(saved) => <RulesForm saved={saved} />}</Loaded>
    </Page>
  );
}
