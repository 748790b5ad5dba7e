import { wordsFrom } from '../../words/phrase';

/** The sentences about certificates. */
export const say = wordsFrom({
  'certificate.renewed.title': { en: 'had a certificate about to expire', zh: '的证书曾临近过期' },
  'certificate.expires.title': { en: 'has a certificate that expires soon', zh: '的证书即将过期' },
  'certificate.expired.title': { en: 'has an expired certificate', zh: '的证书已过期' },
  'certificate.renewed': {
    en: 'The certificate {name} was to expire on {end:date}, and has since been renewed until {renewedUntil:date}.',
    zh: '证书 {name} 原定于 {end:date} 到期，现已续期至 {renewedUntil:date}。',
  },
  'certificate.expires': {
    en: 'The certificate {name} expires on {end:date}, in {span}.',
    zh: '证书 {name} 将于 {end:date} 到期，还剩 {span}。',
  },
  'certificate.expired': {
    en: 'The certificate {name} expired on {end:date}, {span} ago.',
    zh: '证书 {name} 已于 {end:date} 过期，距今 {span}。',
  },
  'certificate.ask_manager': {
    en: 'Find out why cert-manager has not renewed {name}.',
    zh: '查明 cert-manager 为何没有续期 {name}。',
  },
});
