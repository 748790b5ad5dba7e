import type { Declaration, EntityReference } from '@inquest/contracts';
import { Autocomplete, NativeSelect, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useAction } from '../api';
import { FormDialog, optionsOf } from '../ui';
import { referenceTo, type Node } from './model';
import { useText } from './text';

/** What the dialog opens with. */
export interface Draft {
  kind: Declaration['kind'];
  entity?: string;
}

interface Props {
  draft: Draft;
  nodes: Map<string, Node>;
  onClose: () => void;
  onSaved?: (declaration: Declaration) => void;
}

export function DeclareDialog({ draft, nodes, onClose, onSaved }: Props): ReactNode {
  const t = useText();
  const form = useForm({ initialValues: { entity: '', other: '', note: '', ...draft } });
  const save = useAction('createDeclaration', {
    inline: true,
    done: t.declared,
    onSuccess(declaration) {
      onClose();
      onSaved?.(declaration);
    },
  });
  const byLabel = new Map([...nodes.values()].map((node) => [node.label, node]));
  const { kind } = form.values;
  function referenceOf(label: string): EntityReference {
    const node = byLabel.get(label);
    if (!node) return { name: label };
    return kind === 'alias' ? { name: node.name } : referenceTo(node);
  }
  const picker = (field: 'entity' | 'other', label: string): ReactNode => (
    <Autocomplete label={label} data={[...byLabel.keys()]} limit={20} required {...form.getInputProps(field)} />
  );
  return (
    <FormDialog
      title={t.declare}
      form={form}
      action={save}
      onClose={onClose}
      onSubmit={({ entity, other, note }) =>
        save.mutate({
          kind,
          note,
          entity: referenceOf(entity),
          other: kind === 'never_cause' ? undefined : referenceOf(other),
        })
      }
    >
      <NativeSelect
        label={t.what}
        description={t.kindHints[kind]}
        data={optionsOf(t.kinds)}
        {...form.getInputProps('kind')}
      />
      {picker('entity', t.entityField[kind])}
      {kind !== 'never_cause' && picker('other', t.otherField[kind])}
      <TextInput label={t.note} maxLength={500} {...form.getInputProps('note')} />
    </FormDialog>
  );
}
