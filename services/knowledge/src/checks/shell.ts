import type { Labels } from '@inquest/contracts';
import { nameIn, PLACEHOLDER, valueFor } from './placeholders';

/** Matches text that needs no quoting anywhere in a shell command. */
const PLAIN = /^[\w@%+:,./][\w@%+=:,./-]*$/;
/** In these commands a second shell, or other rules, read the text again, so one level of quoting is not enough. */
const REREAD = /\b(ssh|eval|watch|su|xargs|parallel|(ba|z|da|k)?sh)\b|`|<<|\$\(|\$'|\$\[|\(\(|\[\[|\$\{\w+[^\w}]|#/;
const PROMPT = /^\s*(\$|%|sh-[\d.]+[$#]|\[?[\w.-]+@[\w.-]+[^$#\n]{0,60}[$#]) +/;
/** Even a block marked as a script may hold output, which starts with a capital, a number or a `key:`, or is in columns. */
const COMMAND = /^(\w+=|[.~]?\/\w|[a-z][\w./-]*(\s(?!\s\s)|\(\)|$)|[[(]\s)/;
/** Enough to tell commands from output in a block with no prompt and no language. */
const PROGRAM =
  /^(sudo|kubectl|oc|helm|docker|crictl|systemctl|journalctl|curl|ssh|psql|mysql|redis-cli|etcdctl|ceph|aws|gcloud|az|git|df|du|free|top|ps|ss|ip|dig|ping|ls|cat|tail|grep|find|lsof|dmesg|iostat|openssl|export|rm|kill)\s/;

/** Which quote is open at the end of the text. */
function openQuote(text: string): string | null {
  let quote: string | null = null;
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '\\' && quote !== "'") at++;
    else if (character === quote) quote = null;
    else if (!quote && (character === '"' || character === "'")) quote = character;
  }
  return quote;
}

const depthChange = (line: string): number =>
  (line.match(/(^|[;|&] *)(for|while|until|if|case)\s/g)?.length ?? 0) -
  (line.match(/(^|; *)(done|fi|esac)\b/g)?.length ?? 0);

/** The commands of a code block, each whole, without prompts, comments and output. */
export function commandsIn(code: string, isScript: boolean): string[] {
  const lines = code.split('\n');
  const prompted = lines.some((line) => PROMPT.test(line));
  const commands: string[] = [];
  let open = false;
  let depth = 0;
  let heredoc = '';
  for (const raw of lines) {
    const line = (open ? raw : raw.replace(PROMPT, '')).trim();
    if (open) commands[commands.length - 1] += `\n${raw.trimEnd()}`;
    else if (line && !line.startsWith('#') && (prompted ? PROMPT.test(raw) : (isScript ? COMMAND : PROGRAM).test(line)))
      commands.push(line);
    else continue;
    if (!heredoc) depth = Math.max(0, depth + depthChange(line));
    heredoc = heredoc ? (line === heredoc ? '' : heredoc) : (/(?<!<)<<-? *['"]?(\w+)/.exec(line)?.[1] ?? '');
    const sofar = (commands.at(-1) ?? '').replace(/\s#.*$/gm, '');
    const unclosed = sofar.replace(/'[^']*'|"[^"]*"/g, '');
    const inBrackets = unclosed.split(/[({]/).length > unclosed.split(/[)}]/).length;
    open = Boolean(heredoc || depth || inBrackets || /(\\|\||&&)$/.test(line) || openQuote(sofar));
  }
  return commands;
}

/** The variables that a block sets itself, other than to a placeholder. */
export function variablesSetIn(code: string): Set<string> {
  return new Set(
    [...code.matchAll(/(?:^|[\s;])(?:(\w+)=(?!["']?(?:<|\{\{))|(?:for|read) +(\w+))/gm)].map(
      (match) => match[1] ?? match[2] ?? '',
    ),
  );
}

/** Fills in the alert's labels so that each stays one piece of text. Where quoting cannot ensure that, the placeholder stays. */
export function fillCommand(command: string, labels: Labels, ownVariables: Set<string> = new Set()): string {
  return command.replace(PLACEHOLDER, (...match: string[]) => {
    const [placeholder] = match as [string];
    const before = command.slice(0, Number(match[5]));
    const quote = openQuote(before);
    const isVariable = placeholder.startsWith('$');
    const value = valueFor(nameIn(match), labels);
    if (!value || before.endsWith('\\') || (isVariable && (quote === "'" || ownVariables.has(nameIn(match)))))
      return placeholder;
    // `{{.name}}` is left alone, because it is often a template of kubectl or docker.
    if (/^\{\{-? *\.\w+ *-?\}\}$/.test(placeholder)) return placeholder;
    if (PLAIN.test(value)) return value;
    if (quote || before.endsWith('$') || REREAD.test(command) || /^-|\p{C}/u.test(value)) return placeholder;
    return `'${value.replaceAll("'", `'\\''`)}'`;
  });
}

/** The words of a command that is nothing but words. Null if a shell would do more with it than run one program. */
export function wordsOf(command: string): string[] | null {
  const text = command.replace(/\\\n/g, ' ').replace(/\s+#[^'"\n]*$/, '');
  const word = /(?:[^\s'"\\|&;<>()$`*?{}]|'[^']*'|"[^"\\$`]*")+/g;
  if (text.replace(word, '').trim() || /\n/.test(text)) return null;
  return (text.match(word) ?? []).map((found) => found.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'));
}
