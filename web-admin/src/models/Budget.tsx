import type { Output } from '@inquest/contracts';
import { Alert, NumberInput, Progress, SimpleGrid, Stack } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useAction, useApi } from '../api';
import { Form, Section, useCommonText } from '../ui';
import { formatCost } from './amounts';
import { useText } from './text';

const toLimit = (typed: number | string): number | null => (typed === '' ? null : Number(typed));

export function Budget({ usage: { budget, spentThisMonth: spent } }: { usage: Output<'getUsage'> }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const form = useForm({ initialValues: { cost: budget.cost ?? '', tokens: budget.tokens ?? '' } });
  const save = useAction('setBudget', { inline: true, done: common.saved });
  const models = useApi('listModels', { limit: 500 }).data?.items ?? [];
  const unpriced = models.filter(({ inputPrice, outputPrice }) => !inputPrice && !outputPrice).map(({ name }) => name);
  const shown = { cost: formatCost(spent.cost), tokens: spent.tokens.toLocaleString() };
  return (
    <Section title={t.budget} description={t.budgetHint}>
      <Form
        form={form}
        action={save}
        onSubmit={({ cost, tokens }) => save.mutate({ cost: toLimit(cost), tokens: toLimit(tokens) })}
      >
        {form.values.cost !== '' && unpriced.length > 0 && (
          <Alert color="yellow" p="sm">
            {t.unpriced(unpriced.join(', '))}
          </Alert>
        )}
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          {(['cost', 'tokens'] as const).map((field) => {
            const percent =
              budget[field] === null ? null : budget[field] ? Math.min(100, (100 * spent[field]) / budget[field]) : 100;
            return (
              <Stack key={field} gap={6}>
                <NumberInput
                  label={t[field]}
                  description={t.spent(shown[field])}
                  placeholder={t.noLimit}
                  hideControls
                  allowNegative={false}
                  {...form.getInputProps(field)}
                />
                {percent !== null && (
                  <Progress value={percent} color={percent > 90 ? 'red' : 'teal'} aria-label={t.spent(shown[field])} />
                )}
              </Stack>
            );
          })}
        </SimpleGrid>
      </Form>
    </Section>
  );
}
