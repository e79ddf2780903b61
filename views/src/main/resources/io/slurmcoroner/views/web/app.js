// Draws the view that the address names, and answers clicks and keys. The page starts at the end of this file.

const PAGES = {out: outPage, incidents: listPage, incident: incidentPage, node: nodePage, job: jobPage, review: reviewPage};
const main = document.querySelector('main');
const chart = new Chart(
    (item) => go(addressOf('incident', item.id)),
    (from, to) => go(addressWith({from: Math.floor(from), to: Math.ceil(to)})));
const source = openSource(refreshSoon, () => holdingStill(drawFrame));

/** What is on the screen. */
let shown = {address: {}};
let requests = 0;

/** The last answers by address, for when the server has gone. */
const answers = new Map();
const ANSWERS_KEPT = 20;

function drawFrame() {
  const {frame, address, failure, coverage = frame?.coverage} = shown;
  const {text, live, lostAt} = shown.asking ? {} : source.standing;
  const gaps = coverage?.gaps ?? [];
  const alarms = [
    lostAt && `This page lost its server at ${localTime(lostAt, frame?.zone)}, and shows nothing newer.`,
    failure,
    ...gaps.filter((gap) => gap.serious).map((gap) => gap.text),
  ].filter(Boolean);
  const tab = (view, label, ...also) =>
    el('a', {href: addressOf(view), 'aria-current': [view, ...also].includes(address.view) && 'page'}, label);
  morph(byId('bar'), [
    el('p.masthead', 'Slurm Coroner', frame?.clusters.length === 1 && el('span.quiet', frame.clusters[0])),
    el('nav', tab('out', 'Nodes out', 'node'), tab('incidents', 'Incidents', 'incident', 'job'), tab('review', 'Review')),
    frame?.from_files && live
        ? el('p.connection', 'From files')
        : el(`p.connection.${lostAt || (live && alarms.length) ? 'lost' : live ? 'live' : ''}`, live && alarms.length ? 'Not current' : text),
  ]);
  morph(byId('period'), [frame?.period && el('p.sheet', `This page holds the period ${frame.period}.`,
      ['out', 'node'].includes(address.view) && ' Which nodes are out is shown as it was when the page was saved, or where the logs end.')]);
  morph(byId('alarms'), alarms.map((alarm) => el('p.sheet', withCode(alarm))));
  // What may be old is not offered for copying.
  if (alarms.length) main.querySelectorAll('[data-action=copy]').forEach((button) => button.remove());
  morph(document.querySelector('footer'), [
    coverage && el('p', `${coverage.read} Times are in ${frame.zone}.`),
    gaps.filter((gap) => !gap.serious).map((gap) => el('p.gap', withCode(gap.text))),
    source.note && el('p.gap', source.note),
  ]);
}

function drawPage(page, fields) {
  document.title = `${page.title} · Slurm Coroner`;
  const notes = (shown.coverage ?? shown.frame?.coverage)?.gaps.filter((gap) => !gap.serious) ?? [];
  // On the views that sum up, what could not be seen belongs beside the headline.
  if (['out', 'incidents', 'review'].includes(shown.address.view) && notes.length) {
    page.content[0].append(el('ul.gaps', notes.slice(0, 3).map((gap) => el('li', withCode(gap.text))),
        notes.length > 3 && el('li', `And ${notes.length - 3} more, at the foot of the page.`)));
  }
  morph(main, page.content);
  drawFrame();
  for (const field of main.querySelectorAll('[data-value]')) {
    if (fields === 'all' || field !== document.activeElement) field.value = field.dataset.value;
  }
  if (byId('chart')) chart.show(byId('chart'), page.chart, page.around ?? shown.address.params, shown.frame);
}

async function answerTo(address) {
  const key = addressOf(address.view, address.name, address.params);
  try {
    const answer = await PAGES[address.view].load(source, address);
    answers.delete(key);
    answers.set(key, {...answer, at: Date.now()});
    if (answers.size > ANSWERS_KEPT) answers.delete(answers.keys().next().value);
    return answer;
  } catch (error) {
    const old = answers.get(key);
    if (!old || !error.serverGone) throw error;
    return {...old, failure: `The server does not answer. This is old: it was true at ${localTime(old.at, old.frame.zone)}.`};
  }
}

/** @param cause 'address' when the reader went somewhere, 'typing', or 'update' when the same view may have changed */
async function show(cause) {
  const request = ++requests;
  const address = readAddress();
  if (!Object.hasOwn(PAGES, address.view)) address.view = source.home;
  const elsewhere = shown.asking || address.view !== shown.address.view || address.name !== shown.address.name;
  const {scroll, link} = history.state ?? {};
  let page, next;
  try {
    const {frame, view, failure} = await answerTo(address);
    const draw = () => PAGES[address.view].draw(view, address, frame, source);
    page = draw();
    next = {address, frame, failure, draw, coverage: page.coverage};
  } catch (error) {
    if (error.needsToken) {
      if (shown.asking) return;
      page = tokenPage();
      next = {address, asking: true};
    } else {
      page = elsewhere && nothingThere('This cannot be shown', '');
      next = {...shown, address, asking: false, draw: !elsewhere && shown.draw, failure: capital(error.message)};
    }
  }
  if (request !== requests) return;
  const first = !shown.address.view;
  shown = next;
  if (!page) {
    holdingStill(drawFrame);
  } else if (elsewhere || next.asking) {
    main.replaceChildren();
    document.body.style.minHeight = main.style.paddingTop = '';
    drawPage(page, 'all');
    const left = [...main.querySelectorAll('a')].find((each) => each.getAttribute('href') === link);
    if (!first) (left ?? main.querySelector('h1')).focus({preventScroll: true});
    scrollTo(0, scroll ?? 0);
  } else {
    const focused = document.activeElement;
    holdingStill(() => drawPage(page, cause === 'address' ? 'all' : 'others'));
    if (!focused.isConnected) main.querySelector('h1').focus({preventScroll: true});
  }
}

let refreshing = false, outOfDate = false;

/** One request at a time, and a pause in proportion to it: a storm sends thousands of events. */
async function refreshSoon() {
  outOfDate = true;
  if (refreshing) return;
  refreshing = true;
  while (outOfDate) {
    outOfDate = false;
    const began = performance.now();
    await show('update');
    await new Promise((done) => setTimeout(done, Math.min(10 * SECOND, SECOND + 4 * (performance.now() - began))));
  }
  refreshing = false;
}

/** For Back. */
const rememberPlace = (link) => history.replaceState({...history.state, scroll: scrollY, link: link?.getAttribute('href')}, '');

function go(address) {
  rememberPlace();
  history.pushState(null, '', address);
  return show('address');
}

async function showMore(button) {
  const rows = button.previousElementSibling;
  const before = rows.childElementCount;
  history.replaceState(history.state, '', addressWith({rows: Math.min(MOST_ROWS, before + MORE_ROWS)}));
  pointed = {target: rows.lastElementChild, at: performance.now()};
  await show('update');
  rows.children[before]?.focus();
}

const ACTIONS = {
  admit,
  copy,
  more: showMore,
  earlier: () => chart.move(-0.5, 1),
  later: () => chart.move(0.5, 1),
  'zoom-in': () => chart.move(0, 0.5),
  'zoom-out': () => chart.move(0, 2),
};

document.addEventListener('click', ({target}) => {
  const button = target.closest('[data-action]');
  if (button) ACTIONS[button.dataset.action](button);
  else if (target.closest('a')) rememberPlace(target.closest('a'));
});

let typing;

// One search is one step of Back, however many keys it took.
main.addEventListener('input', ({target}) => {
  if (target.name !== 'q') return;
  clearTimeout(typing);
  typing = setTimeout(() => {
    if (!target.isConnected) return;
    history[history.state?.typed ? 'replaceState' : 'pushState']({typed: true}, '', addressWith({q: target.value}));
    show('typing');
  }, 150);
});
main.addEventListener('change', ({target}) => {
  if (!target.name || target.name === 'q') return;
  const isDay = target.type === 'date' && target.value;
  // A year that is still being typed is no date yet.
  if (isDay && target.value < '1971') return;
  go(addressWith({[target.name]: isDay ? fromLocal(Date.parse(target.value), shown.frame.zone) : target.value}));
});

let unfolded = [];

/** Paper has no button for more, so it gets every row. */
function setPrinting(now) {
  if (now === printing) return;
  printing = now;
  if (shown.draw) drawPage(shown.draw(), 'others');
  if (now) unfolded = [...main.querySelectorAll('details:not([open])')];
  unfolded.forEach((details) => { details.open = now; });
}

addEventListener('beforeprint', () => setPrinting(true));
addEventListener('afterprint', () => setPrinting(false));

history.scrollRestoration = 'manual';
addEventListener('hashchange', () => show('address'));
show('address');
