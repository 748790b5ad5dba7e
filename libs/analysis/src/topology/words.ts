export const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z0-9]+|[^\0-\x7f]/g) ?? [];

/** `HighCPUUsage` is three words. */
const HUMP = /[a-z](?=[A-Z])|[A-Z](?=[A-Z][a-z])/g;

/** In lower case, with one space between words however they were joined. */
export const plainWords = (text: string): string =>
  text
    .replace(HUMP, '$& ')
    .toLowerCase()
    .replace(/[\s!-/:-@[-`{-~]+/g, ' ')
    .trim();

/** People say "checkout" for `checkout-service` or `checkoutservice`. */
export const shortName = (name: string): string =>
  wordsOf(name)
    .join(' ')
    .replace(/(?<=.) ?(service|svc)$/, '');

/** Words that the names of unrelated services, pools and databases share. */
const COMMON_WORDS =
  /^(api|app|be|backend|db|file|svc|server|service|web|prod|main|postgres|postgresql|mysql|redis|default|admin|user|test|\d+)$/;

/** The words of a name that could tell it from others, in the singular. */
export const distinctiveWords = (name: string): string[] =>
  wordsOf(name)
    .filter((word) => !COMMON_WORDS.test(word))
    .map((word) => word.replace(/(?<=...)s$/, ''));
