import { defineText } from '../i18n';

export const useText = defineText({
  en: {
    ofField: (field: string, message: string) => `Check "${field}". ${message}`,
    offlineHint: 'Inquest cannot be reached. Check your network, and that the server is running.',
  },
  zh: {
    ofField: (field, message) => `请检查“${field}”：${message}`,
    offlineHint: '无法连接 Inquest。请检查网络，并确认服务正在运行。',
  },
});
