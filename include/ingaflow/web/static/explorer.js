// Conveniences. Every page works without them.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const typing = (element) => element.matches("input, textarea, select");

function move(step) {
  const rows = all("[data-row]");
  const at = rows.indexOf(document.activeElement.closest("[data-row]"));
  rows[Math.max(0, Math.min(rows.length - 1, at + step))]?.focus();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing) return; // the Japanese input method has the keys
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.form) return target.form.requestSubmit();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (typing(target)) {
    if (key !== "Escape") return;
    target.blur();
  } else if (key === "/") {
    const field = document.querySelector(".filters :is(input, textarea)");
    field?.focus();
    field?.select();
  } else if (key === "j" || key === "k") {
    move(key === "j" ? 1 : -1);
  } else {
    const row = target.closest("[data-row]");
    const keyed = [...(row ? all("[data-key]", row) : []), ...all("[data-key]:not([data-row] *)")];
    const opens = key === "o" || (key === "Enter" && target === row);
    const link = keyed.find((each) => each.dataset.key === (opens ? "o" : key))
      ?? (opens ? keyed.find((each) => each.dataset.key === "c") ?? row?.querySelector("a") : null);
    if (!link) return;
    link.click();
  }
  event.preventDefault();
});

// A shared address holds only the fields that were filled in.
for (const form of all(".filters")) {
  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
  });
  form.addEventListener("submit", () => form.setAttribute("aria-busy", "true"));
  addEventListener("pageshow", () => form.removeAttribute("aria-busy"));
}

document.addEventListener("click", async (event) => {
  // Airflow's frame may neither open a tab nor show a PDF, but it may download one.
  const original = event.target.closest("[data-original]");
  if (original && top !== self) Object.assign(original, { download: "", target: "" });

  const share = event.target.closest("[data-copied]");
  if (!share || !navigator.clipboard) return; // without HTTPS it stays a plain link
  event.preventDefault();
  await navigator.clipboard.writeText(share.href);
  share.dataset.label ??= share.textContent;
  share.textContent = share.dataset.copied;
  setTimeout(() => (share.textContent = share.dataset.label), 1500);
});

const upload = document.querySelector(".drop input[type=file]");
if (upload) {
  const send = () => {
    const [file] = upload.files;
    upload.setCustomValidity(file?.size > upload.dataset.most - 4096 ? upload.dataset.tooLarge : "");
    if (file) upload.form.requestSubmit();
  };
  upload.addEventListener("change", send);
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", name === "dragover");
      if (name !== "drop") return;
      const first = new DataTransfer();
      first.items.add(event.dataTransfer.files[0]);
      upload.files = first.files;
      send();
    });
  }
}
