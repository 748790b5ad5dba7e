import { wordsFrom } from '../words/phrase';

/** The sentences about releases and other changes. */
export const say = wordsFrom({
  'change.made': { en: '{name}: {kind} at {time}.', zh: '{name}：{time} 发生变更 {kind}。' },
  'change.described': {
    en: '{name}: {kind} at {time} ({description}).',
    zh: '{name}：{time} 发生变更 {kind}（{description}）。',
  },
  'change.new_pods': { en: 'New pods since: {pods}.', zh: '此后新增的 Pod：{pods}。' },
  'change.no_pods': { en: 'No new pod has reported metrics since.', zh: '此后没有新的 Pod 上报指标。' },
  'change.commits': {
    en: '{name}: commits since the last good deployment: {total}. {link}',
    zh: '{name}：自上一次成功部署以来有 {total} 个提交。{link}',
  },
  'change.commit': {
    en: '{name}: commit {sha} by {author}, "{title}".',
    zh: '{name}：{author} 的提交 {sha}，“{title}”。',
  },
  'change.restart': { en: '{name} was restarted at {time}.', zh: '{name} 于 {time} 重启。' },
  'change.version': {
    en: '{name} went from version {previous} to {version} at {time}.',
    zh: '{name} 于 {time} 从版本 {previous} 变为 {version}。',
  },
  'change.setting': {
    en: '{name}: the setting {setting} was changed from {before} to {after} at {time}.',
    zh: '{name}：配置项 {setting} 于 {time} 从 {before} 改为 {after}。',
  },
  'change.setting_title': { en: '{title}, since {setting} was changed', zh: '{setting} 被更改后{title}' },
  'change.setting_advice': {
    en: 'Find out who changed {setting} on {name}, and consider setting it back to {before}.',
    zh: '查明是谁更改了 {name} 的 {setting}，并考虑将其改回 {before}。',
  },
});
