// The review's picture: the nodes that were out, as a column for each slice of the period, stacked by part.

const TICK_LABEL = 72;

/** Round numbers of nodes, of which the last is the top of the picture. */
function nodeLevels(most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, most / 5)));
  const step = [1, 2, 5, 10].map((n) => n * power).find((each) => most / each <= 5);
  return Array.from({length: Math.max(1, Math.ceil(most / step))}, (_, i) => (i + 1) * step);
}

function overTime({layers, slices, most}, frame) {
  const levels = nodeLevels(most), top = levels.at(-1);
  const start = slices[0].from, end = slices.at(-1).to;
  const column = ({from, to, covered, nodes}) => {
    const told = layers.map((layer, i) => nodes[i] > 0 && `${layer.name} ${Number(nodes[i].toPrecision(2))}`).filter(Boolean).join(', ');
    const title = `From ${localTime(from, frame.zone).slice(0, 16)}: ${told || (covered ? 'none out' : 'not covered')}`;
    return el(`a.${covered ? '' : 'uncovered'}`, {href: addressOf('incidents', '', {from, to}), title, 'aria-label': title, tabindex: -1},
        layers.map((layer, i) => nodes[i] > 0 && el(`span.${layer.tone}`, {style: {height: percent(nodes[i] / top)}})));
  };
  const width = Math.min(printing ? 650 : 1100, innerWidth - 64);
  const ticks = ticksBetween(start, end, Math.max(3, width / 100), frame.zone)
      .map(({time, label}) => ({label, place: (time - start) / (end - start)}))
      .filter(({place}) => (1 - place) * width > TICK_LABEL);
  return block('over-time', 'Nodes out over time',
      el('p.legend', layers.map((layer) => el(`span.key.${layer.tone}`, layer.name)),
          slices.some((slice) => !slice.covered) && el('span.key.uncovered', 'not covered')),
      el('div.stacked',
          levels.map((level) => el('span.level', {style: {bottom: percent(level / top)}}, el('span', number(level)))),
          el('div.stacks', slices.map(column)),
          ticks.map(({label, place}) => el('span.tick', {style: {left: percent(place)}}, label))),
      el('p.note', 'Each column is the average over its stretch of time. The parts are stacked from the bottom in the order of the legend.'));
}
