export const MAX_EXPERIENCE_LENGTH = 300;
/** The longest emoji has about 15 code units. A text that averages more per character is a pile of combining marks. */
const MAX_CODE_UNITS = MAX_EXPERIENCE_LENGTH * 20;

/**
 * Counts characters as a person would, and says whether the server will accept the text. The console's counter uses it
 * too.
 */
export function measureExperience(content: string): { length: number; valid: boolean } {
  const text = content.trim();
  if (text.length > MAX_CODE_UNITS) return { length: text.length, valid: false };
  const { length } = [...new Intl.Segmenter().segment(text)];
  return {
    length,
    valid: length <= MAX_EXPERIENCE_LENGTH && /[^\s\p{Default_Ignorable_Code_Point}\p{Cc}]/u.test(text),
  };
}
