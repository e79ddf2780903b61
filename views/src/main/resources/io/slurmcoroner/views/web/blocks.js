// The pieces that more than one view is made of.

function nothingThere(title, text) {
  return {title, content: [el('div.title', el('h1', {tabindex: -1}, title), el('p.quiet', text))]};
}

function factList(facts) {
  return el('dl.facts', facts.map(({label, text}) => [el('dt', label), el('dd', text)]));
}

function nextSteps(steps) {
  return steps.length > 0 && el('ol', steps.map(({reason, check, command}) => el('li', reason,
      check && [el('p.note', 'Check first:'), copyable(check)],
      command && [check && el('p.note', 'Only then:'), copyable(command)])));
}

function respondBlock(commands) {
  return block('respond', 'Respond', commands.map(({label, text}) => [el('p.note', `${label}:`), copyable(text)]));
}

const notesBlock = (notes) => block('notes', 'Notes', notes.map((note) => el('p.said', capital(note))));

function logLines(lines) {
  let heading = '';
  return lines.length > 0 && el('div.log', lines.map((line) => {
    const its = line.day && `${line.day}, ${line.zone}`;
    const dated = its && its !== heading && el('p.day', heading = its);
    return [dated, el('div.entry', {key: `${line.day} ${line.clock} ${line.text}`},
        el('span.quiet', line.clock), el('span.quiet', line.origin), el('span', line.text, line.repeats && el('b', ` (${line.repeats})`)))];
  }));
}

function resumeBlock(resume) {
  const side = (kind, title, points) => points.length > 0 && [el('h3', title), el(`ul.${kind}`, points.map((point) => el('li', point)))];
  return resume && block('resume', 'Resume?',
      el('p.verdict', resume.verdict), side('against', 'Against', resume.against), side('for', 'For', resume.in_favour));
}

function stateOf(row) {
  const critical = row.status === 'open' && row.severity === 'critical';
  return el(`span.state.${row.status}.${row.tone}`, critical ? 'critical' : row.status);
}

function incidentRows(rows, frame) {
  return rows.length > 0 && el('div.rows', rows.map((row) => el('a.row', {key: row.id, href: addressOf('incident', row.id)},
      stateOf(row),
      el('time', row.when),
      el('span.sentence', row.summary),
      el('span.tags', row.tags.join(' · '), frame.clusters.length > 1 && el('span.cluster', row.cluster)))));
}

const jobLink = (id, source, text = `Job ${id}`) => source.holdsJob(id) ? el('a', {href: addressOf('job', id)}, text) : text;

/** A host list that may wrap only after its commas. */
const wrappedHosts = (list) => list.split(/(?<=,)/).flatMap((part) => [el('span.whole', part), el('wbr')]);
