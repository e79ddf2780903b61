// One incident in full.

function claims(list) {
  return list.map(({text, evidence}) => el('div.claim', el('p', capital(text)), evidence && el('p.quiet', evidence)));
}

function sequence({moments, ticks}) {
  const at = (place, more) => ({style: {left: percent(place), ...more}});
  const rows = moments.map((moment, i) => {
    const before = moments[i - 1];
    return [
      el('span.label', capital(moment.label)),
      el('span.offset', moment.offset),
      el('div.track',
          ticks.map((tick) => el('span.grid', at(tick.place))),
          before && el(`span.wait.${before.tone}.${moment.shortened ? 'shortened' : ''}`, at(before.place, {width: percent(moment.place - before.place)})),
          el(`span.moment.${moment.tone}`, at(moment.place))),
    ];
  });
  return moments.length > 0 && [
    el('div.moments', rows, el('div.track.axis', ticks.map((tick) => el('span', at(tick.place), tick.label)))),
    moments.some((moment) => moment.shortened) && el('p.note', 'A dashed wait is not to scale.'),
  ];
}

const VICTIMS_AT_FIRST = 6;

function victimList({victims, victim_count: all}, source) {
  const lines = victims.map(({job, text}) => el('p', jobLink(job, source), ` ${text}.`));
  return [
    lines.slice(0, VICTIMS_AT_FIRST),
    lines.length > VICTIMS_AT_FIRST && el('details', el('summary', `${lines.length - VICTIMS_AT_FIRST} more`), lines.slice(VICTIMS_AT_FIRST)),
    all > lines.length && el('p.note', `It ended ${count(all, 'job')}, of which only the ${lines.length} largest are listed.`),
  ];
}

const incidentPage = {
  load: (source, {name}) => source.incident(name),

  draw(view, {name}, frame, source) {
    if (!view) return nothingThere('No such incident', `Nothing ${frame.period ? `in the period ${frame.period}` : 'that was read'} has the id ${name}.`);
    const {row, details} = view;
    return {
      title: details.summary,
      content: [
        el('div.title',
            el('p.standing', stateOf(row), el('span.quiet', details.standing)),
            el('h1.sentence', {tabindex: -1}, details.summary),
            el('p.links',
                details.superseded_by && incidentLink(details.superseded_by, 'The incident that replaced it'),
                row.node && el('span', 'Node ', nodeLink(row.node, row.cluster, frame)),
                view.job && row.node && source.holdsJob(view.job) && jobLink(view.job, source),
                details.earlier && source.holds(details.earlier) && incidentLink(details.earlier, 'The fault before it'),
                row.storm && incidentLink(row.storm, 'Its storm'),
                row.kind === 'storm' && el('a', {href: addressOf('incidents', '', {storm: row.id})}, 'Show its members'))),
        el('div.columns', {key: 'columns'},
            el('div',
                block('about', 'Facts', factList([...details.facts, {label: 'Id', text: details.id}])),
                block('victims', 'Victims', victimList(details, source)),
                block('stuck', 'What is stuck', claims(details.stuck)),
                block('reasons', 'Why', claims(details.why))),
            el('div.urgent', notesBlock(details.notes), block('steps', 'What to do', nextSteps(details.steps)), resumeBlock(details.resume), respondBlock(view.commands))),
        block('sequence', 'Sequence', sequence(view.axis)),
        block('nearby', 'Errors nearby, which need not be the cause', logLines(details.nearby)),
        block('evidence', 'Log lines', logLines(details.lines),
            details.cut.length > 0 && el('p.note', `Too long to keep whole: ${details.cut.join(', ')}.`)),
      ],
    };
  },
};
