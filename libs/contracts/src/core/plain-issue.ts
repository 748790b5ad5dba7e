import type { z } from 'zod';

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};
const FORMATS: Record<string, string> = {
  datetime: 'a date and time, such as 2026-03-10T14:00:00Z',
  url: 'an address',
};
const COUNTED: Record<string, string> = { string: 'characters', array: 'items' };
/** How Zod's own messages begin. Any other was written for its field, and stays. */
const STOCK = /^(?:Too small|Too big|Invalid|Unrecognized)/;

function tooSmall({ origin, minimum, inclusive }: z.core.$ZodIssueTooSmall): string {
  const counted = COUNTED[origin];
  if (!counted) return `must be ${inclusive ? 'at least' : 'more than'} ${minimum}`;
  if (minimum > 1) return `must have at least ${minimum} ${counted}`;
  return origin === 'string' ? 'must not be empty' : 'needs at least one choice';
}

function tooBig({ origin, maximum, inclusive }: z.core.$ZodIssueTooBig): string {
  const counted = COUNTED[origin];
  return counted
    ? `must have at most ${maximum} ${counted}`
    : `must be ${inclusive ? 'at most' : 'less than'} ${maximum}`;
}

/** What is wrong with a value, in words that follow its name: "must have at most 200 characters". */
export function plainIssue(issue: z.core.$ZodIssue): string {
  if (!STOCK.test(issue.message)) return issue.message;
  switch (issue.code) {
    case 'too_small':
      return tooSmall(issue);
    case 'too_big':
      return tooBig(issue);
    case 'invalid_type':
      return issue.message.endsWith('undefined') ? 'is required' : `must be ${TYPES[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return `must be one of ${issue.values.map(String).join(', ')}`;
    case 'invalid_format':
      return FORMATS[issue.format] ? `must be ${FORMATS[issue.format]}` : 'is not in the right form';
    case 'unrecognized_keys':
      return `has fields that are not known: ${issue.keys.join(', ')}`;
    case 'invalid_key':
      return issue.issues[0] ? plainIssue(issue.issues[0]) : 'is not in the right form';
    default:
      return 'is not in the right form';
  }
}
