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

/** The text as a link to the incidents behind it, in the review's period. */
function behindLink(text, behind, {from, to}) {
  return behind ? el('a', {href: addressOf('incidents', '', {...behind, from, to})}, text) : text;
}

function overTime({layers, slices, most}, frame) {
  const top = Math.max(1, Math.ceil(most));
  const time = (millis) => localTime(millis, frame.zone).slice(0, 16);
  const column = ({from, to, covered, nodes}) => {
    const told = layers.map((layer, i) => nodes[i] > 0 && `${layer.name} ${Number(nodes[i].toPrecision(2))}`).filter(Boolean).join(', ');
    const title = `From ${time(from)}: ${covered ? told || 'none out' : 'not covered'}`;
    return el(`a.${covered ? '' : 'uncovered'}`, {href: addressOf('incidents', '', {from, to}), title, 'aria-label': title, tabindex: -1},
        layers.map((layer, i) => nodes[i] > 0 && el(`span.${layer.tone}`, {style: {height: percent(nodes[i] / top)}})));
  };
  return block('over-time', 'Nodes out over time',
      el('p.note', `${count(top, 'node')}, on average over a column`),
      el('div.stacks', slices.map(column)),
      el('p.ends', [slices[0].from, slices[slices.length / 2].from, slices.at(-1).to].map((at) => el('span', time(at)))),
      el('p.legend', 'From the bottom up:', layers.map((layer) => el(`span.key.${layer.tone}`, layer.name)),
          slices.some((slice) => !slice.covered) && el('span.key.uncovered', 'not covered')));
}

function figureTable(table, view) {
  const numeric = (column) => column === 0 ? '' : table.columns[column] ? 'amount' : 'remark';
  const bar = (share, tone) => el('div.bar', share > 0 && el(`span.${tone}`, {style: {width: percent(share)}}));
  const first = (row) => [behindLink(row.cells[0], row.behind, view), row.tone && bar(row.bar, row.tone), row.bar_before > 0 && bar(row.bar_before, 'before')];
  const rows = table.rows.map((row) => [
    row.heading && el('tr.from', el('th', {colspan: table.columns.length}, row.heading)),
    el('tr', row.cells.map((cell, column) => el(`td.${numeric(column)}`, column ? cell : first(row)))),
  ]);
  return block(table.key, table.title,
      table.reading && el('p.reading', withCode(table.reading)),
      rows.length > 0 && [
        el('table', el('thead', el('tr', table.columns.map((name, column) => el(`th.${numeric(column)}`, name)))), el('tbody', rows)),
        el('p.note', withCode(table.notes.join(' ')), table.rows.some((row) => row.bar_before > 0) && ' The grey bar is of the period before.'),
      ]);
}

const reviewPage = {
  load: (source, {params}) => source.review(params),

  draw(view, {params}, frame, source) {
    const {tables} = view;
    const isLeft = (table) => ['changes', 'costliest', 'time-to-return', 'relapses', 'slow-clean-ups'].includes(table.key);
    const isWide = (table) => table.key === 'repairs';
    const column = (left) => el('div', tables.tables.filter((table) => !isWide(table) && isLeft(table) === left).map((table) => figureTable(table, view)));
    return {
      title: 'Review',
      coverage: tables.coverage,
      content: [
        el('div.title', el('h1', {tabindex: -1}, tables.headline), el('p.quiet', `${tables.period}. ${tables.before}`)),
        source.isLive && periodChoices(params, frame),
        el('dl.totals', {key: 'totals'}, tables.totals.map((total) =>
          el('div', el('dt', total.label), el('dd.value', behindLink(total.value, total.behind, view)), total.before && el('dd.quiet', `before: ${total.before}`)))),
        view.over_time && overTime(view.over_time, frame),
        el('div.columns', {key: 'columns'}, column(true), column(false)),
        tables.tables.filter(isWide).map((table) => figureTable(table, view)),
      ],
    };
  },
};
