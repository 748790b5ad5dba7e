import type { Claim, Language } from '@inquest/contracts';
import { clip, inert, MAX_LINE, MAX_SECTION, type Message } from '../channels/message';
import { WORDING } from '../composing/wording';
import { CHAT_WORDING, type RefusalReason } from './wording';

export interface ReplyFacts {
  language: Language;
  diagnosisUrl: string;
  running: boolean;
  answer: { messageId: string; claims: Claim[]; votes: number } | null;
}

/** The answer to a question in a thread. Each sentence keeps the mark that the check gave it. */
export function replyOf({ language, diagnosisUrl, running, answer }: ReplyFacts): Message {
  const words = CHAT_WORDING[language];
  const links = [{ label: words.openDiagnosis, url: diagnosisUrl }];
  if (!answer) {
    const title = running ? words.answering : words.noAnswer;
    return { title, tone: 'plain', sections: [{ lines: [title] }], links };
  }
  const all = answer.claims.map(({ text, verification, command }) => {
    const mark =
      verification === 'unverified' || verification === 'suggested' ? `${WORDING[language][verification]} ` : '';
    const line = `• ${mark}${text}`;
    if (!command) return clip(line, MAX_LINE);
    // A chat joins lines, changes some signs and opens addresses, so only a command that is safe from all that is shown.
    const whole = `${line.trimEnd()} ${command}`;
    const intact = inert(whole) === whole && !/\/\/|www\.|\.[a-z]{2,}[/?#]/i.test(command);
    return intact ? whole : `${clip(line.trimEnd(), MAX_LINE - 100)} ${words.commandElsewhere}`;
  });
  let room = MAX_SECTION - 100;
  const lines = all.filter((line) => (room -= line.length + 1) > 0);
  if (lines.length < all.length) lines.push(words.more(all.length - lines.length));
  const vote = { label: words.vote(answer.votes), messageId: answer.messageId };
  return { title: words.answer, tone: 'plain', sections: [{ lines }], links, vote };
}

export function overflowOf(count: number, titles: string[], language: Language, publicUrl: string): Message {
  const words = CHAT_WORDING[language];
  return {
    title: words.overflow(count),
    tone: 'warning',
    sections: [{ lines: [words.overflowHint, ...titles.map((title) => `• ${clip(title, 150)}`)] }],
    links: [{ label: words.openIncidents, url: `${publicUrl}/` }],
  };
}

export function testMessage(channelName: string, language: Language, publicUrl: string): Message {
  const words = CHAT_WORDING[language];
  const links = [{ label: words.openConsole, url: `${publicUrl}/` }];
  return { title: words.test, tone: 'calm', sections: [{ lines: [words.testHint(channelName)] }], links };
}

export function refusalOf(reason: RefusalReason, language: Language, linkUrl?: string): Message {
  const words = CHAT_WORDING[language];
  const links = linkUrl ? [{ label: words.linkAccount, url: linkUrl }] : [];
  return { title: words.refusals[reason], tone: 'plain', sections: [{ lines: [words.refusals[reason]] }], links };
}
