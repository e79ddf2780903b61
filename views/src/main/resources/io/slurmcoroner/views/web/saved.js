// The answers of a saved page, which holds them all. The list's filters are those of RecordFilter.java and ListView.java.

const MOST_CHARTED = 3000;

function passes(row, {status, kind, cluster, node, storm, faults, when, from, to}) {
  const inside = (time) => time === null ? !from && !to : (!from || time >= Number(from)) && (!to || time < Number(to));
  const open = row.status === 'open';
  return Object.entries({status, kind, cluster, node, storm}).every(([field, value]) => !value || row[field] === value)
      && (!faults || row.fault)
      && (!to || row.first === null || row.first < Number(to))
      && (!from || row.last === null || row.last >= Number(from))
      && (!when || {began: inside(row.first), ended: !open && inside(row.last), lasted: open || !inside(row.last)}[when]);
}

function savedList({incidents: all, none, unlisted_victims: unlisted}, {q = '', rows, ...filters}) {
  const sought = searchFor(q, all);
  const passed = all.filter((incident) => passes(incident.view.row, filters));
  const matches = passed.filter(sought).map((incident) => incident.view.row);
  const ids = new Set(matches.map((row) => row.id));
  const listed = matches.filter((row) => q.trim() || !ids.has(row.storm));
  const drawn = matches.filter((row) => row.bars.length).sort((a, b) => b.first - a.first);
  return {
    all: all.length, matches: matches.length, listed: listed.length, rows: listed.slice(0, rows),
    chart: drawn.slice(0, MOST_CHARTED), charted: drawn.length,
    none, unlisted: passed.some((incident) => incident.unlisted_victims && !sought(incident)) && unlisted,
  };
}

function openSource() {
  const data = JSON.parse(byId('data').textContent);
  const incidents = new Map(data.incidents.map(({view}) => [view.row.id, view]));
  const jobs = new Map(data.jobs.map((view) => [view.job, view]));
  const framed = (view) => ({frame: data.frame, view});
  return {
    isLive: false,
    home: data.home,
    standing: {text: `Saved ${data.written}`},
    note: data.unlisted > 0 && `${count(data.unlisted, 'older incident')} are only in the figures.`,
    out: () => framed(data.out),
    list: (params) => framed(savedList(data, params)),
    incident: (id) => framed(incidents.get(id)),
    node: (name) => framed(data.nodes.filter((view) => view.details.node === name)),
    job: (id) => framed(jobs.get(id)),
    holds: (id) => incidents.has(id),
    holdsJob: (id) => jobs.has(id),
    review: () => framed(data.review),
  };
}
