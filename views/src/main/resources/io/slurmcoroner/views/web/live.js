// The answers of the live view, from the server that the page came from. Addresses are relative, for a proxy's sake.

/** The server says every two seconds that it is alive. */
const LOST_AFTER = 8 * SECOND;

/** Ages such as "out 5 min" change with no event. */
const REFRESH_AFTER = 30 * SECOND;

/** @param changed called when the view may be out of date; `restated` when only the connection's state is */
function openSource(changed, restated) {
  let events, gaps, lastJob = {};
  let heardAt = Date.now(), listeningSince = Date.now(), askedAt = 0;

  async function ask(view, params = {}) {
    askedAt = Date.now();
    const reply = await fetch(`page/${view}?${queryOf(params)}`, {signal: AbortSignal.timeout(MINUTE)}).catch(() => null);
    if (!reply || reply.status > 500) throw Object.assign(new Error('The server does not answer.'), {serverGone: true});
    if (reply.status === 401) throw Object.assign(new Error('This view needs its token.'), {needsToken: true});
    if (!reply.ok) throw new Error(reply.status === 400 ? (await reply.json()).error : `The server answered ${reply.status}.`);
    return reply.json();
  }

  /** The server goes to Kafka for a job, so it is not asked again at every change or zoom. */
  async function job(id) {
    if (lastJob.id !== id || Date.now() - lastJob.at > REFRESH_AFTER || lastJob.gaps !== gaps) {
      lastJob = {id, at: Date.now(), answer: await ask('job', {id}), gaps};
    }
    return lastJob.answer;
  }

  function heard({type, data}) {
    heardAt = Date.now();
    const news = type !== 'alive' || data !== gaps || source.standing.lostAt || heardAt - askedAt > REFRESH_AFTER;
    if (type === 'alive') gaps = data;
    source.standing = {text: 'Live', live: true};
    if (news) changed();
  }

  // A browser gives a site six connections, so tabs that nobody looks at give theirs back.
  function listen() {
    events?.close();
    listeningSince = Date.now();
    gaps = null;
    if (document.hidden) return;
    events = new EventSource('api/v1/events');
    for (const type of ['alive', 'incident', 'reset']) events.addEventListener(type, heard);
  }

  const source = {
    isLive: true,
    home: 'out',
    standing: {text: 'Connecting'},
    out: () => ask('out'),
    list: ({from, to, ...params}) => ask('list', {...params, since: from, until: to}),
    incident: (id) => ask('incident', {id}),
    node: (name) => ask('node', {name}),
    job,
    holds: () => true,
    holdsJob: () => true,
    review: (params) => ask('review', params),

    /** The answer sets a cookie. Returns whether the token was right. */
    async admit(token) {
      const {ok} = await fetch(`./?${queryOf({token})}`, {method: 'HEAD'});
      if (ok) listen();
      return ok;
    },
  };

  // The cookie holds the token by now, and an address that is shared must not.
  if (new URLSearchParams(location.search).has('token')) history.replaceState(history.state, '', location.pathname + location.hash);
  document.addEventListener('visibilitychange', listen);
  listen();
  setInterval(() => {
    if (document.hidden || Date.now() - Math.max(heardAt, listeningSince) < LOST_AFTER) return;
    source.standing = {text: 'Not connected', lostAt: heardAt};
    restated();
    listen();
  }, SECOND);
  return source;
}
