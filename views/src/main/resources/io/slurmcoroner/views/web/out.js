// What is out and why: faults first, then what is held and what is planned.

const NODES_AT_FIRST = 8, ALIKE_AT_FIRST = 2;

/** Our own words, with a link where they name this job. */
function withJobLink(text, job, source) {
  const name = `job ${job}`, at = job ? text.indexOf(name) : -1;
  return at < 0 ? text : [text.slice(0, at), jobLink(job, source, name), text.slice(at + name.length)];
}

function nodeLine(line, group, frame, source) {
  return el('div.line', {key: `${group.cluster} ${line.node}`},
      nodeLink(line.node, group.cluster, frame),
      el('span.slurm-state', line.state),
      el('div.why',
          incidentLink(line.incident, line.reason || line.answer),
          line.reason && line.answer && el('p.quiet', withJobLink(line.answer, line.job, source)),
          line.note && el('p.said', line.note)),
      el('div.since', el('time', line.since), line.out_for && el('p.quiet', `out ${line.out_for}`)));
}

/** Only a list for which a resume is advised has a button: any other is one slip from a wrong resume. */
function nodeGroup(group, frame, source) {
  const [verdict, reasons] = capital(group.warning).split(/(?<=:)(.*)/);
  const tone = group.storm ? 'storm' : {fault: 'fault', held: 'outage', planned: 'planned'}[group.section];
  const lines = group.nodes.map((line) => nodeLine(line, group, frame, source));
  const room = group.storm || group.section === 'planned' ? ALIKE_AT_FIRST : NODES_AT_FIRST;
  const shown = lines.length > room + 1 ? room : lines.length;
  return el(`div.group.${tone}`, {key: [group.cluster, group.cause, group.warning, group.storm].join(' ')},
      el('div.group-head',
          el('div',
              el('h3', capital(group.cause), el('span.quiet', count(group.count, 'node'), frame.clusters.length > 1 && ` in ${group.cluster}`)),
              group.warning && el('p.against-resume', el('b.warning', verdict), `${reasons}. `, group.storm && [incidentLink(group.storm, 'See the storm')])),
          group.resume_advised ? copyable(group.hostlist) : group.count > 1 && el('code.hosts', wrappedHosts(group.hostlist))),
      lines.slice(0, shown),
      lines.length > shown && el('details',
          el('summary', `${number(group.count - shown)} more`),
          lines.slice(shown),
          group.count > lines.length && el('p.note', withCode(`And ${number(group.count - lines.length)} more; \`coroner status\` lists all.`))));
}

function brokenNode(broken, frame, source) {
  return el('div.group.broken', {key: broken.incident},
      el('div.group-head',
          el('div.why',
              el('h3', nodeLink(broken.node, broken.cluster, frame), frame.clusters.length > 1 && el('span.quiet', `in ${broken.cluster}`)),
              incidentLink(broken.incident, broken.summary),
              broken.harm && el('p.quiet', withJobLink(broken.harm, broken.job, source))),
          broken.command && copyable(broken.command)));
}

const outPage = {
  load: (source) => source.out(),

  draw(out, address, frame, source) {
    const sections = [...new Set(out.groups.map((group) => group.section))].map((section) => {
      const groups = out.groups.filter((group) => group.section === section);
      return block(section, groups[0].title, groups.map((group) => nodeGroup(group, frame, source)));
    });
    const storms = out.open.filter((row) => row.kind === 'storm');
    return {
      title: out.headline,
      content: [
        el('div.title', el('h1', {tabindex: -1}, out.headline), el('p.quiet', out.tally && `${out.tally}. `, frame.coverage.read)),
        block('in-service', 'Broken and still in service', out.broken.map((broken) => brokenNode(broken, frame, source)),
            out.more_broken > 0 && el('a.plain', {href: addressOf('incidents', '', {status: 'open', kind: 'node_fault'})}, `${number(out.more_broken)} more`)),
        fleetBlock(out.fleets, frame),
        block('storms', 'Open storms', incidentRows(storms, frame)),
        sections,
        block('others', out.groups.length ? 'Other open incidents' : 'Open incidents',
            incidentRows(out.open.filter((row) => row.kind !== 'storm'), frame),
            out.more_open > 0 && el('a.plain', {href: addressOf('incidents', '', {status: 'open'})}, `${number(out.more_open)} more`)),
        block('latest', 'Recently resolved', incidentRows(out.latest, frame)),
      ],
    };
  },
};
