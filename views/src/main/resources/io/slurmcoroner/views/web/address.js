// Every view has an address: #/out, #/incidents?q=cn01, #/incident/ID, #/node/NAME, #/job/ID and #/review.

function readAddress() {
  const [, view, name, query] = location.hash.match(/^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/);
  let decoded = name;
  try {
    decoded = decodeURIComponent(name);
  } catch {
    // It was typed with a bare percent sign, and is taken as it stands.
  }
  return {view, name: decoded, params: Object.fromEntries(new URLSearchParams(query))};
}

function queryOf(params) {
  return new URLSearchParams(Object.entries(params).filter(([, value]) => value != null && value !== '')).toString();
}

function addressOf(view, name, params = {}) {
  const query = queryOf(params);
  return `#/${view}${name ? `/${encodeURIComponent(name)}` : ''}${query ? `?${query}` : ''}`;
}

/** This address with some parameters changed. The list starts again from its first rows. */
function addressWith(changes) {
  const {view, name, params} = readAddress();
  return addressOf(view, name, {...params, rows: null, ...changes});
}

const incidentLink = (id, ...content) => el('a', {href: addressOf('incident', id)}, content);

const nodeAddress = (node, cluster, frame) => addressOf('node', node, frame.clusters.length > 1 ? {cluster} : {});
const nodeLink = (node, cluster, frame) => el('a.node', {href: nodeAddress(node, cluster, frame)}, node);

const formats = new Map();

/** Such as 2026-03-05 10:15:02, for the chart and the filters. All other times come worded. */
function localTime(time, zone) {
  // Swedish writes dates and times as ISO does.
  if (!formats.has(zone)) {
    formats.set(zone, new Intl.DateTimeFormat('sv-SE', {timeZone: zone, dateStyle: 'short', timeStyle: 'medium'}));
  }
  return formats.get(zone).format(time);
}

const zoneOffset = (time, zone) => Date.parse(`${localTime(time, zone).replace(' ', 'T')}Z`) - Math.floor(time / SECOND) * SECOND;

/** The time at which the zone's clocks show what those of UTC show at this one. */
const fromLocal = (local, zone) => local - zoneOffset(local - zoneOffset(local, zone), zone);
