import { verify } from 'node:crypto';
import { isSnsUrl } from '../formats/cloudwatch';
import { textOf, type Fields } from '../formats/fields';

const SIGNED = ['Message', 'MessageId', 'Subject', 'SubscribeURL', 'Timestamp', 'Token', 'TopicArn', 'Type'];

/** Whether Amazon signed this message for one of these topics. Nothing is fetched for any other topic or host. */
export async function isFromTopics(
  message: Fields,
  topicArns: string[],
  certificateAt: (url: string) => Promise<string>,
): Promise<boolean> {
  const url = textOf(message.SigningCertURL, message.SigningCertUrl);
  if (!topicArns.includes(textOf(message.TopicArn) ?? '') || !isSnsUrl(url)) return false;
  if (!/^https:\/\/[^/]+\/[\w-]+\.pem$/.test(url) || typeof message.Message !== 'string') return false;
  const text = SIGNED.filter((name) => typeof message[name] === 'string')
    .map((name) => `${name}\n${message[name] as string}\n`)
    .join('');
  const hash = textOf(message.SignatureVersion) === '2' ? 'sha256' : 'sha1';
  return verify(
    hash,
    Buffer.from(text),
    await certificateAt(url),
    Buffer.from(textOf(message.Signature) ?? '', 'base64'),
  );
}
