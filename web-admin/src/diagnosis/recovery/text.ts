import { defineText } from '../../i18n';

export const useText = defineText({
  en: {
    recovered: 'Recovered',
    not_recovered: 'Not recovered',
    unconfirmed: 'Recovery not confirmed',
    checked: 'Checked',
    offer: 'Is this what fixed it?',
    accept: 'Save as the fix',
  },
  zh: {
    recovered: '已恢复',
    not_recovered: '尚未恢复',
    unconfirmed: '未能确认恢复',
    checked: '检查于',
    offer: '是它解决了问题吗？',
    accept: '保存为解决方法',
  },
});
