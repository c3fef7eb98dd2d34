// The browser's half of an explorer: the canvas, the scrubber and the pointer. See engine.py.
const KEPT = 200; // frames held here, so that going back costs nothing
const AHEAD = Array.from({ length: 50 }, (_, i) => [i + 1, -i - 1]).flat(); // fetched while idle
const DECODED = 3; // frames this near the scrubber are kept as pixels too
const PATIENCE = 3000; // ms before a request counts as lost
const SILENT =
  "Python is not answering. If it is busy, wait. If the kernel was restarted, choose Run ▸ Run All Cells.";

function render({ model, el }) {
  el.classList.add("lecture-explorer");
  el.innerHTML = `<canvas role="img"></canvas>
    <div class="scrubber">
      <button aria-label="Step back">◀</button><button aria-label="Play">Play</button>
      <button aria-label="Step forward">▶</button>
      <input type="range" min="0" aria-label="Step"><output></output>
    </div>
    <p class="caption" aria-live="polite"></p>`;
  el.tabIndex = 0;
  const [canvas, scrubber, caption] = el.children;
  const [back, play, forward, range, label] = scrubber.children;
  const frames = new Map();
  let latest = { version: -1 }; // the newest frame: it says how many steps there are
  let step = 0, told = 0, pointer = [], asked = null;
  let lost, player, resting, ordered = 0, painted = 0, touched = false;

  const pixels = () => {
    const wanted = Math.ceil((canvas.clientWidth * devicePixelRatio) / 250) * 250;
    return wanted ? Math.min(Math.max(wanted, 1000), 2500) : latest.pixels;
  };
  const has = (i) => frames.get(i)?.pixels === pixels();

  async function decode(frame) {
    return (frame.bitmap ??= await createImageBitmap(frame.blob));
  }

  async function show(frame) {
    const order = ++ordered;
    const bitmap = frame.bitmap ?? (await decode(frame));
    if (order < painted) return;
    painted = order;
    if (canvas.width !== bitmap.width || canvas.height !== bitmap.height)
      [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
    canvas.getContext("2d", { alpha: false }).drawImage(bitmap, 0, 0);
    label.textContent = frame.label;
    say(frame.error || frame.caption, frame.error);
    Object.assign(el.dataset, { step: frame.step, version: frame.version });
  }

  // Work for later frames waits a moment, so that it never slows the one that is wanted now.
  function rest(ms) {
    clearTimeout(resting);
    resting = setTimeout(() => ((resting = null), ask()), ms);
  }

  function say(text, isError) {
    caption.textContent = text;
    caption.classList.toggle("error", Boolean(isError));
  }

  function receive(frame, image, wasShowing) {
    if (frame.version < latest.version) return;
    if (frame.version > latest.version) {
      frames.clear();
      rest(250); // another change may be coming, and would waste what was fetched ahead
      range.max = frame.steps - 1;
      range.value = step = told = frame.step;
      scrubber.hidden = frame.steps < 2;
      canvas.ariaLabel = frame.description;
      canvas.classList.toggle("editable", frame.pointer);
    }
    latest = { ...frame, blob: new Blob([image], { type: "image/jpeg" }) };
    frames.set(frame.step, latest);
    if (frames.size > KEPT) frames.delete(frames.keys().next().value);
    // A frame that the scrubber has just left is still better than an older one.
    if (frame.step === step || (wasShowing && !has(step))) show(latest);
  }

  function ask() {
    if (asked) return;
    const attended = player || el.matches(":hover, :focus-within");
    const idle = attended && !resting && !canvas.matches(":active"); // not while a point is held
    for (const [i, frame] of frames) {
      if (Math.abs(i - step) > DECODED) frame.bitmap = null;
      else if (idle) decode(frame);
    }
    const near = idle ? AHEAD.map((offset) => step + offset) : [];
    const want = [step, ...near].find((i) => i >= 0 && i < latest.steps && !has(i)) ?? null;
    if (want === null && !pointer.length && (told === step || resting)) return;
    asked = { id: Math.random(), version: latest.version, at: step, want, pointer, pixels: pixels() };
    if (pointer.length && want !== step) asked.want = null;
    [told, pointer] = [step, []];
    lost = setTimeout(() => {
      if (touched) say(SILENT, true); // during Run All, silence is no news
      [asked, told] = [null, null];
      frames.clear();
      ask();
    }, PATIENCE);
    model.send(asked);
  }

  function onAnswer(answer, buffers) {
    const mine = answer.id === asked?.id;
    if (buffers.length) receive(answer, buffers[0], mine && asked.want === asked.at);
    if (mine) {
      clearTimeout(lost);
      asked = null;
    }
    ask();
  }

  function go(to) {
    range.value = step = Math.min(Math.max(to, 0), latest.steps - 1);
    if (frames.has(step)) show(frames.get(step));
    rest(40);
    ask();
  }

  function setPlaying(on) {
    clearInterval(player);
    play.textContent = play.ariaLabel = on ? "Pause" : "Play";
    if (on && step === latest.steps - 1) go(0);
    const tick = () => (step >= latest.steps - 1 ? setPlaying(false) : has(step) && go(step + 1));
    player = on ? setInterval(tick, latest.delay) : null;
  }

  function point(kind, event) {
    const box = canvas.getBoundingClientRect();
    if (kind === "drag" && pointer.at(-1)?.[0] === "drag") pointer.pop(); // only the newest counts
    pointer.push([kind, (event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height]);
    rest(250);
    ask();
  }

  const jump = (to) => ((touched = true), setPlaying(false), go(to));
  back.onclick = () => jump(step - 1);
  forward.onclick = () => jump(step + 1);
  range.oninput = () => jump(range.valueAsNumber);
  play.onclick = () => setPlaying(!player);
  el.onpointerenter = ask;
  el.onkeydown = (event) => {
    const to = { ArrowLeft: step - 1, ArrowRight: step + 1, Home: 0, End: Infinity }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    event.stopPropagation(); // these keys are ours, not JupyterLab's
    jump(to);
  };
  canvas.onpointerdown = (event) => {
    if (event.button !== 0 || !latest.pointer) return;
    canvas.setPointerCapture(event.pointerId);
    point("press", event);
  };
  canvas.onpointerup = () => rest(250);
  canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && point("drag", event);

  // Menus and buttons are not ours, and would not notice that Python had gone. So ask it.
  const onTouch = (event) => {
    if (!el.parentElement?.contains(event.target)) return;
    touched = true;
    if (!el.contains(event.target)) ((told = null), ask());
  };
  document.addEventListener("pointerdown", onTouch, true);

  const onPush = () => {
    receive(model.get("frame"), model.get("frame").image);
    ask();
  };
  model.on("change:frame", onPush);
  model.on("msg:custom", onAnswer);
  onPush();
  told = null; // the model's frame may be old: ask once, which also finds out if Python is there
  const resized = new ResizeObserver(ask);
  resized.observe(canvas);
  return () => {
    clearTimeout(lost);
    clearTimeout(resting);
    clearInterval(player);
    resized.disconnect();
    document.removeEventListener("pointerdown", onTouch, true);
  };
}

export default { render };
