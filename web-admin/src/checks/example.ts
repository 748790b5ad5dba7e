/** What a new check starts from. */
export const EXAMPLE = `id: licences
title: Licence seats
signals:
  seats:
    query: max by ($by) (licence_seats_used{$where}) / max by ($by) (licence_seats_limit{$where})
    name: seats in use
    unit: ratio
causes:
  - code: licences.used_up
    check: limit
    fault: capacity
    when:
      - { signal: seats, above: 0.98 }
    felt: [slow, failing]
    alerts: [licence_seats_used]
    title: is out of licences
    sentence: 'Since {since}, {seats} of the seats of {name} are taken, against {seats.usual} before.'
    advice: Free the seats that {name} no longer needs, or buy more.
`;
