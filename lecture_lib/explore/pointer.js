// The pointer on an explorer's picture, worked by mouse, finger or keyboard. view.js follows this.
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STRIDE = 0.008; // of the picture's width, for one press of an arrow key
const OFFER = "Enter: point with the keyboard";
const KEYS = "arrows move · N next point · Enter clicks · Shift+arrows drag · Esc leaves";

function makePointer(el, picture, onNews) {
  const [canvas, dot, help] = picture.children;
  let events = []; // not yet sent
  let at = [0.35, 0.5]; // as fractions of the picture's width and height
  let isDown = false, byKeys = false, heldColour = "";
  let wantsPlaces = false, hops = 0, lastHop = -1; // N hops from point to point; Python has their places

  function place(to = at) {
    at = to.map((fraction) => Math.min(Math.max(fraction, 0), 1));
    const background = isDown ? heldColour : "";
    // Unlike `left` and `top`, this does not make the browser lay the page out at each move.
    const translate = `${at[0] * canvas.clientWidth}px ${at[1] * canvas.clientHeight}px`;
    Object.assign(dot.style, { translate, background });
    dot.hidden = !byKeys && !background;
    picture.classList.toggle("by-keys", byKeys);
    const words = byKeys ? KEYS : OFFER;
    if (help.textContent !== words) help.textContent = words; // or each move would lay the page out
  }

  function act(kind, to) {
    if (kind === "press") heldColour = "";
    if (kind === "drag" && events.at(-1)?.[0] === "drag") events.pop(); // only the newest counts
    place(to);
    events.push([kind, ...at]);
    onNews();
  }

  function placeOf(event) {
    const box = canvas.getBoundingClientRect();
    return [(event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height];
  }

  const isEditable = () => picture.classList.contains("editable");
  const letGo = () => ((isDown = false), place());
  canvas.onpointerdown = (event) => {
    if (event.button !== 0 || !isEditable()) return;
    canvas.setPointerCapture(event.pointerId);
    [isDown, byKeys] = [true, false];
    act("press", placeOf(event));
  };
  canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && act("drag", placeOf(event));
  canvas.onlostpointercapture = () => (letGo(), onNews());
  el.onblur = () => byKeys && ((byKeys = false), letGo());

  const hop = (by) => ((hops += by), (wantsPlaces = true), onNews());

  function takesKey({ key, shiftKey }) {
    if (!isEditable() || (key === "Enter" && shiftKey)) return false;
    if (!byKeys) {
      if (key !== "Enter") return false;
      byKeys = true;
      if (lastHop < 0) hop(1);
    } else if (key in MOVES) {
      const strides = [STRIDE, (STRIDE * canvas.width) / canvas.height];
      const to = at.map((fraction, i) => fraction + MOVES[key][i] * strides[i]);
      if (shiftKey && !isDown) act("press", at);
      isDown = shiftKey;
      shiftKey ? act("drag", to) : place(to);
      return true;
    } else if (key === "Enter") act("press", at);
    else if (key.toLowerCase() === "n") hop(shiftKey ? -1 : 1);
    else if (key === "Escape") byKeys = false;
    else return false;
    letGo();
    return true;
  }

  place();
  return {
    takesKey,
    place,
    isDown: () => isDown,
    hasNews: () => events.length > 0 || wantsPlaces,
    takeNews() {
      const news = { pointer: events, places: wantsPlaces };
      [events, wantsPlaces] = [[], false];
      return news;
    },
    hear({ held = "", places = [] }) {
      if (held !== heldColour) ((heldColour = held), place());
      if (!places.length || !hops) return;
      lastHop = (((lastHop + hops) % places.length) + places.length) % places.length;
      hops = 0;
      place(places[lastHop]);
    },
  };
}
