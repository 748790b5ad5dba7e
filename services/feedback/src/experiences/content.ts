import { MAX_EXPERIENCE_LENGTH, measureExperience } from '@inquest/client';
import { InquestError } from '@inquest/contracts';
import { redact } from '@inquest/redaction';

export function checkedContent(content: string): string {
  const { length, valid } = measureExperience(content);
  if (valid) return redact(content.trim());
  const fault =
    length > MAX_EXPERIENCE_LENGTH ? `has ${length} characters, and may have ${MAX_EXPERIENCE_LENGTH}` : 'is blank';
  throw new InquestError('AGENT_EXPERIENCE_CONTENT_INVALID', `The experience ${fault}.`);
}
