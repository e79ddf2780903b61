// Building and changing the page. Log text is hostile, so strings only ever become text nodes.

const byId = (id) => document.getElementById(id);
const SECOND = 1000, MINUTE = 60 * SECOND, HOUR = 60 * MINUTE, DAY = 24 * HOUR;

const number = (n) => n.toLocaleString('en-US');
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? '' : 's'}`;
const percent = (share) => `${100 * share}%`;
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * An element from 'tag.class.class', attributes and children; those that are false or empty are left out.
 * The attribute `key` names the element across updates, and `action` what a click on it does.
 */
function el(selector, ...parts) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const part of parts.flat(4).filter(Boolean)) {
    if (part.constructor !== Object) {
      element.append(part);
      continue;
    }
    for (const [name, value] of Object.entries(part).filter(([, value]) => value !== false && value != null)) {
      // The page's policy forbids style attributes, but allows this.
      if (name === 'style') Object.assign(element.style, value);
      else element.setAttribute(['key', 'action'].includes(name) ? `data-${name}` : name, value);
    }
  }
  return element;
}

/** Our own sentences set commands in backticks. */
function withCode(text) {
  return text.split('`').map((part, i) => i % 2 ? el('code', part) : part);
}

/** Text with a button that copies it. */
function copyable(text) {
  return el('div.paste', el('code', text), el('button', {type: 'button', action: 'copy'}, 'Copy'));
}

/** Where the clipboard is closed to the page, the text is selected instead. */
async function copy(button) {
  const code = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = 'Copied';
  } catch {
    getSelection().selectAllChildren(code);
    button.textContent = 'Selected';
  }
  setTimeout(() => { button.textContent = 'Copy'; }, 1500);
}

function block(key, title, ...content) {
  const kept = content.flat(4).filter(Boolean);
  return kept.length > 0 && el(`section.${key}`, {key}, el('h2', title), kept);
}

/** Makes the element's children equal to these, but keeps those that it has, with their focus and selection. */
function morph(parent, children) {
  const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? ''}`;
  const old = new Map();
  for (const node of parent.childNodes) old.set(identity(node), [...old.get(identity(node)) ?? [], node]);
  const next = children.flat(4).filter(Boolean).map((fresh) => {
    const kept = old.get(identity(fresh))?.shift();
    if (kept) morphNode(kept, fresh);
    return kept ?? fresh;
  });
  [...old.values()].flat().forEach((node) => node.remove());
  let place = parent.firstChild;
  for (const node of next) {
    if (node === place) place = place.nextSibling;
    else parent.insertBefore(node, place);
  }
}

function morphNode(kept, fresh) {
  if (kept.nodeType === Node.TEXT_NODE) {
    if (kept.data !== fresh.data) kept.data = fresh.data;
    return;
  }
  if (kept.id === 'chart') return;
  for (const name of new Set([...kept.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === 'open' || value === kept.getAttribute(name)) continue;
    if (name === 'style') kept.style.cssText = fresh.style.cssText;
    else if (value === null) kept.removeAttribute(name);
    else kept.setAttribute(name, value);
  }
  morph(kept, [...fresh.childNodes]);
}
