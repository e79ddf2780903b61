// The answers of a saved page, which holds them all. The list's filters are those of RecordFilter.java and SearchTerms.java.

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

function searchFor(text, all) {
  const whole = text.trim().toLowerCase().replace(/\s+/g, ' ');
  const named = (names) => (incident) => incident.names.some((name) => names.has(name));
  const tests = (all.some(named(new Set([whole]))) ? [whole] : whole.split(' ').filter(Boolean)).map((term) => {
    const hosts = expandHosts(term);
    const byName = named(new Set(hosts ?? [term]));
    const words = term.match(/[\p{L}\p{Nd}]+/gu) ?? [];
    return (hosts && term.includes('[')) || all.some(byName)
        ? byName
        : (incident) => words.every((word) => incident.words.includes(` ${word} `));
  });
  return (incident) => tests.every((test) => test(incident));
}

function savedList(all, {q = '', status, kind, cluster, storm, faults, from, to, rows}) {
  const matches = all.filter(searchFor(q, all)).map((incident) => incident.view.row).filter((row) =>
    Object.entries({status, kind, cluster, storm}).every(([field, value]) => !value || row[field] === value)
    && (!faults || row.fault)
    && (!to || row.first === null || row.first < Number(to))
    && (!from || row.last === null || row.last >= Number(from)));
  const ids = new Set(matches.map((row) => row.id));
  const listed = matches.filter((row) => !ids.has(row.storm));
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
    review: () => framed(data.review),
  };
}
