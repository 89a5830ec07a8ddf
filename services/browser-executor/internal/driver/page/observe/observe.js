// An observation of one document: the walk, cut down to what is worth sending.
import { askHooks, catchUp, frameId } from "../dom/bridge.js";
import { declaredKind, describe, rowOf } from "../dom/controls.js";
import { pathTo } from "../locate/selectors.js";
import { captionOf, LONGEST_NAME, nameOf, roleOf, textOf } from "../dom/names.js";
import { forgetRemoved, remember } from "../dom/refs.js";
import { signInFieldsOf } from "../dom/forms.js";
import { isPassword } from "../dom/secrets.js";
import { FOLDABLE, viewOf } from "../view/view.js";
import { sampleMessages } from "./messages.js";
import { IN_VIEW } from "./skim.js";
import { climb, contentBox, elementAt, encloses, fold, isShown, parentOf, tidy } from "../dom/tree.js";
import { FRAME_MARK, OUTSIDE_DIALOG, Walk } from "./walk.js";

/**
 * @typedef {import("./walk.js").Found} Found
 * @typedef {{controls: number, chars: number, focus?: string, lowLevel?: boolean, view?: import("../view/view.js").Span}} Wanted
 */

const LONGEST_SEARCH = 4_000_000;
const MOST_IN_A_ROW = 8;
const MOST_OUTLINE = 80;
const CHALLENGES = ".g-recaptcha:not([data-size=invisible], button), .h-captcha:not(button), .cf-turnstile, #px-captcha, " +
  "#challenge-form, #challenge-stage, #cf-challenge-running, #captcha-form, .geetest_holder";
const SPINNERS = "progress:not([value]), [role=progressbar]:not([aria-valuenow]), .spinner, .loader, .skeleton";
const SOLUTIONS = "[name$='captcha-response'], [name='cf-turnstile-response']";

/** @param {string} raw */
function linesOf(raw) {
  return raw.split("\n").map((line) => (line === FRAME_MARK ? line : tidy(line))).filter(Boolean);
}

/** @param {string[]} lines @param {string} focus Keeps the lines that match, each with its neighbours. */
function linesNear(lines, focus) {
  const hits = lines.map((line) => fold(line).includes(focus));
  if (!hits.includes(true)) return lines;
  return lines.flatMap((line, i) => {
    if (line !== FRAME_MARK && !hits[i] && !hits[i - 1] && !hits[i + 1]) return [];
    const from = hits[i] ? line.lastIndexOf(" ", fold(line).indexOf(focus) - LONGEST_NAME) + 1 : 0;
    return line.slice(from, from + 4 * LONGEST_NAME);
  });
}

/**
 * Keeps the controls that hold the focus themselves, then those beside a text that does.
 * @param {Found[]} controls @param {Element[]} matches @param {string} focus
 */
function focusOn(controls, matches, focus) {
  const direct = new Set(controls.filter(({ el }) => fold(captionOf(el)).includes(focus) ||
    (el instanceof HTMLSelectElement && fold(el.textContent ?? "").includes(focus))));
  /** @type {Map<Element, Found[]>} The first few controls in each element. */
  const within = new Map();
  for (const control of matches.length ? controls : []) {
    for (let el = /** @type {Element | null} */ (control.el); el; el = parentOf(el)) {
      const list = within.get(el) ?? [];
      if (list.length > MOST_IN_A_ROW) break;
      within.set(el, [...list, control]);
    }
  }
  const beside = matches.flatMap((match) => {
    const labelled = climb(match, (el) => el.localName === "label" || declaredKind(el) !== undefined);
    const group = climb(match, (el) => (labelled ? el.matches("tr, li, article, [role=row], [role=listitem]") : within.has(el)));
    const list = group && !group.matches("html, body") ? (within.get(group) ?? []) : [];
    return list.length <= MOST_IN_A_ROW ? list : [];
  });
  return [...direct, ...new Set(beside.filter((each) => !direct.has(each)).map((each) => Object.assign(each, { rank: each.rank + 2 * OUTSIDE_DIALOG })))];
}

/** @param {Found[]} found A layer over the middle of the screen is a dialog, whether or not it says so. */
function promoteOverlay(found) {
  const middle = elementAt({ x: innerWidth / 2, y: innerHeight / 2 });
  const layer = climb(middle, (el) => getComputedStyle(el).position === "fixed");
  if (!layer) return;
  for (const each of found) {
    if (each.rank === OUTSIDE_DIALOG + IN_VIEW && encloses(layer, each.el)) each.rank = IN_VIEW;
  }
}

/** @param {Element} el */
function centre(el) {
  const box = el.getBoundingClientRect();
  return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}

/** @param {Found[]} chosen @param {Wanted} wanted @param {string} focus */
function describeAll(chosen, wanted, focus) {
  const states = chosen.map(({ el }) => describe(el, focus));
  return new Map(chosen.map((found, i) => {
    const { el, rank } = found;
    // Only its row tells one "Delete" from the next.
    const twins = chosen.filter((_, j) => j !== i && states[j].label === states[i].label);
    const row = twins.length || focus ? rowOf(el) : undefined;
    const context = row && !twins.some((twin) => row.contains(twin.el)) ? textOf(row) : undefined;
    const place = wanted.lowLevel ? { selector: pathTo(el), ...centre(el) } : {};
    return [found, { ...states[i], ...place, rank, context, ref: remember(el, states[i].label, Boolean(context)) }];
  }));
}

/** @param {Found} found */
function describeFrame({ el, rank }) {
  const { name, src } = /** @type {HTMLIFrameElement} */ (el);
  return { rank, frame: { id: frameId(el), url: src, name: name || el.getAttribute("title"), selector: pathTo(el), ...contentBox(el) } };
}

/** @param {Found[]} controls Gathers what the Go side needs to judge the page's status. */
function signs(controls) {
  const texts = controls.filter(({ el }) => (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) && declaredKind(el) === "text");
  const counted = new Set(signInFieldsOf(texts.map(({ el }) => el)));
  const fields = texts.filter(({ el }) => counted.has(el));
  const passwords = fields.filter(({ el }) => isPassword(el));
  // One search of a large page costs a quarter of four.
  const marked = Array.from(document.querySelectorAll([CHALLENGES, SPINNERS, SOLUTIONS, "[aria-busy=true]"].join()));
  return {
    parsing: document.readyState === "loading",
    busy: marked.some((el) => el.ariaBusy === "true" && isShown(el)),
    spinner: marked.some((el) => el.matches(SPINNERS) && isShown(el)),
    scripted: document.scripts.length > 0 && !document.querySelector("img, canvas, svg, video, iframe"),
    fields: fields.length,
    passwords: passwords.length,
    newPassword: passwords.some(({ el }) => el.matches("[autocomplete~=new-password]")),
    passwordDialog: passwords.some(({ rank }) => rank < OUTSIDE_DIALOG),
    widget: marked.some((el) => el.matches(CHALLENGES) && el.checkVisibility()),
    solved: marked.some((el) => el.matches(SOLUTIONS) && /** @type {HTMLInputElement} */ (el).value),
  };
}

/** @param {Wanted} wanted */
export function observe(wanted) {
  const focus = fold(wanted.focus ?? "");
  sampleMessages();
  if (wanted.view) {
    askHooks("handlers");
    catchUp();
  }
  const walk = new Walk({
    limit: focus ? LONGEST_SEARCH : wanted.chars,
    outline: wanted.lowLevel,
    view: wanted.view && (focus ? Infinity : wanted.view.to),
    foldable: wanted.view && FOLDABLE,
    isFocus: focus ? (text) => fold(text).includes(focus) : undefined,
  });
  const controls = walk.found.filter(({ what }) => what === "control");
  if (controls.length > wanted.controls) promoteOverlay(walk.found);
  const pageSigns = signs(controls);
  const matching = focus ? focusOn(controls, walk.matches, focus) : controls;
  const chosen = matching.toSorted((a, b) => a.rank - b.rank).slice(0, wanted.controls);
  forgetRemoved();
  const described = describeAll(chosen, wanted, focus);
  let outline = 0;
  const items = walk.found.flatMap(/** @returns {object | object[]} */ (found) => {
    if (found.what === "frame") return describeFrame(found);
    if (found.what === "control") return described.get(found) ?? [];
    return outline++ < MOST_OUTLINE ? { kind: "outline", role: roleOf(found.el), label: nameOf(found.el) } : [];
  });

  const lines = linesOf(walk.all.text);
  const whole = lines.join("\n");
  const long = whole.length > wanted.chars / 2 || walk.all.full;
  const text = focus && long ? linesNear(lines, focus).join("\n") : whole;
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return {
    url: location.href,
    title: tidy(document.title),
    httpStatus: arrival?.responseStatus,
    text: text.slice(0, wanted.chars),
    more: text.length > wanted.chars || walk.all.full,
    length: whole.length,
    visible: focus ? "" : linesOf(walk.visible.text).join("\n").slice(0, wanted.chars),
    total: controls.length,
    items,
    signs: pageSigns,
    view: wanted.view && viewOf(walk, wanted.view, focus),
  };
}
