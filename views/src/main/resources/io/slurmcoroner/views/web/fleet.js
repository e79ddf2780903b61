// Every node of a cluster as a cell. The healthy ones are the grid's background, so they cost no element.

const FLEET_MARKS = {broken: 'broken, in service', fault: 'out for a fault', storm: 'out in a storm', held: 'held', planned: 'planned'};
const LARGEST_CELL = 26, LABEL_HEIGHT = 18;

/** A round number, so that racks line up, and the smallest with which the picture stays low. */
function fleetColumns(nodes) {
  const wanted = [20, 40, 50, 100, 200].filter((columns) => columns <= Math.max(20, innerWidth / 3));
  const flatness = innerWidth < 740 ? 1 : 4;
  return wanted.find((columns) => nodes <= columns * columns / flatness) ?? wanted.at(-1);
}

const cellLink = ({node, text}, fleet, frame) =>
  ({key: node, href: nodeAddress(node, fleet.cluster, frame), title: `${node}: ${text}`, 'aria-label': `${node}: ${text}`, tabindex: -1});

/** So few nodes that each has room for its name. */
function namedCells(fleet, frame) {
  return el('div.named', fleet.names.map((name) => {
    const cell = fleet.cells.find((each) => each.node === name);
    return cell ? el('a', cellLink(cell, fleet, frame), el(`i.mark-${cell.mark}`), name) : el('span', {key: name}, el('i.mark-none'), name);
  }));
}

function cellGrid(fleet, columns, frame) {
  const rows = Math.ceil(fleet.count / columns);
  const area = (place, span = 1) => ({gridArea: `${Math.floor(place / columns) + 1} / ${place % columns + 1} / span 1 / span ${span}`});
  const unused = rows * columns - fleet.count;
  const side = Math.min(LARGEST_CELL, Math.min(innerWidth, 1200) * 0.8 / columns);
  const every = [1, 2, 5, 10].find((n) => n * side >= LABEL_HEIGHT) ?? 20;
  const labelled = Array.from({length: Math.ceil(rows / every)}, (_, i) => i * every);
  const gridTemplateRows = `repeat(${rows}, minmax(0, 1fr))`;
  const style = {
    gridTemplateRows, gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`, aspectRatio: `${columns} / ${rows}`,
    backgroundSize: `${percent(1 / columns)} ${percent(1 / rows)}`, maxWidth: `${columns * LARGEST_CELL}px`,
  };
  return el('div.grid',
      el('div.first-names', {style: {gridTemplateRows}},
          labelled.map((row) => el('span', {style: {gridRow: row + 1}}, fleet.names[row * columns / fleet.named_every]))),
      el('div.cells', {style},
          fleet.cells.map((cell) => el(`a.mark-${cell.mark}`, cellLink(cell, fleet, frame), {style: area(cell.place)})),
          unused > 0 && el('span.unused', {style: area(fleet.count, unused)})));
}

function fleetPicture(fleet, frame) {
  const columns = fleet.named_every > 1 && fleetColumns(fleet.count);
  return el('div.cluster', {key: `fleet ${fleet.cluster}`},
      el('p.note', frame.clusters.length > 1 && [el('b', fleet.cluster), ' has '], count(fleet.count, 'node'),
          columns && `, from ${fleet.names[0]} to ${fleet.last}, ${columns} to a row`),
      columns ? cellGrid(fleet, columns, frame) : namedCells(fleet, frame));
}

function fleetBlock(fleets, frame) {
  const cells = fleets.flatMap((fleet) => fleet.cells);
  const tally = [
    ...Object.entries(FLEET_MARKS).map(([mark, label]) => [mark, label, cells.filter((cell) => cell.mark === mark).length]),
    ['none', 'not known to be out', fleets.reduce((sum, fleet) => sum + fleet.count, -cells.length)],
  ];
  return fleets.length > 0 && block('fleet', 'The fleet',
      el('p.legend', tally.map(([mark, label, nodes]) => nodes > 0 && el('span', el(`i.mark-${mark}`), `${number(nodes)} ${label}`))),
      fleets.map((fleet) => fleetPicture(fleet, frame)));
}
