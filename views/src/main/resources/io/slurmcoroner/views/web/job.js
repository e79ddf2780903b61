// One job: why it ended, and its runs beside the faults of its nodes.

const jobLink = (id, source) => source.holdsJob(id) ? el('a', {href: addressOf('job', id)}, `Job ${id}`) : `Job ${id}`;

const jobPage = {
  async load(source, {name, params}) {
    const {frame, view: job} = await source.job(name);
    if (!job?.runs.length) return {frame, view: {job, items: []}};
    const from = Math.min(...job.runs.map((run) => run.from)), to = Math.max(...job.runs.map((run) => run.to));
    const margin = Math.max(MINUTE, (to - from) / 2);
    const around = {from: params.from ?? Math.floor(from - margin), to: params.to ?? Math.ceil(to + margin)};
    const nodes = [...new Set(job.incidents.map((row) => row.node))];
    const {view: list} = await source.list({...around, q: nodes.slice(0, 10).join(','), cluster: job.runs[0].cluster, rows: 0});
    const runs = job.runs.map((run) =>
      ({id: run.incident, cluster: run.cluster, node: `job ${job.job}`, summary: `A run of job ${job.job}`, bars: [{tone: 'neutral', from: run.from, to: run.to}]}));
    return {frame, view: {job, around, items: [...runs, ...list.chart]}};
  },

  draw({job, around, items}, {name}, frame) {
    if (!job?.incidents.length) return nothingThere(`Job ${name}`, withCode('No incident here names this job. `coroner why` tells of any job.'));
    return {
      title: `Job ${job.job}`,
      chart: items,
      around,
      content: [
        el('div.title', el('h1', {tabindex: -1}, `Job ${job.job}`)),
        block('answer', 'Why it ended', job.paragraphs.map(({heading, sentences, lines}) => el('div.paragraph',
            heading && el('p.quiet', heading), el('p.verdict', sentences[0]), sentences.slice(1).map((sentence) => el('p', sentence)), logLines(lines)))),
        items.length > 0 && block('beside', 'Its runs and the faults of its nodes', chartBlock({chart: items}, around, frame)),
        block('behind', 'Its incidents', incidentRows(job.incidents, frame)),
        block('respond', 'With its kill records too', copyable(job.command)),
      ],
    };
  },
};
