import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';

export function deriveKey(secret: string, purpose: string): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, '', `inquest ${purpose}`, 32));
}

/** Encrypts credentials for storage. A column that holds the result has a name that starts with `sealed_`. */
export class SecretBox {
  private readonly key: Buffer;
  private readonly digestKey: Buffer;
  private readonly second?: SecretBox;

  /** What was sealed under `secondSecret` can be opened too. */
  constructor(secret: string, secondSecret?: string) {
    this.key = deriveKey(secret, 'credentials');
    this.digestKey = deriveKey(secret, 'digests');
    if (secondSecret) this.second = new SecretBox(secondSecret);
  }

  seal(value: unknown): string {
    const iv = randomBytes(12);
    const cipher = createCipheriv('aes-256-gcm', this.key, iv);
    const data = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
    return ['v1', ...[iv, cipher.getAuthTag(), data].map((part) => part.toString('base64url'))].join('.');
  }

  /** Makes a keyed hash for comparing secrets. Someone without the key cannot test guesses against it. */
  digest(value: unknown): string {
    return createHmac('sha256', this.digestKey).update(JSON.stringify(value)).digest('base64url');
  }

  open<Value>(sealed: string): Value {
    const [, iv, tag, data] = sealed.split('.').map((part) => Buffer.from(part, 'base64url'));
    try {
      if (!iv || !tag || !data) throw new Error('The sealed value is incomplete.');
      const decipher = createDecipheriv('aes-256-gcm', this.key, iv, { authTagLength: 16 }).setAuthTag(tag);
      return JSON.parse(Buffer.concat([decipher.update(data), decipher.final()]).toString()) as Value;
    } catch (cause) {
      if (this.second) return this.second.open(sealed);
      throw new Error(
        'A stored credential was encrypted with another INQUEST_SECRET_KEY. Restore that key, or enter the credential again.',
        { cause },
      );
    }
  }
}
