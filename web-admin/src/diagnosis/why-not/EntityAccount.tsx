import type { Account, Declaration, Entity } from '@inquest/contracts';
import { Anchor, Button, Group, List, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { client, useApi, useCan, useWork } from '../../api';
import { useLanguage } from '../../i18n';
import { Loaded } from '../../ui';
import { useLocalTimes } from '../local-times';
import { useText } from './text';

interface FixProps {
  suggestion: NonNullable<Account['suggestion']>;
  reason: Account['reason'];
}

function Fix({ suggestion: { text, declarations }, reason }: FixProps): ReactNode {
  const t = useText();
  const can = useCan();
  const language = useLanguage();
  const declare = useWork((all: Declaration[]) => Promise.all(all.map((one) => client.createDeclaration(one))), {
    refresh: false,
  });
  return (
    <Group gap="xs">
      <Text size="sm">{text[language]}</Text>
      {declarations.length === 0 && reason !== 'normal' && (
        <Anchor component={Link} href="/system" size="sm" underline="always">
          {t.systemPage}
        </Anchor>
      )}
      {declare.isSuccess && (
        <Text size="sm" fw={500}>
          {t.declared}
        </Text>
      )}
      {declarations.length > 0 && !declare.isSuccess && can('incidents:write') && (
        <Button size="xs" variant="light" loading={declare.isPending} onClick={() => declare.mutate(declarations)}>
          {t.declare}
        </Button>
      )}
    </Group>
  );
}

/** The engine's account of why it did not name an entity, and what would make it. */
export function EntityAccount({ diagnosticId: id, entity }: { diagnosticId: string; entity: Entity }): ReactNode {
  const t = useText();
  const language = useLanguage();
  const localTimes = useLocalTimes();
  const { cluster, namespace } = entity.labels;
  const query = useApi('getEntityAccount', { id, name: entity.name, cluster, namespace }, { staleTime: Infinity });
  return (
    <div aria-live="polite">
      <Loaded query={query}>
        {({ reason, text, findings, suggestion }) => (
          <Stack gap={6}>
            <Text size="sm" fw={500}>
              {localTimes(text[language])}
            </Text>
            {findings.length > 0 && (
              <List size="sm">
                {findings.map((finding) => (
                  <List.Item key={finding.id}>
                    {localTimes(finding.text[language])}{' '}
                    {/^https?:\/\//i.test(finding.link ?? '') && (
                      <Anchor href={finding.link} target="_blank" rel="noreferrer" underline="always" inherit>
                        {t.source}
                      </Anchor>
                    )}
                  </List.Item>
                ))}
              </List>
            )}
            {suggestion && <Fix key={entity.name} suggestion={suggestion} reason={reason} />}
          </Stack>
        )}
      </Loaded>
    </div>
  );
}
