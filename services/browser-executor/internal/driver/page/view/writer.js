// The lines of a page view, as they are being written.

/**
 * @typedef {import("./parts.js").Part} Part
 *
 * @typedef {object} Mention an element that gets an id
 * @property {Element} el
 * @property {"control" | "holder" | "table" | "pane"} what a holder is a control whose content follows it
 * @property {string} shown the words that it shows
 * @property {boolean} [onHover]
 * @property {boolean} [concealing] it has words too that cannot be seen
 *
 * @typedef {{text?: string, mention?: Mention, cell?: boolean}} Piece cell is the edge of a table's cell
 *
 * @typedef {object} Line
 * @property {Piece[]} pieces
 * @property {number} weight what it adds to an offset: no less than the text that it was made from
 * @property {boolean} inView
 * @property {boolean} late it stands beyond the text that was wanted
 * @property {string} [prefix]
 * @property {boolean} [menu] it belongs to a site's navigation
 * @property {boolean} [goesOn] it continues the line before, which was too long to be one
 * @property {Element} [frame]
 * @property {Line} [header] its table's first row
 */

// About the bytes that an id and a cell's edge take.
const MENTION_WEIGHT = 16;
const CELL_WEIGHT = 3;
const LONGEST_LINE = 1000;
const LONGEST_WORD = 200;

/** @param {string} text Finds where a long line may end: after a space if one is near, and never inside a character. */
function cutOf(text) {
  const space = text.indexOf(" ", LONGEST_LINE);
  if (space >= 0 && space < LONGEST_LINE + LONGEST_WORD) return space + 1;
  if (text.length < LONGEST_LINE + LONGEST_WORD) return text.length;
  return LONGEST_LINE + Number(/[\ud800-\udbff]/.test(text[LONGEST_LINE - 1]));
}

export class LineWriter {
  /** @type {Line[]} */
  lines = [];
  /** @type {Line | undefined} */
  open;
  /** Above 0, nothing ends a line. */
  joined = 0;
  prefix = "";
  menu = false;
  /** The weight of text that was left out, for the next line to carry. */
  owed = 0;

  /** @param {{inView: boolean, late: boolean}} from */
  line(from) {
    if (!this.open) {
      this.open = { pieces: [], weight: 1 + this.owed, inView: false, late: from.late, prefix: this.prefix, menu: this.menu };
      this.lines.push(this.open);
      this.owed = 0;
    }
    this.open.inView ||= from.inView;
    return this.open;
  }

  end() {
    if (this.joined) return this.space();
    this.trim();
    this.open = undefined;
  }

  trim() {
    const last = this.open?.pieces.at(-1);
    if (last?.text) last.text = last.text.trimEnd();
  }

  space() {
    const last = this.open?.pieces.at(-1);
    if (last?.text && !last.text.endsWith(" ")) last.text += " ";
  }

  /** @param {string} text @param {{inView: boolean, late: boolean}} from @param {boolean} [verbatim] its spaces count */
  write(text, from, verbatim) {
    const rows = text.split("\n");
    rows.forEach((row, i) => {
      if (i > 0) this.end();
      this.append(row, from, verbatim);
    });
  }

  /** @param {string} text @param {{inView: boolean, late: boolean}} from @param {boolean} [verbatim] */
  append(text, from, verbatim) {
    const before = this.open?.pieces.at(-1)?.text;
    if ((!verbatim || this.joined) && (before === undefined || before.endsWith(" "))) text = text.replace(/^ +/, "");
    while (text) {
      if (!this.joined && (this.open?.weight ?? 0) >= LONGEST_LINE) {
        this.open = undefined;
        this.line(from).goesOn = true;
      }
      const line = this.line(from);
      const size = this.joined ? text.length : cutOf(text);
      const last = line.pieces.at(-1);
      if (last?.text === undefined) line.pieces.push({ text: text.slice(0, size) });
      else last.text += text.slice(0, size);
      line.weight += Math.min(size, text.length);
      text = text.slice(size);
    }
  }

  /** @param {Mention} mention @param {Part} from @param {number} [size] of the text that it stands for */
  mention(mention, from, size = 0) {
    if (!this.joined && (this.open?.weight ?? 0) >= LONGEST_LINE) this.end();
    const line = this.line(from);
    line.pieces.push({ mention });
    line.weight += MENTION_WEIGHT + size;
  }

  /** @param {Part} from */
  cellEdge(from) {
    this.trim();
    const line = this.line(from);
    line.pieces.push({ cell: true });
    line.weight += CELL_WEIGHT;
  }

  /** @param {() => void} write Keeps what it writes on one line. */
  join(write) {
    this.joined++;
    write();
    this.joined--;
  }
}
