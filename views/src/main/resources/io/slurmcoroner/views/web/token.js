// Asks for the live view's token. The address stays as it was linked, and opens once the token is right.

function tokenPage() {
  const page = nothingThere('This view needs its token', withCode(
      '`coroner serve` prints it, and the service keeps it in the file `view-token` of its `credentials-dir`. This browser remembers it.'));
  page.content.push(
      el('div.filters', {key: 'token'},
          el('input', {id: 'token', type: 'text', autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false', 'aria-label': 'Token'}),
          el('button', {type: 'button', action: 'admit'}, 'Open')),
      el('p.warning', {id: 'refused', role: 'alert'}));
  return page;
}

/** Takes the token alone, or the whole address that `serve` printed. */
async function admit() {
  const token = byId('token').value.trim().replace(/^.*[?&]token=|#.*$/g, '');
  const admitted = await source.admit(token).catch(() => null);
  if (admitted) show('address');
  else byId('refused').textContent = admitted === null ? 'The server does not answer.' : 'That is not the token. On files it is new for each run.';
}

addEventListener('keydown', ({key, target}) => key === 'Enter' && target.id === 'token' && admit());
