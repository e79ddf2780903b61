// The answers of a saved page, which holds them all. The list's filters are those of RecordFilter.java and IncidentSearch.java.

const MOST_CHARTED = 3000;

/** The names in a host list such as cn[01-03,07],gpu1; null if it is none. */
function expandHosts(list) {
  const names = [];
  const pending = list.split(/,(?![^[]*])/);
  while (pending.length && names.length + pending.length <= 100000) {
    const name = pending.pop();
    const [, before, ranges, after] = name.match(/^([^[\]]*)\[(\d+(?:-\d+)?(?:,\d+(?:-\d+)?)*)](.*)$/) ?? [];
    if (!ranges) {
      if (!/^[^[\]]+$/.test(name)) return null;
      names.push(name);
      continue;
    }
    for (const [first, last = first] of ranges.split(',').map((range) => range.split('-'))) {
      if (last - first < 0 || last - first > 100000) return null;
      for (let n = Number(first); n <= last; n++) pending.push(before + String(n).padStart(first.length, '0') + after);
    }
  }
  return pending.length ? null : names;
}

const named = (names) => (incident) => incident.names.some((name) => names.has(name));
const nodeOf = (incident) => incident.view.row.node?.toLowerCase() ?? '';
const stem = (name) => name.replace(/\d+$/, '');

function termFor(term, all) {
  if (term.endsWith('*')) return (incident) => nodeOf(incident).startsWith(term.slice(0, -1));
  const byName = named(new Set(term.split(',')));
  const inText = !/^(\d{4}-\d\d(-\d\d.*)?|(part|lost|has):.*)$/.test(term) && (/^\d+$/.test(term) || !all.some(byName));
  const words = inText && term.match(/[\p{L}\p{Nd}]+/gu);
  return (incident) => byName(incident)
      || (stem(term) === term && nodeOf(incident).startsWith(term))
      || (words && words.every((word) => incident.words.includes(` ${word} `)));
}

function searchFor(text, all) {
  const whole = text.trim().toLowerCase().replace(/\s+/g, ' ');
  const stems = new Set(all.map((incident) => stem(nodeOf(incident))));
  const nodes = new Set(), tests = [];
  for (const term of all.some(named(new Set([whole]))) ? [whole] : whole.split(' ').filter(Boolean)) {
    const names = expandHosts(term);
    if (names && (term.includes('[') || names.every((name) => /\D\d+$/.test(name) && stems.has(stem(name))))) {
      names.forEach((name) => nodes.add(name));
    } else {
      tests.push(termFor(term.replace(/^(\d[\d_+]*)\.(batch|extern|interactive|\d+)$/, '$1'), all));
    }
  }
  if (nodes.size) tests.push(named(nodes));
  return (incident) => tests.every((test) => test(incident));
}

function savedList(all, {q = '', status, kind, cluster, storm, faults, from, to, rows}) {
  const matches = all.filter(searchFor(q, all)).map((incident) => incident.view.row).filter((row) =>
    Object.entries({status, kind, cluster, storm}).every(([field, value]) => !value || row[field] === value)
    && (!faults || row.fault)
    && (!to || row.first === null || row.first < Number(to))
    && (!from || row.last === null || row.last >= Number(from)));
  const ids = new Set(matches.map((row) => row.id));
  const listed = matches.filter((row) => q.trim() || !ids.has(row.storm));
  const drawn = matches.filter((row) => row.bars.length).sort((a, b) => b.first - a.first);
  return {
    all: all.length, matches: matches.length, listed: listed.length, rows: listed.slice(0, rows),
    chart: drawn.slice(0, MOST_CHARTED), charted: drawn.length,
  };
}

function openSource() {
  const data = JSON.parse(byId('data').textContent);
  const framed = (view) => ({frame: data.frame, view});
  return {
    isLive: false,
    home: data.home,
    standing: {text: `Saved ${data.written}`},
    note: data.unlisted > 0 && `${count(data.unlisted, 'older incident')} are only in the figures.`,
    out: () => framed(data.out),
    list: (params) => framed({...savedList(data.incidents, params), none: data.none}),
    incident: (id) => framed(data.incidents.find((incident) => incident.view.row.id === id)?.view),
    node: (name) => framed(data.nodes.filter((view) => view.details.node === name)),
    job: (id) => framed(data.jobs.find((view) => view.job === id)),
    holds: (id) => data.incidents.some((incident) => incident.view.row.id === id),
    holdsJob: (id) => data.jobs.some((view) => view.job === id),
    review: () => framed(data.review),
  };
}
