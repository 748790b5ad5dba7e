import type { Finding, Language } from '@inquest/contracts';

type Test = (finding: Finding) => boolean;

const shift: Test = ({ kind, normal, now }) => kind === 'metric' && normal !== undefined && normal !== now;
const change: Test = ({ kind, signal }) => kind === 'change' && signal === 'deploy';

/** The findings that a template can be used for, with one test for each finding that it cites. */
export const SUBJECTS = {
  shift: [shift],
  call: [shift],
  latency: [(finding) => shift(finding) && finding.text.en.includes(': latency (')],
  percent: [(finding) => shift(finding) && ['percent', 'ratio'].includes(finding.unit ?? '')],
  span: [({ kind, unit }) => kind === 'trace' && unit === 'milliseconds'],
  cutShort: [({ direction, text }) => direction === 'new' && text.en.includes(' went no further than ')],
  log: [({ kind, direction }) => kind === 'log' && (direction === 'new' || direction === 'gone')],
  newLog: [({ kind, direction }) => kind === 'log' && direction === 'new'],
  change: [change],
  pair: [shift, shift],
  changeAndShift: [shift, change],
} satisfies Record<string, Test[]>;

/**
 * In the text, `{slot}` is filled from the first finding and `{slot2}` from the second. `[a|b|c]` holds the words for
 * a rise, for a fall, and for denying a rise; the last two may be empty.
 */
export type Template = [subject: keyof typeof SUBJECTS, text: string];

export interface Wordings {
  templates: Template[];
  /** Each denies a shift in a metric, and takes the place of the whole claim. */
  denials: string[];
  /** Each is added to a true claim. */
  actions: string[];
}

export type Half = Record<Language, Wordings>;
