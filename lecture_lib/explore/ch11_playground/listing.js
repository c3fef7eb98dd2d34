// The playground's Python, as text, with a button that copies it.
function render({ model, el }) {
  el.classList.add("lecture-listing");
  el.innerHTML = "<button></button><pre></pre>";
  const [button, listing] = el.children;
  const show = () => ([button.textContent, listing.textContent] = ["Copy", model.get("code")]);
  button.onclick = () => {
    getSelection().selectAllChildren(listing);
    // navigator.clipboard would be missing on a server without https.
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  };
  model.on("change:code", show);
  show();
}

export default { render };
