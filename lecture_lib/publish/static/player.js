// Scrub and play an explorer's frames, which were drawn when the site was built.
for (const film of document.querySelectorAll(".film:has(template)")) {
  const frames = [...film.querySelector("template").content.children];
  const [back, play, forward, range, label] = film.querySelector(".scrubber").children;
  let player = null;
  let fetched = null;

  function go(step) {
    fetched ??= frames.map((frame) => Object.assign(new Image(), { src: frame.dataset.src }));
    range.value = step; // the slider keeps it in range
    const frame = frames[range.value];
    film.querySelector("img").src = frame.dataset.src;
    film.querySelector("figcaption").textContent = frame.textContent;
    label.textContent = frame.dataset.label;
  }

  function setPlaying(on) {
    clearInterval(player);
    play.textContent = on ? "Pause" : "Play";
    if (on && range.value === range.max) go(0);
    const tick = () => (range.value === range.max ? setPlaying(false) : go(+range.value + 1));
    player = on ? setInterval(tick, film.dataset.delay) : null;
  }

  const move = (by) => () => (setPlaying(false), go(+range.value + by));
  back.onclick = move(-1);
  forward.onclick = move(1);
  range.oninput = move(0);
  play.onclick = () => setPlaying(!player);
}
