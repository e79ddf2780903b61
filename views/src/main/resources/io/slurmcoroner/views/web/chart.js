// Nodes by time. It is a canvas because thousands of bars as elements would make the filter slow.

/** The smallest round length of time that cuts the span into at most so many parts. */
function tickStep(span, most) {
  const steps = [
    ...[1, 2, 5, 10, 15, 30].flatMap((n) => [n * SECOND, n * MINUTE]),
    ...[1, 2, 3, 6, 12].map((n) => n * HOUR),
    ...[1, 2, 7, 14, 28, 91, 182].map((n) => n * DAY),
  ].sort((a, b) => a - b);
  return steps.find((step) => span / step <= most) ?? Math.ceil(span / most / (365 * DAY)) * 365 * DAY;
}

/** Round times of the zone, whose offset may change on the way: the first of a month where the span is long. */
function ticksBetween(from, to, most, zone) {
  const step = tickStep(to - from, most);
  const months = step < 28 * DAY ? 0 : Math.round(step / (30.4 * DAY));
  const start = new Date(from + zoneOffset(from, zone));
  const localAt = (i) => months
      ? Date.UTC(start.getUTCFullYear(), (Math.floor(start.getUTCMonth() / months) + i) * months)
      : (Math.floor(start / step) + i) * step;
  const ticks = [];
  for (let i = 0, time; (time = fromLocal(localAt(i), zone)) <= to; i++) {
    const [day, clock] = localTime(time, zone).split(' ');
    if (time >= from) ticks.push({time, day: step < DAY && day, label: months ? day.slice(0, 7) : step >= DAY ? day : clock.slice(0, step >= MINUTE ? 5 : 8)});
  }
  return ticks;
}

/** In the order in which they are drawn. Hangs go near the top: next to an outage they are short. */
const CHART_KEYS = {
  neutral: 'the job runs', planned: 'planned', outage: 'out for another reason', fault: 'out for a fault',
  broken: 'broken, in service', hang: 'a job will not end', good: 'back in service',
};

/** The place for the chart, with its legend and buttons. */
function chartBlock(items, params, frame, ...notes) {
  const tool = (action, label, text) => el('button', {type: 'button', action, key: action, 'aria-label': label, title: label}, text);
  const tones = new Set(items.flatMap((item) => [item.storm && 'storm', ...item.bars.map((bar) => bar.tone)]));
  const keys = Object.entries({...CHART_KEYS, storm: 'storm'}).filter(([tone]) => tones.has(tone));
  return (items.length > 0 || params.from || params.to) && el('section.plot', {key: 'chart'},
      el('div.heading',
          el('p.legend', keys.map(([tone, label]) => el(`span.key.${tone}`, label))),
          el('div.tools', tool('earlier', 'Earlier', '←'), tool('zoom-in', 'Zoom in', '+'), tool('zoom-out', 'Zoom out', '−'), tool('later', 'Later', '→'))),
      el('div', {id: 'chart', key: 'canvas'}),
      el('p.note', notes, `Times are in ${frame.zone}.`, el('span.on-screen', ' Drag across to zoom, or pick a bar to open its incident.')));
}

class Chart {
  static ROW = 18;
  static TALLEST = 280;
  static TOP = 20;
  static AXIS = 36;
  static STORM_LABELS = 8;
  static TONES = Object.keys(CHART_KEYS);

  /** pick(item) is called on a click, and zoom(from, to) on a drag or a move. */
  constructor(pick, zoom) {
    this.zoom = zoom;
    this.canvas = el('canvas', {role: 'img', 'aria-label': 'Incidents by node and time. The list below holds the same incidents.'});
    this.brush = el('div.brush', {hidden: ''});
    this.tip = el('div.tip', {hidden: ''});
    this.pen = this.canvas.getContext('2d');
    this.listen(pick);
    addEventListener('resize', () => this.draw());
    for (const medium of ['(prefers-color-scheme: dark)', 'print']) matchMedia(medium).addEventListener('change', () => this.draw());
  }

  show(box, items, {from, to}, frame) {
    if (this.canvas.parentNode !== box) box.append(this.canvas, this.brush, this.tip);
    this.box = box;
    this.frame = frame;
    const rowOf = (item) => `${item.cluster} ${item.node}`;
    const byName = new Intl.Collator('en', {numeric: true}).compare;
    this.nodes = [...new Map(items.map((item) => [rowOf(item), item])).values()].sort((a, b) => !a.first - !b.first || byName(rowOf(a), rowOf(b)));
    const rows = new Map(this.nodes.map((item, row) => [rowOf(item), row]));
    this.items = items.map((item) => ({...item, row: rows.get(rowOf(item))}));
    const [first, last] = this.extent();
    this.from = from ? Number(from) : Math.min(first, (Number(to) || Infinity) - MINUTE);
    this.to = to ? Number(to) : Math.max(last, this.from + MINUTE);
    this.draw();
  }

  /** Shifts the middle by so many widths, and scales the width. */
  move(shift, scale) {
    const middle = (this.from + this.to) / 2 + shift * (this.to - this.from);
    const half = Math.min(3650 * DAY, Math.max(SECOND, scale * (this.to - this.from) / 2));
    this.zoom(middle - half, middle + half);
  }

  extent() {
    const bars = this.items.flatMap((item) => item.bars);
    const from = bars.length ? Math.min(...bars.map((bar) => bar.from)) : Date.now();
    const to = Math.max(from + 10 * SECOND, ...bars.map((bar) => bar.to));
    const margin = (to - from) / 50;
    return [from - margin, to + margin];
  }

  x(time) {
    const share = (time - this.from) / (this.to - this.from);
    return this.left + Math.min(1, Math.max(0, share)) * (this.width - this.left);
  }

  timeAt(x) {
    return this.from + Math.max(0, x - this.left) / (this.width - this.left) * (this.to - this.from);
  }

  y(row) {
    return Chart.TOP + row * this.rowHeight;
  }

  draw() {
    if (!this.box?.isConnected) return;
    const style = getComputedStyle(this.box);
    this.colours = Object.fromEntries([...Chart.TONES, 'storm', 'rule', 'quiet', 'ink']
        .map((name) => [name, style.getPropertyValue(`--${name}`)]));
    this.width = this.box.clientWidth;
    this.rowHeight = Math.min(this.nodes.length > 6 ? Chart.ROW : 1.5 * Chart.ROW, Chart.TALLEST / this.nodes.length);
    this.bottom = Chart.TOP + this.rowHeight * this.nodes.length;
    const height = Math.ceil(this.bottom + Chart.AXIS);
    this.canvas.style.height = `${height}px`;
    this.canvas.width = this.width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = `11px ${style.fontFamily}`;
    this.pen.textBaseline = 'middle';
    this.drawNames();
    this.drawAxis();
    this.drawStorms();
    this.drawBars();
  }

  fill(colour, x, y, width, height) {
    this.pen.fillStyle = this.colours[colour];
    this.pen.fillRect(x, y, width, height);
  }

  write(colour, text, x, y, align) {
    this.pen.fillStyle = this.colours[colour];
    this.pen.textAlign = align;
    this.pen.fillText(text, x, y);
  }

  measure(text) {
    return this.pen.measureText(text).width;
  }

  shortened(text, room) {
    let kept = text.length;
    const shown = () => kept === text.length ? text : `${text.slice(0, kept)}…`;
    while (kept > 0 && this.measure(shown()) > room) kept--;
    return kept ? shown() : '';
  }

  /** Names as many rows as there is room for, and leaves the plot what remains. */
  drawNames() {
    const every = Math.ceil(14 / this.rowHeight);
    const named = [...this.nodes.entries()].filter(([row]) => row % every === 0);
    const manyClusters = new Set(this.nodes.map((item) => item.cluster)).size > 1;
    const widest = (field) => Math.max(0, ...named.map(([, item]) => this.measure(item[field])));
    const nodeRoom = Math.min(widest('node'), this.width / 4);
    const clusterRoom = manyClusters ? Math.min(widest('cluster'), Math.max(0, this.width * 0.36 - nodeRoom)) : 0;
    this.left = Math.ceil(nodeRoom + (clusterRoom && clusterRoom + 10) + 10);
    let cluster;
    for (const [row, item] of named) {
      const y = this.y(row) + this.rowHeight / 2;
      this.write('ink', this.shortened(item.node, nodeRoom), this.left - 10, y, 'right');
      if (manyClusters && item.cluster !== cluster) {
        this.write('quiet', this.shortened(item.cluster, clusterRoom), 0, y, 'left');
        if (cluster && every === 1) this.fill('rule', 0, Math.round(this.y(row)), this.width, 0.5);
      }
      cluster = item.cluster;
    }
  }

  drawAxis() {
    let dated;
    for (const {time, day, label} of ticksBetween(this.from, this.to, Math.max(2, (this.width - this.left) / 90), this.frame.zone)) {
      const x = Math.round(this.x(time));
      this.fill('rule', x, Chart.TOP, 1, this.bottom - Chart.TOP + 4);
      const labels = day && day !== dated ? [label, day] : [label];
      if (x > this.width - this.measure(labels[0]) / 2) continue;
      labels.forEach((text, line) => this.write(
          'quiet', text, Math.min(x, this.width - this.measure(text) / 2), this.bottom + 14 + 14 * line, 'center'));
      dated = day;
    }
    this.fill('rule', this.left, Math.ceil(this.bottom), this.width - this.left, 1);
  }

  /** A band over the time in which a storm's members began, and the rows of its cluster that it touched. */
  drawStorms() {
    const bands = new Map();
    for (const {storm, bars, row} of this.items) {
      const from = bars[0]?.from;
      if (!storm || !(from >= this.from)) continue;
      const band = bands.get(storm) ?? {from, to: from, rows: new Set()};
      bands.set(storm, {from: Math.min(band.from, from), to: Math.max(band.to, from), rows: band.rows.add(row)});
    }
    const taken = [];
    for (const band of [...bands.values()].sort((a, b) => b.rows.size - a.rows.size)) {
      const left = this.x(band.from) - 5;
      const width = this.x(band.to) - left + 8;
      const ys = [...band.rows].map((row) => this.y(row)).sort((a, b) => a - b);
      const height = Math.max(4, ys.at(-1) + this.rowHeight - ys[0]);
      this.pen.globalAlpha = 0.2;
      this.fill('storm', left, ys[0], width, height);
      this.pen.globalAlpha = 1;
      this.fill('storm', left, ys[0], 2, height);
      const label = band.rows.size > 1 ? `storm, ${count(band.rows.size, 'node')}` : 'storm';
      const room = this.measure(label);
      const x = Math.min(left + 5, this.width - room);
      if (taken.length < Chart.STORM_LABELS && taken.every(([from, to]) => x > to + 10 || x + room < from - 10)) {
        taken.push([x, x + room]);
        const flipped = x < left + 5;
        this.write('storm', label, flipped ? left - 4 : x, 8, flipped ? 'right' : 'left');
        this.fill('storm', left, 3, 1, ys[0] - 3);
      }
    }
  }

  /** Nothing is drawn too small to see, and a return stands clear of the bar that it ends. */
  drawBars() {
    const gap = this.rowHeight >= 6 ? this.rowHeight / 5 : 0;
    const height = Math.max(1.5, this.rowHeight - 2 * gap + (gap ? 0 : 0.5));
    const ends = new Map();
    this.drawn = [];
    for (const tone of Chart.TONES) {
      for (const item of this.items) {
        for (const bar of item.bars) {
          if (bar.tone !== tone || bar.to < this.from || bar.from > this.to) continue;
          const width = Math.max(tone === 'hang' ? 2 : 4, this.x(bar.to) - this.x(bar.from));
          const x = tone === 'good' ? Math.max(this.x(bar.from), ends.get(item) ?? 0) + 1 : this.x(bar.from);
          ends.set(item, Math.max(x + width, ends.get(item) ?? 0));
          const box = {x: Math.min(x, this.width - width), y: this.y(item.row) + gap, width, height};
          this.fill(tone, box.x, box.y, width, height);
          this.drawn.push({...box, item});
        }
      }
    }
  }

  itemAt(x, y, reach) {
    let nearest, least = reach;
    for (const box of this.drawn) {
      const distance = Math.hypot(Math.max(box.x - x, 0, x - box.x - box.width), Math.max(box.y - y, 0, y - box.y - box.height));
      if (distance <= least) [nearest, least] = [box.item, distance];
    }
    return nearest;
  }

  listen(pick) {
    const {tip, brush} = this;
    let pressed = null;
    const dragged = (x) => pressed !== null && Math.abs(x - pressed) > 6;
    const rest = () => { pressed = null; tip.hidden = brush.hidden = true; };
    this.canvas.addEventListener('pointerdown', (event) => {
      if (event.button !== 0) return;
      pressed = event.offsetX;
      this.canvas.setPointerCapture(event.pointerId);
    });
    this.canvas.addEventListener('pointermove', ({offsetX: x, offsetY: y}) => {
      const item = pressed === null && this.itemAt(x, y, 8);
      tip.hidden = !item;
      brush.hidden = !dragged(x);
      Object.assign(brush.style, {left: `${Math.min(x, pressed)}px`, width: `${Math.abs(x - pressed)}px`});
      if (item) {
        tip.textContent = item.summary;
        Object.assign(tip.style, {left: `${Math.max(0, Math.min(x + 12, this.width - tip.offsetWidth))}px`, top: `${y + 14}px`});
      }
    });
    this.canvas.addEventListener('pointerup', ({offsetX: x, offsetY: y, pointerType}) => {
      const item = pressed !== null && this.itemAt(x, y, pointerType === 'touch' ? 22 : 8);
      if (dragged(x)) {
        const from = this.timeAt(Math.min(x, pressed));
        this.zoom(from, Math.max(from + SECOND, this.timeAt(Math.max(x, pressed))));
      } else if (item?.id) {
        pick(item);
      }
      rest();
    });
    this.canvas.addEventListener('pointerleave', rest);
    this.canvas.addEventListener('pointercancel', rest);
  }
}
