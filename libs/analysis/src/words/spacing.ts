const HAN = /\p{Script=Han}/u;
const WIDE_MARK = /[\u3000-\u303f\uff00-\uffef“”]/;

/**
 * Chinese has a space between its own characters and Latin ones, and none among its own or beside its punctuation.
 * `between` parts two Latin ends.
 */
export function joinChinese(left: string, right: string, between: string): string {
  const last = left.at(-1);
  const [first] = right;
  if (!last || !first || WIDE_MARK.test(last) || WIDE_MARK.test(first) || /\s/.test(last + first)) return left + right;
  if (HAN.test(last) === HAN.test(first)) return left + (HAN.test(last) ? '' : between) + right;
  return `${left} ${right}`;
}
