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
      el('div.fields', field('since', monthAt(-1)), field('until', monthAt(0))));
}

/** The text as a link to the incidents behind it, in the review's period. */
function behindLink(text, behind, {from, to}) {
  return behind ? el('a', {href: addressOf('incidents', '', {...behind, from, to})}, text) : text;
}

function figureRows({columns, rows, ends_in_words: endsInWords}, view) {
  const kind = (column) => column === 0 ? '' : endsInWords && column === columns.length - 1 ? 'remark' : 'amount';
  const bar = (share, tone) => el('div.bar', share > 0 && el(`span.${tone}`, {style: {width: percent(share)}}));
  const first = (row) => [behindLink(row.cells[0], row.behind, view), row.tone && bar(row.bar, row.tone), row.bar_before > 0 && bar(row.bar_before, 'before')];
  const content = (row, column) => !column ? first(row) : row.cells[column].includes('[') ? wrappedHosts(row.cells[column]) : row.cells[column];
  return el('table',
      el('thead', el('tr', columns.map((name, column) => el(`th.${kind(column)}`, name)))),
      el('tbody', rows.map((row) => [
        row.heading && el('tr.from', el('th', {colspan: columns.length}, row.heading)),
        el('tr', row.cells.map((_, column) => el(`td.${kind(column)}`, content(row, column)))),
      ])));
}

function figureTable(table, view) {
  const {key, title, reading, rows, notes} = table;
  return block(key, title,
      reading && el('p.reading', withCode(reading)),
      rows.length > 0 && [
        figureRows(table, view),
        el('p.note', withCode(notes.join(' ')), rows.some((row) => row.bar_before > 0) && ' The grey bar is the period before.'),
      ]);
}

/** What went out, what came back and what is still out stand side by side. */
function changesTable(table, view) {
  const groups = [];
  for (const row of table.rows) {
    if (row.heading) groups.push({...table, columns: [row.heading, ...table.columns.slice(1)], rows: []});
    groups.at(-1).rows.push({...row, heading: ''});
  }
  return block(table.key, table.title, el('div.abreast', groups.map((group) => figureRows(group, view))));
}

/** Each table goes into the column that is shorter so far. On a phone they keep their order. */
function inTwoColumns(tables, view) {
  const columns = [{height: 0, sections: []}, {height: 0, sections: []}];
  tables.forEach((table, order) => {
    const column = columns[0].height <= columns[1].height ? columns[0] : columns[1];
    const section = figureTable(table, view);
    section.style.order = order;
    column.height += table.rows.length + 4;
    column.sections.push(section);
  });
  return el('div.columns.figures', {key: 'columns'}, columns.map((column) => el('div', column.sections)));
}

function totalsBlock(totals, view) {
  const across = totals.length <= 7 ? totals.length : Math.ceil(totals.length / 2);
  return totals.length > 0 && el('dl.totals', {key: 'totals', style: {gridTemplateColumns: `repeat(${across}, 1fr)`}}, totals.map((total) =>
    el('div', el('dt', total.label), el('dd.value', behindLink(total.value, total.behind, view)), total.before && el('dd.quiet', `before: ${total.before}`))));
}

const reviewPage = {
  load: (source, {params}) => source.review(params),

  draw(view, {params}, frame, source) {
    const {headline, period, before, totals, tables, coverage} = view.tables;
    const only = (key) => tables.filter((table) => table.key === key);
    return {
      title: 'Review',
      coverage,
      content: [
        el('div.title', el('h1', {tabindex: -1}, headline), el('p.quiet', !frame.period && `${period}. `, before)),
        source.isLive && periodChoices(params, frame),
        totalsBlock(totals, view),
        view.over_time && overTime(view.over_time, frame),
        only('changes').map((table) => changesTable(table, view)),
        inTwoColumns(tables.filter((table) => !['changes', 'repairs'].includes(table.key)), view),
        only('repairs').map((table) => figureTable(table, view)),
      ],
    };
  },
};
