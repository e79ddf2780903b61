// One node: its state now, what speaks for and against a resume, and its past.

function resumeBlock(resume) {
  const side = (kind, title, points) => points.length > 0 && [el('h3', title), el(`ul.${kind}`, points.map((point) => el('li', point)))];
  return resume && block('resume', 'Resume?',
      el('p.verdict', resume.verdict), side('against', 'Against', resume.against), side('for', 'For', resume.in_favour));
}

const nodePage = {
  async load(source, {name, params}) {
    const {frame, view: all} = await source.node(name);
    const nodes = all.map((view) => ({...view.details, evidence: view.evidence})).filter((node) => !params.cluster || node.cluster === params.cluster);
    if (nodes.length !== 1) return {frame, view: {nodes}};
    const {view: list} = await source.list({...params, q: name, cluster: nodes[0].cluster, rows: rowsAsked(params)});
    return {frame, view: {nodes, list}};
  },

  draw({nodes, list}, {name, params}, frame) {
    if (!nodes.length) return nothingThere(name, `No incident is known of a node of this name${frame.period && ` in the period ${frame.period}`}.`);
    if (!list) {
      const page = nothingThere(name, 'More than one cluster has a node of this name.');
      page.content.push(el('ul.choices', nodes.map((node) =>
        el('li', el('a.plain', {href: addressWith({cluster: node.cluster})}, `${node.cluster}: ${node.headline}`)))));
      return page;
    }
    const [node] = nodes;
    return {
      title: node.headline,
      chart: list.chart,
      content: [
        el('div.title',
            el('h1', {tabindex: -1}, node.headline),
            el('p.links', el('span.quiet', `Cluster ${node.cluster}`), node.out && incidentLink(node.out.incident, 'Its incident'))),
        el('div.columns', {key: 'columns'},
            el('div', block('about', 'State', factList(node.facts))),
            el('div.urgent', notesBlock(node.notes), resumeBlock(node.resume), block('steps', 'What to do', nextSteps(node.steps)), respondBlock(node.commands))),
        block('past', 'Its past',
            activeFilters({from: params.from, to: params.to}, frame), chartBlock(list, params, frame), listBlock(list, params, frame)),
        block('vendor', 'For the vendor, with no user or job named', node.evidence.length > 0 && copyable(node.evidence.join('\n'))),
      ],
    };
  },
};
