import { createHmac, timingSafeEqual } from 'node:crypto';
import { InquestError, type Caller, type ErrorCode, type OperationName } from '@inquest/contracts';
import type { AuditedAction } from '@inquest/db';
import { deriveKey } from '@inquest/runtime';
import type { Body, InPieces } from './bodies';

export type Reply = Body | { error: { code: ErrorCode; message: string; details: Record<string, unknown> } };

export interface Header {
  name: OperationName;
  caller: Caller;
  deadline: number;
  requestId: string;
  traceParent?: string;
  audit?: AuditedAction;
  /** Identifies the pieces of the input's `body`, if it was too large to send at once. */
  bytes?: InPieces;
}

export interface Envelope {
  header: string;
  body: Body;
  signature: string;
}

/**
 * Signs calls, so that only a holder of the secret key can say who the caller is. A signature expires at the deadline.
 */
export class Signer {
  private readonly key: Buffer;
  private readonly second?: Signer;

  /** A call that was signed under `secondSecret` is accepted too. */
  constructor(secret: string, secondSecret?: string) {
    this.key = deriveKey(secret, 'service calls');
    if (secondSecret) this.second = new Signer(secondSecret);
  }

  seal(header: Header, body: Body): Envelope {
    const text = JSON.stringify(header);
    return { header: text, body, signature: this.sign(text, body).toString('base64') };
  }

  open({ header, body, signature }: Envelope): Header {
    const expected = this.sign(header, body);
    const received = Buffer.from(signature, 'base64');
    if (expected.length !== received.length || !timingSafeEqual(expected, received)) {
      if (this.second) return this.second.open({ header, body, signature });
      throw new InquestError(
        'INTERNAL',
        'A service call had a wrong signature. Give every service the same INQUEST_SECRET_KEY.',
      );
    }
    const opened = JSON.parse(header) as Header;
    if (opened.deadline <= Date.now())
      throw new InquestError('DEADLINE_EXCEEDED', 'The call arrived after its deadline.');
    return opened;
  }

  private sign(header: string, body: Body): Buffer {
    return createHmac('sha256', this.key)
      .update(header)
      .update('json' in body ? body.json : body.id)
      .digest();
  }
}
