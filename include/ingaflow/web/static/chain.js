// Opens a node in place, and keeps the address, the copied link and the CSV in step with what is open.

const graph = document.querySelector(".graph");

function remember(node) {
  const withNode = (href) => {
    const address = new URL(href);
    address.searchParams.append("open", node);
    return address;
  };
  history.replaceState(null, "", withNode(location.href));
  for (const link of document.querySelectorAll("main > .bar a.button")) link.href = withNode(link.href);
}

async function fetchBranch(node) {
  const query = new URLSearchParams(location.search);
  query.delete("open");
  query.set("node", node);
  const response = await fetch(`${graph.dataset.branch}?${query}`);
  if (!response.ok) throw new Error(response.statusText);
  return new DOMParser().parseFromString(await response.text(), "text/html").body.firstElementChild;
}

graph?.addEventListener("click", async (event) => {
  const toggle = event.target.closest(".grow")
    ?? (event.target.closest("a, button") ? null : event.target.closest(".node")?.querySelector(".grow"));
  if (!toggle || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const link = toggle.closest(".link");
  if (link.ariaBusy) return;
  link.parentElement.querySelector(":scope > [role=alert]")?.remove();
  if (link.nextElementSibling) {
    link.nextElementSibling.hidden = toggle.ariaExpanded === "true";
    toggle.ariaExpanded = !link.nextElementSibling.hidden;
    return;
  }
  link.ariaBusy = "true";
  try {
    link.after(await fetchBranch(toggle.dataset.node));
    toggle.ariaExpanded = "true";
    remember(toggle.dataset.node);
    link.nextElementSibling.scrollIntoView({ block: "nearest", inline: "nearest" });
  } catch {
    link.after(Object.assign(document.createElement("p"), { className: "end", role: "alert", textContent: graph.dataset.failed }));
  } finally {
    link.ariaBusy = null;
  }
});
