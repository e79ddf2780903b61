// One node: its state now, what speaks for and against a resume, and its past.

const nodePage = {
  async load(source, {name, params}) {
    const {frame, view: all} = await source.node(name);
    const nodes = all.map((view) => ({...view.details, evidence: view.evidence})).filter((node) => !params.cluster || node.cluster === params.cluster);
    if (nodes.length !== 1) return {frame, view: {nodes}};
    const {view: list} = await source.list({...params, node: name, cluster: nodes[0].cluster, rows: rowsAsked(params)});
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
    // A row for each thing that went wrong, so that one that keeps coming back stands out.
    const items = list.chart.map((item) =>
      ({...item, node: item.what, storm: null, bars: item.back ? [...item.bars, {tone: 'good', from: item.back, to: item.back}] : item.bars}));
    return {
      title: node.headline,
      chart: items,
      content: [
        el('div.title',
            el('h1', {tabindex: -1}, node.headline),
            el('p.links', el('span.quiet', `Cluster ${node.cluster}`), node.out && incidentLink(node.out.incident, 'Its incident'))),
        el('div.columns', {key: 'columns'},
            el('div', block('about', 'State', factList(node.facts)), respondBlock(node.commands)),
            el('div.urgent', notesBlock(node.notes), resumeBlock(node.resume), block('steps', 'What to do', nextSteps(node.steps)))),
        block('past', 'Its past',
            activeFilters({from: params.from, to: params.to}, frame), chartBlock(items, params, frame), listBlock(list, params, frame)),
        block('vendor', 'For the vendor', node.evidence.length > 0 && [
          el('p.note', 'The names of users and jobs are taken out. A reason can name anybody else, so read it before you send it.'),
          copyable(node.evidence.join('\n')),
        ]),
      ],
    };
  },
};
