import type { DocumentType } from '@inquest/contracts';
import { NativeSelect, type NativeSelectProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { useText } from './text';

/** With `orAll`, the empty value stands for every type. */
export function TypeSelect({ orAll, ...props }: NativeSelectProps & { orAll?: boolean }): ReactNode {
  const t = useText();
  const types = (Object.keys(t.types) as DocumentType[]).map((value) => ({ value, label: t.types[value] }));
  return (
    <NativeSelect aria-label={t.type} data={orAll ? [{ value: '', label: t.allTypes }, ...types] : types} {...props} />
  );
}
