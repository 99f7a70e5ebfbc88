// The summary's lists: searching them, and copying the leftovers.

const summaryRows = [...byId("summary").querySelectorAll(".rows li")];
const summaryParts = [...byId("summary").querySelectorAll("[data-name]")];
const foundRows = () => (query() ? summaryRows.filter((row) => !row.hidden) : []);

/** A line about reach is also found by each of its files. */
function filterSummary(hasFoundFile) {
  const hasFile = ({ hash }) => {
    const list = atAddress(reachLists, hash.slice(1));
    return list && hasFoundFile(filesIn(list));
  };
  for (const row of summaryRows) {
    row.hidden = Boolean(query()) && !isHit(row.textContent) && ![...row.querySelectorAll("a")].some(hasFile);
  }
  byId("summary").classList.toggle("searched", Boolean(query()));
  for (const rest of byId("summary").querySelectorAll(".rows details")) rest.open = Boolean(query());
  markFoundRows();
}

/** A page in a frame, or from a plain web server, may not use the clipboard. The list is then left selected. */
async function copyLeftovers() {
  const rows = [...byId("leftovers").querySelectorAll("li")];
  try {
    await navigator.clipboard.writeText(rows.map((row) => `${row.textContent}\n`).join(""));
    byId("copied").textContent = "Copied.";
  } catch {
    byId("leftovers").querySelector("details")?.setAttribute("open", "");
    getSelection().setBaseAndExtent(rows[0], 0, rows.at(-1), rows.at(-1).childNodes.length);
    byId("copied").textContent = "Selected: copy it with your browser.";
  }
}

byId("copy")?.addEventListener("click", copyLeftovers);
