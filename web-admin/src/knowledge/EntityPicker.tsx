import { KIND_NAMES } from '@inquest/analysis/fault-names';
import type { Analysis, Entity } from '@inquest/contracts';
import { Select } from '@mantine/core';
import type { ReactNode } from 'react';
import { useApi } from '../api';
import { useLanguage } from '../i18n';
import { useCaseText } from './case-text';

interface Props {
  label: string;
  description: string;
  analysis: Analysis | null;
  value: Entity | null;
  onChange: (entity: Entity | null) => void;
}

/** The same name may stand in several clusters and namespaces, and for a service as well as its host. */
const labelOf = ({ kind, name, labels }: Entity, kinds: Record<Entity['kind'], string>): string =>
  `${name} (${[kinds[kind], labels.cluster, labels.namespace].filter(Boolean).join(', ')})`;

/** Picks one of the entities that the diagnosis looked at, or any other in the model of the system. */
export function EntityPicker({ label, description, analysis, value, onChange }: Props): ReactNode {
  const t = useCaseText();
  const kinds = KIND_NAMES[useLanguage()];
  const known = useApi('listSystemEntities', { limit: 500 }).data?.items ?? [];
  const { suspects = [], ruledOut = [], findings = [] } = analysis ?? {};
  const entities = [
    ...suspects,
    ...ruledOut,
    ...findings.map(({ entity }) => entity),
    ...known,
    ...(value ? [value] : []),
  ];
  const choices = new Map<string, Entity>();
  for (const { kind, name, labels } of entities) {
    const choice = labelOf({ kind, name, labels }, kinds);
    if (!choices.has(choice)) choices.set(choice, { kind, name, labels });
  }
  if (choices.size === 0) return null;
  return (
    <Select
      label={label}
      description={description}
      data={[...choices.keys()]}
      value={value && labelOf(value, kinds)}
      onChange={(choice) => onChange(choices.get(choice ?? '') ?? null)}
      nothingFoundMessage={t.noEntity}
      clearButtonProps={{ 'aria-label': t.clearEntity }}
      limit={50}
      searchable
      clearable
    />
  );
}
