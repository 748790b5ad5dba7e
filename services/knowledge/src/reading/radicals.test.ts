import { asTyped } from './radicals';

it('gives the characters that a printed page stores as radicals', () => {
  expect(asTyped('\u2ed3时间 \u2eda\u2faf 可\u2ec5 \u2f64\u2f3e \ufb01le')).toBe('长时间 页面 可见 用户 file');
  expect(asTyped('這個\u2f64\u2f3e')).toBe('這個用戶');
});
