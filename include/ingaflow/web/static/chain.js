// Opens a node in place, and keeps the address, the copied link and the CSV in step with what is open.

const graph = document.querySelector(".graph");

function remember(node) {
  const withNode = (href) => {
    const address = new URL(href);
    address.searchParams.delete("open", node);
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

async function open(link) {
  const toggle = link.querySelector(".grow");
  link.ariaBusy = "true";
  let branch;
  try {
    branch = await fetchBranch(toggle.dataset.node);
    toggle.ariaExpanded = "true";
    remember(toggle.dataset.node);
  } catch {
    branch = Object.assign(document.createElement("p"), { className: "end", textContent: graph.dataset.failed });
    branch.role = "alert";
  }
  link.ariaBusy = null;
  link.nextElementSibling?.remove();
  link.after(branch);
  branch.scrollIntoView({ block: "nearest", inline: "nearest" });
}

graph?.addEventListener("click", (event) => {
  const { target } = event;
  const more = target.closest(".more a");
  const box = target.closest(":is(a, button):not(.grow)") ? null : target.closest(".link .node");
  const link = more ? more.closest("ul").previousElementSibling : box?.parentElement;
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (link.ariaBusy) return;
  const below = link.nextElementSibling;
  if (more || !below || below.role === "alert") return open(link);
  below.hidden = !below.hidden;
  link.querySelector(".grow").ariaExpanded = !below.hidden;
});
