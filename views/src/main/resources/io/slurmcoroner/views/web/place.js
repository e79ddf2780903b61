// Keeps what the reader is looking at in its place while the page changes.

let pointed = {at: -Infinity};
addEventListener('pointermove', ({target}) => { pointed = {target, at: performance.now()}; });

/** What the reader is likely to be looking at, likeliest first. At the top, with no hand on it, that is the news. */
function beingRead() {
  const top = document.querySelector('header').getBoundingClientRect().bottom;
  const inSight = (element) => {
    const box = element.getBoundingClientRect();
    return box.bottom > top && box.top < innerHeight;
  };
  const touched = [
    !getSelection().isCollapsed && getSelection().anchorNode.parentElement,
    performance.now() - pointed.at < 10 * MINUTE && pointed.target,
    document.activeElement,
  ].map((element) => element?.closest?.('main [data-key]')).filter(Boolean);
  const leaves = scrollY > 0 ? document.querySelectorAll('main [data-key]:not(:has([data-key]))') : [];
  return [...touched, ...leaves].filter(inSight).slice(0, 20);
}

/** Changes the page, and scrolls so that what is being read stays where it is. */
function holdingStill(change) {
  const focused = document.activeElement;
  const anchors = beingRead().map((element) => [element, element.getBoundingClientRect().top]);
  change();
  if (focused.isConnected && focused !== document.activeElement) focused.focus({preventScroll: true});
  const [anchor, was] = anchors.find(([element]) => element.isConnected) ?? [];
  if (!anchor) {
    document.querySelector('main').style.paddingTop = '';
  } else {
    // At the top there is nothing to scroll back to, so room is kept in place of what has gone.
    const {style} = document.querySelector('main');
    const wanted = scrollY + anchor.getBoundingClientRect().top - was - (parseFloat(style.paddingTop) || 0);
    const target = Math.max(0, wanted);
    style.paddingTop = `${target - wanted}px`;
    document.body.style.minHeight = `${target + innerHeight}px`;
    scrollTo(0, target);
  }
}
