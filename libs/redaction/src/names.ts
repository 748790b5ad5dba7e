export const REDACTED = '[REDACTED]';

/** `existingSecret` and `imagePullSecret` hold the name of a Kubernetes Secret, and `NOPASSWD` is a word of sudoers. */
const NOT_SECRET = '(?<!(?:existing|pull|tls|from|bearerToken)[_.-]?secret(?:[_.-]?key)?|nopasswd|/etc/passwd)';
const ENDINGS =
  'pass(?:word(?:[_-]?hash)?|wd|phrase|code)|[_.-](?:pass|pw|psk)|pwd|secret(?:[_-]?id)?|token|credentials?|jsessionid|phpsessid|' +
  '(?:api|app|application|access|account|secret|private|signing|encryption|license|master|routing|integration|subscription|auth|admin|client|session|shared|hmac|tls)[_. -]?key(?:[_-]?data)?|' +
  '密码|密钥|秘钥|口令|令牌';
/** Matches suffixes such as those in `SECRET_KEY_BASE`, `DB_PASSWORD_PROD` and `password2`. */
const VARIANT = String.raw`[_.]?(?:base(?:64)?|b64|value|string|plain|confirm(?:ation)?|prod(?:uction)?|staging|dev|old|new|v?\d)`;

/**
 * Matches the end of a secret's name. `secretName`, `token_count` and `max_tokens` end differently, so they are kept.
 */
export const SECRET_NAME = `(?:${ENDINGS})${NOT_SECRET}(?:${VARIANT})?`;

const NAME = new RegExp(`(?:${SECRET_NAME}|^pass|authorization|cookie|dockerconfigjson)$`, 'i');

export function isSecretName(name: string): boolean {
  return NAME.test(name);
}

/** Matches a placeholder for a secret, as in a runbook's `--token $TOKEN`. It is kept because it helps the reader. */
const PLACEHOLDER = new RegExp(
  `^(?:${[
    String.raw`|true|false|null|nil|none|undefined|yes|no|n/a|[|>][+-]?`,
    String.raw`\*+|x{3,}|\.{3}|…|redacted|filtered|hidden|masked|your[_-][a-z_-]+`,
    String.raw`\$[a-z_]+|\$[a-z]+_\w+|\$\d|\$\{\w+\}?|\$\(.*|\$?\{\{.*|%[sv]|%[a-z_]+%|<[\p{L}\w .-]+>`,
    String.raw`(?:process\.env|var|secrets)\.[a-z_]+`,
  ].join('|')})$`,
  'iu',
);

export function isPlaceholder(value: string): boolean {
  return value === REDACTED || (value.length < 100 && PLACEHOLDER.test(value));
}
