import type { LocalText } from '@inquest/contracts';
import { Checkbox, NativeSelect, NumberInput, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { useLanguage } from '../i18n';
import type { ConnectionValues } from './values';

export interface Setting {
  type?: string;
  enum?: string[];
  default?: string | number | boolean;
  label?: LocalText;
}

/** Draws a connector's own settings from its schema, so that a new connector needs no page. */
export function SettingFields({
  form,
  settings,
}: {
  form: UseFormReturnType<ConnectionValues>;
  settings: [string, Setting][];
}): ReactNode {
  const language = useLanguage();
  return settings.map(([name, setting]) => {
    const path = `settings.${name}`;
    const value = form.getValues().settings[name] as string | undefined;
    const label = setting.label?.[language] ?? name;
    const field = {
      ...form.getInputProps(path),
      label,
      value: value ?? '',
      placeholder: String(setting.default ?? ''),
    };
    if (setting.enum)
      return <NativeSelect key={name} {...field} value={value ?? String(setting.default ?? '')} data={setting.enum} />;
    if (setting.type === 'boolean')
      return (
        <Checkbox
          key={name}
          {...form.getInputProps(path, { type: 'checkbox' })}
          label={label}
          checked={Boolean(value ?? setting.default)}
        />
      );
    return setting.type === 'string' ? (
      <TextInput key={name} {...field} />
    ) : (
      <NumberInput key={name} {...field} hideControls />
    );
  });
}
