// Pans and zooms a board: by dragging, pinching, the wheel with Ctrl, or buttons.

const MOST_ZOOM_PX = 150;
const DRAG_PX = 8;

/** By each board's id, so that a new drawing is seen from where the last one was. */
const views = new Map();

export class Camera {
  #frame;
  #world;
  #bounds;
  #view;
  #fingers = new Map();
  #hasMoved = false;

  /** `world` is the whole board, which lies in `frame`. */
  constructor(name, frame, world, bounds) {
    [this.#frame, this.#world, this.#bounds] = [frame, world, bounds];
    if (!views.has(name)) views.set(name, { zoom: 1, centre: null });
    this.#view = views.get(name);
    this.#show();
    frame.addEventListener("pointerdown", (event) => this.#press(event));
    frame.addEventListener("pointermove", (event) => this.#move(event));
    for (const type of ["pointerup", "pointercancel", "pointerleave"])
      frame.addEventListener(type, ({ pointerId }) => this.#fingers.delete(pointerId));
    // The end of a drag picks nothing.
    frame.addEventListener("click", (event) => this.#hasMoved && event.detail && event.stopImmediatePropagation(), true);
    frame.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  get pixelsPerUnit() {
    return this.#world.getBoundingClientRect().width / this.#bounds[2];
  }

  /** The point of the board under a point of the window. */
  pointAt(clientX, clientY) {
    const { left, top } = this.#world.getBoundingClientRect();
    const unit = this.pixelsPerUnit;
    return [this.#bounds[0] + (clientX - left) / unit, this.#bounds[1] + (clientY - top) / unit];
  }

  /** `fixed` is the point of the board that stays where it is. */
  zoomBy(factor, fixed = this.#centre) {
    const was = this.#view.zoom;
    const most = Math.max(2, (MOST_ZOOM_PX * was) / this.pixelsPerUnit);
    const zoom = Math.max(1, Math.min(was * factor, most));
    const centre = this.#centre.map((each, axis) => fixed[axis] + ((each - fixed[axis]) * was) / zoom);
    this.#view.zoom = zoom;
    this.#show();
    this.#centreOn(centre);
  }

  /** Pans to the first of the points, unless one is in sight. */
  reveal(points) {
    const reach = this.#reach;
    const isSeen = (point) => point.every((each, axis) => Math.abs(each - this.#centre[axis]) < reach[axis] - 0.3);
    if (this.#view.zoom > 1) this.#centreOn(!points.length || points.some(isSeen) ? this.#centre : points[0]);
  }

  get #centre() {
    const [left, top, width, height] = this.#bounds;
    return (this.#view.zoom > 1 && this.#view.centre) || [left + width / 2, top + height / 2];
  }

  /** How far the frame shows on each side of its middle. */
  get #reach() {
    const unit = this.pixelsPerUnit;
    return [this.#frame.clientWidth / 2 / unit, this.#frame.clientHeight / 2 / unit];
  }

  #centreOn(point) {
    const reach = this.#reach;
    this.#view.centre = point.map((each, axis) => {
      const [low, size] = [this.#bounds[axis], this.#bounds[axis + 2]];
      const margin = Math.min(reach[axis], size / 2);
      return Math.max(low + margin, Math.min(each, low + size - margin));
    });
    this.#show();
  }

  #show() {
    const [left, top, width, height] = this.#bounds;
    const [x, y] = this.#centre;
    this.#world.style.setProperty("--zoom", this.#view.zoom);
    this.#world.style.setProperty("translate", `${(100 * (left - x)) / width}% ${(100 * (top - y)) / height}%`);
    this.#frame.classList.toggle("b-zoomed", this.#view.zoom > 1);
  }

  #press({ pointerId, clientX, clientY, button }) {
    if (!this.#fingers.size) this.#hasMoved = false;
    if (!button) this.#fingers.set(pointerId, [clientX, clientY]);
  }

  #move({ pointerId, clientX, clientY }) {
    const from = this.#fingers.get(pointerId);
    const other = [...this.#fingers].find(([id]) => id !== pointerId)?.[1];
    if (!from || (!other && this.#view.zoom === 1)) return;
    const by = [clientX - from[0], clientY - from[1]];
    if (!this.#hasMoved && Math.hypot(...by) < DRAG_PX) return;
    this.#hasMoved = true;
    this.#fingers.set(pointerId, [clientX, clientY]);
    if (other) {
      const apart = ([x, y]) => Math.max(1, Math.hypot(x - other[0], y - other[1]));
      const middle = this.pointAt((from[0] + other[0]) / 2, (from[1] + other[1]) / 2);
      this.zoomBy(apart([clientX, clientY]) / apart(from), middle);
    }
    const unit = this.pixelsPerUnit * this.#fingers.size;
    this.#centreOn(this.#centre.map((each, axis) => each - by[axis] / unit));
  }

  /** A pinch on a touchpad arrives as the wheel with Ctrl. */
  #wheel(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    const factor = Math.exp(-Math.max(-30, Math.min(event.deltaY, 30)) / 100);
    this.zoomBy(factor, this.pointAt(event.clientX, event.clientY));
  }
}
