// The browser's half of an explorer: the canvas and the scrubber. See engine.py and pointer.js.
const KEPT = 200; // frames held here, so that going back costs nothing
const AHEAD = Array.from({ length: 50 }, (_, i) => [i + 1, -i - 1]).flat(); // fetched while idle
const DECODED = 3; // frames this near the scrubber are kept as pixels too
const PATIENCE = 3000; // ms before a request counts as lost
const IN_FLIGHT = 4; // requests under way at once while the hand moves, to hide a network's delay
const SILENT =
  "Python is not answering. If it is busy, wait. If the kernel was restarted, choose Run ▸ Run All Cells.";

function render({ model, el }) {
  el.classList.add("lecture-explorer");
  el.innerHTML = `<div class="picture"><canvas role="img"></canvas><i hidden></i><kbd></kbd></div>
    <div class="scrubber">
      <button aria-label="Step back">◀</button><button aria-label="Play">Play</button>
      <button aria-label="Step forward">▶</button>
      <input type="range" min="0" aria-label="Step"><output></output>
    </div>
    <p class="caption" aria-live="polite"></p>`;
  el.tabIndex = 0;
  const [picture, scrubber, caption] = el.children;
  const canvas = picture.firstChild;
  const [back, play, forward, range, label] = scrubber.children;
  const frames = new Map();
  const asked = new Map(); // the requests that are under way, by id
  let latest = { version: -1 }; // the newest frame: it says how many steps there are
  let step = 0, told = 0, sent = 0, took = 0;
  let lost, pacing, player, resting, ordered = 0, painted = 0, touched = false;
  const pointer = makePointer(el, picture, () => (rest(250), ask()));

  const pixels = () => {
    const wanted = Math.ceil((canvas.clientWidth * devicePixelRatio) / 250) * 250;
    return wanted ? Math.min(Math.max(wanted, 1000), 2500) : latest.pixels;
  };
  const isSharp = (i) => frames.get(i)?.pixels === pixels() && !frames.get(i).draft;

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
    Object.assign(el.dataset, { step: frame.step, version: frame.version, draft: frame.draft });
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
      picture.classList.toggle("editable", frame.pointer);
    }
    latest = { ...frame, blob: new Blob([image], { type: "image/jpeg" }) };
    frames.set(frame.step, latest);
    if (frames.size > KEPT) frames.delete(frames.keys().next().value);
    // A frame that the scrubber has just left is still better than an older one.
    if (frame.step === step || (wasShowing && !frames.has(step))) show(latest);
  }

  function ask() {
    const idle = !resting && (player || el.parentElement?.matches(":hover, :focus-within"));
    if (!asked.size) {
      for (const [i, frame] of frames) {
        if (Math.abs(i - step) > DECODED) frame.bitmap = null;
        else if (idle) decode(frame);
      }
    }
    const ahead = idle && !pointer.isDown() ? AHEAD.map((offset) => step + offset) : [];
    const isComing = [...asked.values()].some((request) => request.want === step);
    const isMissing = !frames.has(step) && !isComing;
    const toSharpen = resting || asked.size ? [] : [step, ...ahead];
    const want = isMissing ? step : toSharpen.find((i) => i >= 0 && i < latest.steps && !isSharp(i));
    const hasNews = pointer.hasNews() || (told !== step && !resting && !asked.size);
    if ((want === undefined && !hasNews) || asked.size >= IN_FLIGHT) return;
    // Send no faster than Python draws, or requests would queue there and the picture would lag.
    const early = asked.size ? sent + took - performance.now() : 0;
    clearTimeout(pacing);
    if (early > 0) return void (pacing = setTimeout(ask, early));
    const request = { id: Math.random(), version: latest.version, at: step, want: want ?? null };
    Object.assign(request, pointer.takeNews(), { pixels: pixels(), draft: Boolean(resting) });
    if (!asked.size) lost = setTimeout(giveUp, PATIENCE);
    asked.set(request.id, request);
    [told, sent] = [step, performance.now()];
    model.send(request);
  }

  function giveUp() {
    if (touched) say(SILENT, true); // during Run All, silence is no news
    told = null;
    asked.clear();
    frames.clear();
    ask();
  }

  function onAnswer(answer, buffers) {
    const request = asked.get(answer.id);
    if (buffers.length) {
      took = answer.took;
      receive(answer, buffers[0], request && request.want === request.at);
    }
    if (asked.delete(answer.id)) {
      pointer.hear(answer);
      clearTimeout(lost);
      if (asked.size) lost = setTimeout(giveUp, PATIENCE);
    }
    ask();
  }

  function go(to) {
    range.value = step = Math.min(Math.max(to, 0), latest.steps - 1);
    if (frames.has(step)) show(frames.get(step));
    rest(player ? 0 : 100);
    ask();
  }

  function setPlaying(on) {
    clearInterval(player);
    play.textContent = play.ariaLabel = on ? "Pause" : "Play";
    if (on && step === latest.steps - 1) go(0);
    const tick = () => (step >= latest.steps - 1 ? setPlaying(false) : frames.has(step) && go(step + 1));
    player = on ? setInterval(tick, latest.delay) : null;
  }

  const jump = (to) => ((touched = true), setPlaying(false), go(to));
  back.onclick = () => jump(step - 1);
  forward.onclick = () => jump(step + 1);
  range.oninput = () => jump(range.valueAsNumber);
  play.onclick = () => setPlaying(!player);

  // The keys work from the controls above the picture too, unless one has its own use for them.
  const onKey = (event) => {
    const { key, target } = event;
    if (!el.parentElement?.contains(target) || event.ctrlKey || event.altKey || event.metaKey) return;
    if (target.matches("input[type=text], textarea, [contenteditable], .noUi-handle, .ui-slider-handle")) return;
    const to = { ArrowLeft: step - 1, ArrowRight: step + 1, Home: 0, End: Infinity }[key];
    if (target === el && pointer.takesKey(event)) event.preventDefault();
    else if (to !== undefined && latest.steps > 1) (event.preventDefault(), jump(to));
    else if (![" ", "Enter"].includes(key) || event.shiftKey || !target.matches("button, select, [type=checkbox]")) return;
    event.stopPropagation(); // the key is ours or the control's, and not JupyterLab's
  };

  // Menus and buttons are not ours, and would not notice that Python had gone. So ask it.
  const onTouch = (event) => {
    if (!el.parentElement?.contains(event.target)) return;
    touched = true;
    if (!el.contains(event.target)) ((told = null), ask());
  };
  // A clicked button would keep Space from the slides. After other clicks JupyterLab may focus the cell.
  const onClick = ({ target, detail }) => {
    const box = el.parentElement, focused = document.activeElement;
    if (detail && box?.contains(target) && (focused.matches("button") || !box.contains(focused)))
      el.focus({ preventScroll: true });
  };
  // When the pointer or the focus comes near, start to fetch ahead.
  const onNear = ({ target }) => el.parentElement?.contains(target) && ask();
  const acts = { keydown: onKey, pointerdown: onTouch, click: onClick, pointerover: onNear, focusin: onNear };
  const listening = new AbortController();
  for (const [kind, act] of Object.entries(acts))
    addEventListener(kind, act, { capture: true, signal: listening.signal });

  const onPush = () => {
    receive(model.get("frame"), model.get("frame").image);
    ask();
  };
  model.on("change:frame", onPush);
  model.on("msg:custom", onAnswer);
  onPush();
  told = null; // the model's frame may be old: ask once, which also finds out if Python is there
  const resized = new ResizeObserver(() => (pointer.place(), ask()));
  resized.observe(canvas);
  return () => {
    [lost, resting, pacing].forEach(clearTimeout);
    clearInterval(player);
    resized.disconnect();
    listening.abort();
  };
}

export default { render };
