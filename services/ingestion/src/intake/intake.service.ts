import { Injectable } from '@nestjs/common';
import { InquestError, type Input, type Output } from '@inquest/contracts';
import { Handles, type CallContext } from '@inquest/rpc';
import { alertOf } from '../alerts/redacted-alert';
import { decode } from '../formats/body';
import { Unreadable } from '../formats/fields';
import { readPayload, type Payload } from '../formats/read-payload';
import { SenderCheck } from '../senders/sender-check';
import { IntakeQueue } from './intake-queue';
import { NoticesService, READ_FOR_NOTICE } from './notices.service';

const MAX_PREVIEWED = 20;

const rejectedOf = ({ rejected }: Payload): Output<'ingestAlerts'>['rejected'] =>
  rejected.map(({ index, reason }) => ({ index, reason }));

function refusal(error: unknown, format: string): unknown {
  if (!(error instanceof Unreadable)) return error;
  return new InquestError('PAYLOAD_UNREADABLE', `This cannot be read in the ${format} format. ${error.message}`);
}

@Injectable()
export class IntakeService {
  constructor(
    private readonly queue: IntakeQueue,
    private readonly senders: SenderCheck,
    private readonly notices: NoticesService,
  ) {}

  @Handles('ingestAlerts')
  ingest(input: Input<'ingestAlerts'>, { caller: { workspaceId } }: CallContext): Promise<Output<'ingestAlerts'>> {
    return this.queue.admit(workspaceId, input.body.length, async () => {
      const payload = await this.store(workspaceId, input);
      await this.report(workspaceId, input.sender ?? input.format, payload);
      const { accepted, rejectedCount, truncated } = payload;
      return { accepted, rejectedCount, rejected: rejectedOf(payload), truncated };
    });
  }

  @Handles('previewAlerts')
  async preview({ format, mapping, payload: body }: Input<'previewAlerts'>): Promise<Output<'previewAlerts'>> {
    try {
      const payload = readPayload(format, body, format, mapping);
      const items = payload.incomingAlerts.slice(0, MAX_PREVIEWED).map(alertOf);
      return { items, rejected: rejectedOf(payload), warning: payload.misread?.reason ?? null };
    } catch (error) {
      throw refusal(error, format);
    }
  }

  private async store(workspaceId: string, input: Input<'ingestAlerts'>): Promise<Payload> {
    const { format, body } = input;
    try {
      const sender = await this.senders.identify(workspaceId, input);
      const payload = readPayload(format, body, sender?.name ?? format, sender?.mapping);
      await this.queue.commit(workspaceId, payload.incomingAlerts);
      return payload;
    } catch (cause) {
      const error = refusal(cause, format);
      if (error instanceof InquestError && error.status < 500) {
        const source = input.sender ?? format;
        const payload = decode(body.slice(0, READ_FOR_NOTICE));
        await this.notices.add(workspaceId, { kind: 'refused', source, reason: error.message, payload });
      }
      throw error;
    }
  }

  private async report(
    workspaceId: string,
    source: string,
    { rejected, misread, truncated, subscription }: Payload,
  ): Promise<void> {
    if (rejected[0]) await this.notices.leftOut(workspaceId, source, rejected[0]);
    if (misread) await this.notices.misread(workspaceId, source, misread);
    if (truncated) {
      const reason = 'The sender left alerts out of a notification. Raise max_alerts in its receiver.';
      await this.notices.add(workspaceId, {
        kind: 'truncated',
        source,
        reason,
        payload: `truncatedAlerts: ${truncated}`,
      });
    }
    if (subscription) {
      const reason = `${subscription.topic} asks to send alerts here.`;
      await this.notices.add(workspaceId, {
        kind: 'subscription',
        source,
        reason,
        payload: '',
        link: subscription.link,
      });
    }
  }
}
