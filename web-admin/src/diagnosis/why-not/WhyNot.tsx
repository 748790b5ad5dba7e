import type { Diagnostic, Entity } from '@inquest/contracts';
import { Stack } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { EntityPicker } from '../../knowledge/EntityPicker';
import { Section } from '../../ui';
import { EntityAccount } from './EntityAccount';
import { useText } from './text';

/** It opens on the entity that a person has named as the real cause, if there is one. */
export function WhyNot({ task }: { task: Diagnostic }): ReactNode {
  const t = useText();
  const [picked, setPicked] = useState<Entity | null>();
  const entity = picked === undefined ? (task.correction?.entity ?? null) : picked;
  return (
    <Section title={t.title}>
      <Stack gap="sm">
        <EntityPicker
          label={t.label}
          description={t.hint}
          analysis={task.analysis}
          value={entity}
          onChange={setPicked}
        />
        {entity && <EntityAccount diagnosticId={task.id} entity={entity} />}
      </Stack>
    </Section>
  );
}
