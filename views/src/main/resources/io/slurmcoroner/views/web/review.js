// What a period cost. The figures and their words come ready; this lays them out.

function periodChoices(params, frame) {
  const [year, month] = localTime(Date.parse(frame.coverage.last) || Date.now(), frame.zone).split('-').map(Number);
  const monthAt = (offset) => new Date(Date.UTC(year, month - 1 + offset)).toISOString().slice(0, 7);
  // Old logs say nothing of the last days, so those are counted from where the logs end.
  const end = Date.parse(frame.coverage.last);
  const last = (days) => ({since: end < Date.now() - HOUR ? localTime(end - days * DAY, frame.zone).slice(0, 16) : `${days}d`});
  const choices = [
    ['Everything', {}],
    ['7 days', last(7)],
    ['28 days', last(28)],
    ...[-1, 0].map((offset) => [monthAt(offset), {since: monthAt(offset), until: monthAt(offset + 1)}]),
  ];
  const field = (name, example) => el('label', {key: name}, capital(name),
      el('input', {name, 'data-value': params[name] ?? '', size: 12, placeholder: example}));
  return el('div.filters.periods', {key: 'periods'},
      choices.map(([label, period]) => el('a.chip',
          {href: addressOf('review', '', period), 'aria-current': period.since === params.since && period.until === params.until && 'true'}, label)),
      field('since', monthAt(-1)),
      field('until', monthAt(0)));
}

function figureTable(table, {from, to}) {
  const numeric = (column) => column > 0 && table.columns[column] ? 'amount' : '';
  const first = (row) => row.faults_of
      ? el('a', {href: addressOf('incidents', '', {q: row.faults_of.name, cluster: row.faults_of.cluster, faults: 1, from, to})}, row.cells[0])
      : [row.cells[0], row.tone && el('div.bar', row.bar > 0 && el(`span.${row.tone}`, {style: {width: percent(row.bar)}}))];
  const rows = table.rows.map((row) => [
    row.heading && el('tr.from', el('th', {colspan: table.columns.length}, row.heading)),
    el('tr', row.cells.map((cell, column) => el(`td.${numeric(column)}`, column ? cell : first(row)))),
  ]);
  return block(table.key, table.title,
      table.reading && el('p.reading', withCode(table.reading)),
      rows.length > 0 && [
        el('table', el('thead', el('tr', table.columns.map((name, column) => el(`th.${numeric(column)}`, name)))), el('tbody', rows)),
        el('p.note', withCode(table.notes.join(' '))),
      ]);
}

const reviewPage = {
  load: (source, {params}) => source.review(params),

  draw(view, {params}, frame, source) {
    const {tables} = view;
    const isLeft = (table) => ['lost-time', 'time-to-return', 'offenders'].includes(table.key);
    const column = (left) => el('div', tables.tables.filter((table) => isLeft(table) === left).map((table) => figureTable(table, view)));
    return {
      title: 'Review',
      coverage: tables.coverage,
      content: [
        el('div.title', el('h1', {tabindex: -1}, tables.headline), el('p.quiet', `${tables.period}. ${tables.before}`)),
        source.isLive && periodChoices(params, frame),
        el('dl.totals', {key: 'totals'}, tables.totals.map((total) =>
          el('div', el('dt', total.label), el('dd.value', total.value), total.before && el('dd.quiet', `before: ${total.before}`)))),
        el('div.columns', {key: 'columns'}, column(true), column(false)),
      ],
    };
  },
};
