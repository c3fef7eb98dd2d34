// A JupyterLab plugin that needs no build. It puts a button under each explorer's still, and
// JupyterLab adds the keys of its schema, slide_keys.json, to everyone else's.
(() => {
  // The empty animation tells us when a picture comes into view. The button covers its notice.
  const STYLE = `<style>
    @keyframes lecture-shown {}
    .jp-OutputArea .jp-RenderedImage > img:only-child { animation: lecture-shown 1ms; }
    .lecture-run-all {
      display: block; position: relative; width: 1000px; max-width: 100%; height: 30px;
      margin: -30px 0 0; font-size: 16px; cursor: pointer;
    }
    .jp-Deck .lecture-run-all { margin-inline: auto; }
  </style>`;

  function addButton(app, image) {
    const holds = (widget) => widget.node.contains(image);
    const notebook = [...app.shell.widgets("main")].find(holds)?.content;
    const cell = notebook?.widgets?.find(holds);
    const output = cell?.model.outputs?.get(cell.outputArea.widgets.findIndex(holds));
    if (!String(output?.data["text/plain"]).startsWith("Explorer: ")) return; // as in saving.py
    const button = document.createElement("button");
    button.textContent = "▶ This is a still picture. Run all cells to make it live";
    button.className = "lecture-run-all";
    button.onclick = async () => {
      await app.commands.execute("notebook:run-all-cells");
      notebook.activeCellIndex = notebook.widgets.indexOf(cell); // Run All ends at the bottom
      notebook.scrollToItem(notebook.activeCellIndex, "start");
    };
    image.after(button);
  }

  const plugin = {
    id: "lecture-lib:plugin",
    autoStart: true,
    activate(app) {
      document.head.insertAdjacentHTML("beforeend", STYLE);
      document.addEventListener("animationstart", ({ animationName, target }) => {
        if (animationName === "lecture-shown") addButton(app, target);
      });
    },
  };
  // The form in which JupyterLab expects a prebuilt extension.
  (window._JUPYTERLAB ??= {})["lecture-lib"] = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
