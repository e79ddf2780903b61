// One job: why it ended, and its runs beside the faults of its nodes.

function answerBlock({before, paragraphs, after, command}) {
  return block('answer', 'Why it ended',
      before.length > 0 && el('div.paragraph', before.map((sentence) => el('p', withCode(sentence)))),
      paragraphs.map(({heading, sentences, lines}) => el('div.paragraph',
          heading && el('p.quiet', heading), el('p.verdict', sentences[0]), sentences.slice(1).map((sentence) => el('p', withCode(sentence))), logLines(lines))),
      after.length > 0 && el('div.paragraph', after.map((sentence) => el('p', withCode(sentence))), command && copyable(command)));
}

const jobPage = {
  load: (source, {name}) => source.job(name),

  draw(job, {name, params}, frame, source) {
    if (!job) return nothingThere(`Job ${name}`, withCode('This saved page does not tell of that job. `coroner why` tells of any job.'));
    const from = Math.min(...job.runs.map((run) => run.from)), to = Math.max(...job.runs.map((run) => run.to));
    const margin = Math.max(10 * SECOND, (to - from) / 4);
    const faults = job.faults.filter((item) => item.bars.length && source.holds(item.id));
    const last = Math.max(to, ...faults.map((item) => item.bars.at(-1).from));
    const items = [
      ...job.runs.map((run) => ({cluster: run.cluster, node: `job ${run.job}`, first: true, summary: `A run of job ${run.job}`, bars: [{...run, tone: 'neutral'}]})),
      ...faults,
    ];
    return {
      title: `Job ${job.job}`,
      chart: items,
      around: {from: params.from ?? Math.floor(from - margin), to: params.to ?? Math.ceil(last + margin)},
      content: [
        el('div.title', el('h1', {tabindex: -1}, `Job ${job.job}`)),
        answerBlock(job),
        job.runs.length > 0 && block('beside', 'Its runs and the faults of its nodes', chartBlock(items, params, frame,
            !job.all_nodes ? 'Only the nodes that its incidents name are drawn. ' : !faults.length && 'No fault of its nodes is known at that time. ')),
        block('behind', 'Its incidents', incidentRows(job.incidents.filter((row) => source.holds(row.id)), frame)),
      ],
    };
  },
};
