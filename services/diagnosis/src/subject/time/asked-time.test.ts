import fc from 'fast-check';
import { rangeIn } from './asked-time';

/** A Wednesday. */
const NOW = '2026-03-11T16:30:00Z';
const SEEDED = { seed: 11, numRuns: 150 };

function read(question, timeZone = 'UTC', now = NOW) {
  const range = rangeIn(question, new Date(now), timeZone);
  const short = (time) => time?.toISOString().slice(8, 16).replace('T', ' ') ?? 'now';
  return range && `${short(range.from)} to ${short(range.to)}`;
}

it.each(
  [
    [
      '10 00:00 to 11 00:00',
      'checkout was slow yesterday',
      '昨天 checkout 很慢',
      'was it healthy yesterday? I got a complaint',
      '昨天正常吗',
    ],
    [
      '11 00:00 to now',
      'any errors today?',
      '今天有报错吗',
      'fine yesterday, slow today',
      '昨天还正常，今天很慢',
      'slow since midnight',
    ],
    ['11 00:00 to 11 12:00', 'it failed this morning', '今天早上失败了', '今早失败了'],
    ['10 12:00 to 10 18:00', 'Yesterday afternoon it was slow', '昨天下午很慢'],
    ['10 18:00 to 11 06:00', 'errors last night', 'errors overnight', '昨晚报错', '昨天夜里报错'],
    [
      '10 22:55 to 10 23:15',
      'last night at 23:00',
      'at 11 last night',
      'errors at 11pm',
      '昨晚11点',
      '昨天晚上十一点很慢',
    ],
    ['11 01:55 to 11 02:15', 'last night at 2am', 'last night at 02:00', 'at 2 this morning', '昨晚2点', '凌晨两点'],
    ['11 00:55 to 11 01:15', '凌晨一点很慢'],
    [
      '09 13:55 to 09 14:15',
      'on Monday at 14:00',
      'Monday, at 2pm',
      '2 days ago at 14:00',
      'on 9 March at 14:00',
      '2026-03-09 14:00',
      '周一14:00',
      '星期一下午2点',
      '前天14：00',
      '3月9日14点',
    ],
    ['06 14:55 to 06 15:15', 'last Friday at 3pm', 'on Friday at 15:00', '上周五下午3点'],
    ['04 17:55 to 04 18:15', 'on Wednesday at 18:00'],
    ['09 00:00 to 10 00:00', 'on Monday', 'the day before yesterday', 'on March 9', '前天', '两天前'],
    [
      '11 13:55 to 11 14:15',
      'slow at 14:00',
      'at 14:00 after the last deploy',
      'at 14.00',
      'around 14h00',
      "at 2 o'clock",
      'at 14:00 GET /buy failed',
      '下午2点 checkout 很慢',
      '14点左右',
    ],
    ['10 13:55 to 10 14:15', 'yesterday around 14:00', 'yesterday checkout was slow at 14:00', '昨天14点'],
    ['10 09:25 to 10 09:45', 'slow yesterday at 9:30', '昨天上午九点半', '昨天9点30分'],
    [
      '11 14:00 to 11 14:40',
      'from 14:00 to 14:40',
      'between 14:00 and 14:40',
      '14:00-14:40',
      'between 14.00 and 14.40',
      '14:00到14:40',
    ],
    ['10 14:00 to 10 15:00', 'yesterday between 2 and 3pm', '昨天下午2点到3点', '昨天下午两点至三点'],
    ['10 23:00 to 11 01:00', 'from 23:00 to 01:00', 'last night from 11pm to 1am', '昨晚11点到凌晨1点'],
    ['09 14:00 to 10 10:00', 'from Monday 14:00 to Tuesday 10:00', '周一14:00到周二10:00'],
    ['10 12:00 to 11 12:00', 'from yesterday afternoon to this morning', '昨天下午到今天上午'],
    [
      '11 15:10 to now',
      'failing since 15:10',
      'it started at 15:10',
      'fine until 15:10',
      'errors after 15:10',
      'slow at 15:10, and it still is',
      '从15:10开始报错',
      '下午3点10分以后',
    ],
    ['10 00:00 to now', 'slow since yesterday', '从昨天开始很慢'],
    ['11 13:00 to 11 14:00', 'errors before 14:00', '14点之前'],
    [
      '11 14:30 to now',
      'errors in the last 2 hours',
      'past two hours',
      'last 2h',
      '过去两小时',
      '最近2个小时',
      '2小时内',
    ],
    ['11 16:00 to now', 'for the last 30 minutes', 'the last half an hour', 'it began 30 min ago', '最近半小时'],
    ['11 15:30 to now', 'in the past hour'],
    ['11 16:05 to 11 16:25', 'it broke 20 minutes ago', 'about 20 minutes ago', '二十分钟前'],
    ['11 13:00 to 11 14:00', '3 hours ago', '3小时前'],
    ['04 16:30 to now', 'in the last 7 days', 'last week', '最近一周'],
    ['07 00:00 to 09 00:00', 'over the weekend', '周末'],
  ].flatMap(([range, ...questions]) => questions.map((question) => [question, range])),
)('reads "%s" as %s', (question, range) => {
  expect(read(question)).toBe(range);
});

it.each([
  'p99 has been over 2s for 5 minutes',
  'slow after the last deploy',
  'cannot reach 10.0.0.12:5432',
  'latency is at 1.50 s and errors at 12.30%',
  'replicas are stuck at 3',
  'only 3/9 pods are ready',
  'jobs sat in the queue, and may be slow',
  'the certificate expires tomorrow',
  'it is slower than yesterday',
  'we deployed yesterday, and now it is slow',
  'is anything wrong right now?',
  'the nightly job fails',
  'checkout 有一点慢',
  '比昨天慢',
  '昨天还好好的，现在很慢',
  '3 个节点不可用',
])('finds no time of trouble in "%s"', (question) => {
  expect(read(question)).toBeNull();
});

it.each([
  ['at 14:00', 'Asia/Shanghai', NOW, '11 05:55 to 11 06:15'],
  ['yesterday', 'Asia/Shanghai', NOW, '10 16:00 to 11 16:00'],
  ['at 14:00 UTC', 'Asia/Shanghai', NOW, '11 13:55 to 11 14:15'],
  ['at 14:00 CST', 'Asia/Shanghai', NOW, '11 05:55 to 11 06:15'],
  ['北京时间14点', 'UTC', NOW, '11 05:55 to 11 06:15'],
  ['2026-03-10T14:00:00Z', 'Asia/Tokyo', NOW, '10 13:55 to 10 14:15'],
  ['tonight', 'UTC', '2026-03-11T03:00:00Z', '10 18:00 to now'],
  // Berlin's clocks go forward on 29 March and back on 25 October.
  ['yesterday', 'Europe/Berlin', '2026-03-30T10:00:00Z', '28 23:00 to 29 22:00'],
  ['yesterday at 14:00', 'Europe/Berlin', '2026-03-29T10:00:00Z', '28 12:55 to 28 13:15'],
  ['at 23:00', 'Europe/Berlin', '2026-10-25T10:00:00Z', '24 20:55 to 24 21:15'],
  ['at 02:30', 'Europe/Berlin', '2026-10-25T10:00:00Z', '25 00:25 to 25 01:45'],
  ['the last 12 hours', 'Europe/Berlin', '2026-10-25T10:00:00Z', '24 22:00 to now'],
])('reads "%s" in %s at %s', (question, timeZone, now, range) => {
  expect(read(question, timeZone, now)).toBe(range);
});

describe('in any zone, near a clock change or not', () => {
  const zones = fc.constantFrom(
    'UTC',
    'Europe/Berlin',
    'America/New_York',
    'Asia/Kathmandu',
    'Australia/Lord_Howe',
    'Pacific/Kiritimati',
  );
  const changes = ['2026-03-08', '2026-03-29', '2026-04-04', '2026-10-25', '2026-11-01', '2026-12-31'].map(Date.parse);
  const moments = fc
    .tuple(fc.constantFrom(...changes), fc.integer({ min: 0, max: 3 * 1440 }))
    .map(([day, minutes]) => new Date(day + minutes * 60_000));
  const wall = (time, timeZone) => new Date(time).toLocaleString('sv', { timeZone }).slice(0, 16);
  const dayBefore = (now, zone) => new Date(Date.parse(wall(now, zone).slice(0, 10)) - 1).toISOString().slice(0, 10);

  it('"yesterday at" a time starts at that reading of the clock there, in both languages', () => {
    // Before 04:00, a reading may be one that a clock change skips.
    const times = fc.tuple(fc.integer({ min: 4, max: 23 }), fc.integer({ min: 0, max: 59 }));
    fc.assert(
      fc.property(zones, moments, times, (zone, now, [hour, minute]) => {
        const clock = [hour, minute].map((part) => String(part).padStart(2, '0')).join(':');
        const range = rangeIn(`slow yesterday at ${clock}`, now, zone);
        expect(wall(range.from.getTime() + 300_000, zone)).toBe(`${dayBefore(now, zone)} ${clock}`);
        expect(rangeIn(`昨天${hour}点${minute}分很慢`, now, zone)).toEqual(range);
      }),
      SEEDED,
    );
  });

  it('"yesterday" runs from midnight to midnight there', () => {
    fc.assert(
      fc.property(zones, moments, (zone, now) => {
        const { from, to } = rangeIn('yesterday', now, zone);
        expect(wall(from, zone)).toBe(`${dayBefore(now, zone)} 00:00`);
        expect(wall(to ?? now, zone)).toBe(`${wall(now, zone).slice(0, 10)} 00:00`);
      }),
      SEEDED,
    );
  });

  it('any jumble of words gives no range, or one that has begun and ends after it begins', () => {
    const words = fc.constantFrom(
      ...'at since to last ago night this morning yesterday tomorrow Monday week 14:00 25:61 2pm 0 9999 31 Feb hours days UTC+99 - , 昨天 点 十 两 半 到 13月40日 前 最近 小时'.split(
        ' ',
      ),
    );
    fc.assert(
      fc.property(
        zones,
        moments,
        fc.array(fc.oneof(words, words, words, fc.string()), { maxLength: 8 }),
        (zone, now, parts) => {
          const range = rangeIn(parts.join(' '), now, zone);
          if (range) expect(range.from < (range.to ?? now) && (range.to ?? now) <= now).toBe(true);
        },
      ),
      { ...SEEDED, numRuns: 500 },
    );
  });
});
