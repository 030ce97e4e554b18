// Which changes have stood on the screen. What flies past during a scroll does not count.
const AT_REST = 120; // milliseconds
const sight = {
  seen: new Set(),
  timer: null,
  nameOf: (piece) => `${piece.closest(".card").dataset.code}:${piece.dataset.piece}`,
  pieces: (within = $("texts")) => [...within.querySelectorAll("[data-piece]")],
  unseen(cards) {
    return cards.flatMap((card) => this.pieces(card)).filter((piece) => !this.seen.has(this.nameOf(piece)));
  },

  // -1 above the view, 1 below it, 0 wholly inside.
  sideOf(node) {
    const [view, box] = [$("reading").getBoundingClientRect(), node.getBoundingClientRect()];
    return box.top < Math.max(view.top, 0) - 1 ? -1 : Number(box.bottom > Math.min(view.bottom, innerHeight) + 1);
  },

  look() {
    if ($("guide").open || document.hidden) return;
    for (const piece of this.pieces()) if (!this.sideOf(piece)) this.seen.add(this.nameOf(piece));
  },

  lookSoon(then) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => (this.look(), then()), AT_REST);
  },

  // With the line before it, if there is room.
  bring(piece) {
    const view = $("reading");
    const margin = Math.min(40, view.clientHeight / 8);
    view.scrollBy(0, piece.getBoundingClientRect().top - view.getBoundingClientRect().top - margin);
    if (this.sideOf(piece)) piece.scrollIntoView({ block: "center" });
  },

  nextChange() {
    const next = this.pieces().find((piece) => this.sideOf(piece) > 0) ?? this.unseen([$("texts")])[0];
    if (next) this.bring(next);
    else toast(say.no_more);
  },
};
