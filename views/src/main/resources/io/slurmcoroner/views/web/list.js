// The list of incidents with its filters and its chart. All that they show follows from the address.

const FIRST_ROWS = 25, MORE_ROWS = 100, MOST_ROWS = 2000, PRINTED_ROWS = 500;

const SEARCH_HELP = 'Search takes nodes (cn01 cn02, cn[01-04], gpu*), job ids, users, labels such as part:gpu, and words of log lines. For a date, use Since and Until.';

const WHEN = {began: 'began in the period', ended: 'ended in the period', lasted: 'still open at its end'};

let printing = false;

const rowsWanted = (params) => Math.min(MOST_ROWS, Number(params.rows) || FIRST_ROWS);

/** Printing cannot wait for the server, so its rows come along. */
const rowsAsked = (params) => Math.max(PRINTED_ROWS, rowsWanted(params));

function choice(name, any, options, params) {
  const chosen = params[name] ?? '';
  return el('select', {name, key: name, 'aria-label': capital(name), 'data-value': chosen},
      [['', any], ...options].map(([value, label]) => el('option', {value}, label)));
}

function dayField(label, name, params, frame) {
  const day = params[name] ? localTime(Number(params[name]), frame.zone).slice(0, 10) : '';
  return el('label', {key: name}, label, el('input', {name, type: 'date', 'data-value': day}));
}

function activeFilters(params, frame) {
  const time = (millis) => localTime(Number(millis), frame.zone);
  const chips = [
    [params.q, `“${params.q}”`, {q: null}],
    [params.status, params.status, {status: null}],
    [params.kind, frame.kinds[params.kind] ?? params.kind, {kind: null}],
    [params.cluster, `cluster ${params.cluster}`, {cluster: null}],
    [params.node, `node ${params.node}`, {node: null}],
    [params.when, WHEN[params.when] ?? params.when, {when: null}],
    [params.storm, `members of ${params.storm}`, {storm: null}],
    [params.faults, 'the node’s own faults', {faults: null}],
    [params.from || params.to, [params.from && `from ${time(params.from)}`, params.to && `until ${time(params.to)}`].filter(Boolean).join(' '),
      {from: null, to: null}],
  ].filter(([active]) => active);
  return chips.length > 0 && el('div.chips', {key: 'chips'},
      chips.map(([, label, without]) =>
        el('a.chip', {href: addressWith(without), 'aria-label': `Remove the filter ${label}`}, label, el('span', '×'))),
      chips.length > 1 && el('a.plain', {href: addressOf('incidents')}, 'Clear all'));
}

function listBlock(list, params, frame) {
  const rows = printing ? list.rows : list.rows.slice(0, rowsWanted(params));
  const left = list.listed - rows.length;
  return [
    incidentRows(rows, frame),
    left > 0 && (rows.length < MOST_ROWS && !printing
        ? el('button.more', {type: 'button', action: 'more', key: 'more'}, `Show ${number(Math.min(left, MORE_ROWS))} more of ${number(left)}`)
        : el('p.note', `${number(left)} more; narrow the search to see them.`)),
  ];
}

const listPage = {
  async load(source, {params}) {
    return source.list({...params, rows: rowsAsked(params)});
  },

  draw(list, {params}, frame, source) {
    const sought = params.q?.trim() ?? '';
    const nodes = new Set(list.chart.map((item) => `${item.cluster} ${item.node}`)).size;
    const all = count(list.all, 'incident');
    const folded = list.matches - list.listed;
    return {
      title: 'Incidents',
      chart: list.chart,
      content: [
        el('div.title',
            el('h1', {tabindex: -1}, !list.all ? 'Incidents' : list.matches === list.all ? all : `${number(list.matches)} of ${all}`),
            el('p.quiet', {role: 'status'}, folded > 0 ? `${number(folded)} are folded into their storms. ` : '', 'Open ones come first, then the newest.')),
        el('div.filters', {key: 'filters', role: 'search'},
            el('input', {
              name: 'q', type: 'search', 'data-value': params.q ?? '', maxlength: 500, autocomplete: 'off', autocapitalize: 'off',
              spellcheck: 'false', placeholder: 'Node, job, user or log text', 'aria-label': 'Search',
            }),
            choice('status', 'Any status', [['open', 'open'], ['resolved', 'resolved']], params),
            choice('kind', 'Any kind', Object.entries(frame.kinds), params),
            frame.clusters.length > 1 && choice('cluster', 'Any cluster', frame.clusters.map((name) => [name, name]), params),
            el('div.fields', {key: 'days'}, dayField('Since', 'from', params, frame), dayField('Until', 'to', params, frame))),
        activeFilters(params, frame),
        /^\d[\d_+]*(\.\w+)?$/.test(sought) && source.holdsJob(sought) && el('p.links', {key: 'job'}, jobLink(sought, source, `Why did job ${sought} end?`)),
        list.unlisted && !sought.includes(':') && el('p.note.unlisted', {key: 'unlisted'}, list.unlisted),
        chartBlock(list.chart, params, frame, `${count(nodes, 'node')}. `,
            list.charted > list.chart.length && `Only the newest ${number(list.chart.length)} of ${number(list.charted)} incidents are drawn. `),
        el('section', {key: 'list'}, list.matches ? listBlock(list, params, frame) : el('p.empty', list.none, params.q && ` ${SEARCH_HELP}`)),
      ],
    };
  },
};
