import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { InquestError, type AlertMapping, type Input } from '@inquest/contracts';
import { Database, type AlertSender } from '@inquest/db';
import { Egress } from '@inquest/egress';
import { scrubError, toStorable } from '@inquest/redaction';
import { SecretBox } from '@inquest/runtime';
import { parseJson } from '../formats/body';
import { messagesOf } from '../formats/cloudwatch';
import { FORMATS } from '../formats/read-payload';
import { isFromTopics } from './sns-signature';

type Request = Input<'ingestAlerts'>;

export const isSigning = ({ sealedSecret, topicArns }: AlertSender): boolean => !!sealedSecret || topicArns.length > 0;

/** Finds out which sender a request is from, and refuses it if it lacks that sender's signature. */
@Injectable()
export class SenderCheck {
  private readonly certificates = new LRUCache<string, string>({
    max: 50,
    fetchMethod: async (url) =>
      (await this.egress.http({ url, privileged: false }).request('', { maxBytes: 16_384 })).text,
  });

  constructor(
    private readonly db: Database,
    private readonly secrets: SecretBox,
    private readonly egress: Egress,
  ) {}

  async identify(
    workspaceId: string,
    request: Request,
  ): Promise<{ name: string; mapping: AlertMapping | null } | null> {
    const { format, sender: name } = request;
    // These formats are neither signed nor mapped, so an alert storm need not wait for a query.
    if (!name && (format === 'alertmanager' || format === 'datadog')) return null;
    const senders = await this.db.prisma.alertSender.findMany({
      where: { workspaceId, format, ...(name && { name: toStorable(name) }) },
      orderBy: { id: 'asc' },
    });
    if (name && !senders.length) throw new InquestError('NOT_FOUND', `There is no ${format} sender named "${name}".`);
    // Leaving the name out of the address must not be a way around the signature.
    const signing = senders.filter(isSigning);
    const sender = signing.length ? await this.signer(signing, request) : name ? senders[0] : undefined;
    return sender ? { name: sender.name, mapping: sender.mapping as AlertMapping | null } : null;
  }

  private async signer(senders: AlertSender[], request: Request): Promise<AlertSender> {
    for (const sender of senders) if (await this.isSignedBy(sender, request)) return sender;
    const cause = request.format === 'cloudwatch' ? 'is not from a listed topic' : 'does not match the signing secret';
    throw new InquestError('SIGNATURE_INVALID', `The signature is missing, or ${cause}.`);
  }

  private async isSignedBy(
    { sealedSecret, topicArns }: AlertSender,
    { format, body, headers }: Request,
  ): Promise<boolean> {
    if (sealedSecret) return FORMATS[format].isSigned?.(body, headers, this.secrets.open(sealedSecret)) ?? false;
    for (const message of messagesOf(parseJson(body)))
      if (!(await isFromTopics(message, topicArns, (url) => this.certificateAt(url)))) return false;
    return true;
  }

  /** SNS sends the message again after a 503. */
  private certificateAt(url: string): Promise<string> {
    return this.certificates.forceFetch(url).catch((error: unknown) => {
      throw new InquestError('UNAVAILABLE', `Amazon's signing certificate could not be fetched. ${scrubError(error)}`);
    });
  }
}
