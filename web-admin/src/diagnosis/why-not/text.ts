import { defineText } from '../../i18n';

export const useText = defineText({
  en: {
    title: 'Why not that?',
    label: 'What do you suspect?',
    hint: 'Inquest says what it saw of it, and why it did not name it.',
    source: 'Open in the source',
    declare: 'Declare it',
    declared: 'Declared. The next diagnosis will use it.',
    systemPage: 'Open the system page',
  },
  zh: {
    title: '为什么不是它？',
    label: '你怀疑哪个对象？',
    hint: 'Inquest 会说明它看到了什么，以及为什么没有认定它。',
    source: '在数据源中打开',
    declare: '声明',
    declared: '已声明，下一次诊断将使用它。',
    systemPage: '打开系统页面',
  },
});
