// What the search box of a saved page finds. It is IncidentSearch.java once more, and a test holds the two together.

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
  const inText = !/^(\d{4}-\d\d(-\d\d.*)?|(part|lost|has|out|back):.*)$/.test(term) && (/^\d+$/.test(term) || !all.some(byName));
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
