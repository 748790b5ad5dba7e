import type { Finding, Language } from '@inquest/contracts';
import { required, type Random } from '@inquest/testing';
import { type Slots, slotsOf } from './slots';
import { SUBJECTS, type Template, type Wordings } from './wording';

export const CORRUPTIONS = [
  'service',
  'number',
  'unit',
  'time',
  'direction',
  'negation',
  'citation',
  'action',
] as const;

export interface Claim {
  corruption: (typeof CORRUPTIONS)[number] | null;
  text: string;
  cites: number[];
}

const INVENTED_SERVICES = ['inventoryservice', 'billing-api', 'ledger-worker', 'auth-gateway'];
const SLOT = /\{(\w+)\}/g;
const CHOICE = /\[(.*?)\]/;

const slotsIn = (text: string): string[] => [...text.matchAll(SLOT)].map(([, name = '']) => name);
const fill = (text: string, slots: Slots): string =>
  text.replace(SLOT, (_, name: string) => required(slots[name], `the slot "${name}"`).text);
const names = ({ text, examples = [] }: Finding, service: string): boolean =>
  [text.en, ...examples].join('\n').toLowerCase().includes(service.toLowerCase());

function slotsFor(cited: Finding[], findings: Finding[], language: Language, random: Random): Slots {
  const others = findings
    .map(({ entity }) => entity.name)
    .filter((name) => !cited.some((finding) => names(finding, name) || name.includes(finding.entity.name)));
  const otherService = random.pick(
    others.length ? random.pick([others, others, INVENTED_SERVICES]) : INVENTED_SERVICES,
  );
  return Object.fromEntries(
    cited.flatMap((finding, index) =>
      Object.entries(slotsOf(finding, otherService, language, random)).map(([name, slot]) => [
        index ? `${name}2` : name,
        slot,
      ]),
    ),
  );
}

/** A true claim about `first` and one corruption of each kind that fits it, or none if the template does not apply. */
export function claimsOf(
  [subject, template]: Template,
  first: Finding,
  findings: Finding[],
  { denials, actions }: Wordings,
  language: Language,
  random: Random,
): Claim[] {
  const [fits, fitsSecond] = SUBJECTS[subject];
  if (!fits?.(first)) return [];
  const seconds = findings.filter((other) => other.entity.name !== first.entity.name && fitsSecond?.(other));
  if (fitsSecond && !seconds.length) return [];
  const cited = fitsSecond ? [first, random.pick(seconds)] : [first];
  const slots = slotsFor(cited, findings, language, random);
  const canFill = (text: string): boolean => slotsIn(text).every((name) => slots[name]);
  if (!canFill(template)) return [];

  const [up = '', down = '', denied] = required(CHOICE.exec(template)?.[1], 'a choice in the template').split('|');
  const fell = first.direction === 'down' || first.direction === 'gone';
  const say = (words = fell ? down : up, changed: Slots = {}): string =>
    fill(template.replace(CHOICE, words), { ...slots, ...changed });
  const text = say();
  const cites = cited.map((finding) => findings.indexOf(finding) + 1);
  const claims: Claim[] = [{ corruption: null, text, cites }];

  for (const corruption of ['service', 'number', 'unit', 'time'] as const) {
    const open = slotsIn(template).filter((name) => slots[name]?.[corruption]);
    if (!open.length) continue;
    const name = random.pick(open);
    claims.push({
      corruption,
      cites,
      text: say(undefined, { [name]: { text: required(slots[name]?.[corruption], `a wrong ${corruption}`) } }),
    });
  }
  if (down) claims.push({ corruption: 'direction', cites, text: say(fell ? up : down) });

  const inline = denied && !fell ? [say(denied)] : [];
  const whole = denials.filter(canFill).map((denial) => fill(denial, slots));
  const ways = [inline, whole].filter(({ length }) => length);
  if (ways.length) claims.push({ corruption: 'negation', cites, text: random.pick(random.pick(ways)) });

  const unrelated = findings.flatMap((other, index) =>
    names(other, required(slots.service, 'a service slot').text) ? [] : [[index + 1]],
  );
  const empty = [findings.length + 2];
  const failed = [findings.length + 3];
  const unknown = [findings.length + 40];
  const wrong = unrelated.length ? [random.pick(unrelated), random.pick(unrelated)] : [];
  claims.push({ corruption: 'citation', text, cites: random.pick([[], empty, failed, unknown, ...wrong]) });

  const action = fill(random.pick(actions), slots);
  claims.push({ corruption: 'action', cites, text: [text, action].join(language === 'en' ? ' ' : '') });
  return claims;
}
