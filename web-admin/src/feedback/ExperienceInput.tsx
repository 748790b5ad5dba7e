import { MAX_EXPERIENCE_LENGTH, measureExperience } from '@inquest/client';
import { Textarea, type TextareaProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { useText } from './text';

interface ExperienceInputProps extends Omit<TextareaProps, 'value' | 'onChange'> {
  value: string;
  onChange: (value: string) => void;
}

export function ExperienceInput({ value, onChange, error, ...props }: ExperienceInputProps): ReactNode {
  const { length } = measureExperience(value);
  const t = useText();
  const over = length > MAX_EXPERIENCE_LENGTH;
  return (
    <Textarea
      autosize
      minRows={3}
      placeholder={t.example}
      description={`${length}/${MAX_EXPERIENCE_LENGTH}`}
      descriptionProps={{ ta: 'right', c: over ? 'red' : undefined }}
      inputWrapperOrder={['label', 'input', 'description', 'error']}
      error={over ? t.tooLong(MAX_EXPERIENCE_LENGTH) : error}
      value={value}
      onChange={({ currentTarget }) => onChange(currentTarget.value)}
      {...props}
    />
  );
}
