// Every node of a cluster as a cell. The healthy ones are the grid's background, so 10,000 cost no more than 10.

const FLEET_MARKS = {broken: 'broken, in service', fault: 'out for a fault', held: 'held', planned: 'planned'};

/** A round number, so that racks line up. */
function fleetColumns(nodes) {
  const most = Math.max(20, innerWidth / 6);
  const wanted = [20, 40, 50, 100, 200].filter((columns) => columns <= most);
  return Math.min(nodes, wanted.find((columns) => nodes <= columns * columns / 4) ?? wanted.at(-1));
}

function fleetPicture(fleet, frame) {
  const columns = fleetColumns(fleet.count);
  const rows = Math.ceil(fleet.count / columns);
  const area = (place, span = 1) => ({gridArea: `${Math.floor(place / columns) + 1} / ${place % columns + 1} / span 1 / span ${span}`});
  const unused = rows * columns - fleet.count;
  const style = {
    gridTemplate: `repeat(${rows}, 1fr) / repeat(${columns}, 1fr)`, aspectRatio: `${columns} / ${rows}`,
    backgroundSize: `${percent(1 / columns)} ${percent(1 / rows)}`, maxWidth: `${columns * 1.5}rem`,
  };
  return el('div.cluster', {key: `fleet ${fleet.cluster}`},
      el('div.cells', {style},
          fleet.cells.map(({place, node, mark, text}) => el(`a.mark-${mark}`,
              {key: node, href: nodeAddress(node, fleet.cluster, frame), title: `${node}: ${text}`, 'aria-label': `${node}: ${text}`, tabindex: -1, style: area(place)})),
          unused > 0 && el('span.unused', {style: area(fleet.count, unused)})),
      el('p.note', frame.clusters.length > 1 && `${fleet.cluster}: `, `${count(fleet.count, 'node')}, from ${fleet.first} to ${fleet.last}`, rows > 1 && `, ${columns} to a row`));
}

function fleetBlock(fleets, frame) {
  return fleets.length > 0 && block('fleet', 'The fleet',
      fleets.map((fleet) => fleetPicture(fleet, frame)),
      el('p.legend', Object.entries({none: 'nothing known against it', ...FLEET_MARKS}).map(([mark, label]) => el('span', el(`i.mark-${mark}`), label))));
}
