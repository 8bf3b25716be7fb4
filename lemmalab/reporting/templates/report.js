"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const rows = all("tr[data-claim]");
const fields = ["search", "paper", "status"].map(byId);

// "Thm. 1", "theorem 1" and "thm1" all fold to one word, which "Theorem 1.2" does not contain.
const KINDS = { thm: "theorem", th: "theorem", lem: "lemma", prop: "proposition", cor: "corollary",
  eq: "equation", eqn: "equation", fig: "figure", app: "appendix", claim: "claim" };
const LABEL = new RegExp(
  `\\b(${Object.entries(KINDS).flat().join("|")})s?\\s*([a-z]?)\\.?(\\d+(?:\\.\\d+)*)([a-z]\\b)?`, "g");
// Punctuation counts as a space, but for the point in "3.1" or "D.1".
const PUNCTUATION = /(?<=[a-z]{2})\.|\.(?!\d)|[^\P{P}.]|[~`$^\u2212]/gu;
const fold = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/([iy])z/g, "$1s")
    .replace(PUNCTUATION, " ").replace(LABEL, (_, kind, letter, number, panel) => `§${KINDS[kind] ?? kind}${letter}${number}§${panel ?? ""}`)
    .replace(/\b(thm|eqn?)\b/g, (_, kind) => KINDS[kind]);

function searchable(id) {
  const places = [byId(id), ...all(".finding").filter((finding) => finding.dataset.of === id)];
  const pictures = places.flatMap((place) => all("img", place)).map((image) => image.alt);
  const text = [...places.map((place) => place.textContent), ...pictures].join(" ");
  return { title: fold(byId(id).querySelector("h3").textContent.split(": ")[0]), text: fold(text) };
}
const texts = new Map();

// The filter acts on the table and on the claims' own sections, and in print on the findings too.
function filter() {
  const [query, paper, status] = fields.map((field) => field.value);
  const words = fold(query).split(/\s+/).filter(Boolean);
  if (words.length && !texts.size) for (const row of rows) texts.set(row, searchable(row.dataset.claim));
  // A label finds the claim of that name. Only if there is none does it find those that mention it.
  const titled = (word) => word[0] === "§" && rows.some((row) => texts.get(row).title.includes(word));
  const wanted = words.map((word) => [titled(word) ? "title" : "text", word]);
  for (const row of rows) {
    const shown =
      (!paper || row.parentElement.dataset.paper === paper) &&
      (!status || row.dataset.status.split(" ").includes(status)) &&
      wanted.every(([where, word]) => texts.get(row)[where].includes(word));
    row.hidden = byId(row.dataset.claim).hidden = !shown;
  }
  for (const group of all("[data-paper]")) {
    group.hidden = !group.querySelector("[data-claim]:not([hidden]), article:not([hidden])");
  }
  for (const each of all("[data-of]")) {
    each.classList.toggle("outside", each.dataset.of.split("\n").every((id) => byId(id)?.hidden));
  }
  for (const group of all(".findings")) {
    group.classList.toggle("outside", !group.querySelector(".finding:not(.outside)"));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.body.classList.toggle("filtered", shown < rows.length);
  byId("matches").value = `${shown} of ${rows.length} shown`;
  byId("narrowed").hidden = shown === rows.length;
  byId("narrowed").textContent = `A filter is on: it leaves out ${rows.length - shown} of the ${rows.length} claims.`;
  document.body.classList.toggle("everything", byId("everything").checked);
}

// Each entry of the history keeps its filter, its open checks and its position. The browser's own
// memory of the position would be applied before the page had its old shape again.
history.scrollRestoration = "manual";
let pending;
function remember(address) {
  clearTimeout(pending);
  const open = all("details[open]").map((details) => details.id);
  const values = fields.map((field) => field.value);
  history.replaceState({ values, open, position: scrollY }, "", address);
}
addEventListener("scroll", () => {
  clearTimeout(pending);
  pending = setTimeout(() => remember(), 150);
});

function restore({ values, open, position }) {
  clearTimeout(pending);
  fields.forEach((field, index) => (field.value = values[index]));
  for (const details of all("details")) details.open = open.includes(details.id);
  filter();
  fit();
  scrollTo(0, position);
}

function addressed() {
  try {
    return byId(decodeURIComponent(location.hash.slice(1)));
  } catch {
    return byId(location.hash.slice(1));
  }
}

// A link must reach its target, even one that is folded away or filtered out.
function reveal() {
  const target = addressed();
  if (target?.closest("[hidden]")) for (const field of fields) field.value = "";
  filter();
  if (target?.matches("details")) target.open = true;
  fit();
  target?.scrollIntoView();
  // The next Tab starts from the target, as after any link.
  if (target && !target.matches("details")) target.tabIndex = -1;
  (target?.querySelector(":scope > summary") ?? target)?.focus({ preventScroll: true });
  remember();
}

const arrive = () => (history.state ? restore(history.state) : reveal());
addEventListener("popstate", arrive);
addEventListener("click", (event) => {
  const [link, summary] = [event.target.closest("a"), event.target.closest("summary")];
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  const address = link?.getAttribute("href");
  if (link) remember();
  if (address?.startsWith("#")) {
    event.preventDefault();
    if (new URL(address, location).href !== location.href) history.pushState(null, "", address);
    reveal();
  } else if (summary && !link) {
    event.preventDefault();
    const details = summary.parentElement;
    details.open = !details.open;
    remember(details.open ? `#${encodeURI(details.id)}` : undefined);
  }
});
byId("filter").hidden = false;
byId("filter").addEventListener("submit", (event) => event.preventDefault());
byId("filter").addEventListener("input", () => {
  filter();
  remember();
});

// Pointing at a claim in the graph picks out its own arrows.
for (const graph of document.querySelectorAll(".graph")) {
  graph.addEventListener("pointerover", (event) => {
    const id = event.target.closest("[data-node]")?.dataset.node;
    for (const arrow of graph.querySelectorAll("[data-used]")) {
      const { used, user } = arrow.dataset;
      arrow.classList.toggle("dim", Boolean(id) && id !== used && id !== user);
    }
  });
}

// A formula that cannot break shrinks to the width of its paragraph. Past a limit, that scrolls.
function fit() {
  for (const formula of all("math[style]")) formula.removeAttribute("style");
  const visible = all("math").filter((formula) => !formula.closest("details:not([open]) > :not(summary), .check:not([open])"));
  const scales = visible.map((formula) => {
    const room = formula.closest(".printed, .reading, .about, p, li, td, dd, th, div, summary, figcaption, h2, h3").clientWidth - 4;
    return room / formula.getBoundingClientRect().width;
  });
  scales.forEach((scale, index) => {
    if (scale < 1) visible[index].style.zoom = Math.max(0.97 * scale, 0.45);
  });
}
let fitting;
function refit() {
  cancelAnimationFrame(fitting);
  fitting = requestAnimationFrame(fit);
}
addEventListener("toggle", refit, true);
addEventListener("resize", refit);
addEventListener("input", refit);

addEventListener("beforeprint", () => {
  remember();
  if (byId("everything").checked) for (const details of all("details")) details.open = true;
});
addEventListener("afterprint", arrive);

const first = history.state;
arrive();
// The maths font changes the height of the page. A reader who has moved on is left there.
const arrived = scrollY;
document.fonts.ready.then(() => (scrollY !== arrived ? fit() : first ? restore(first) : reveal()));

// Written out for hundreds of checks, these links would be a fiftieth of a large page.
for (const summary of document.querySelectorAll("details.check > summary:not(:has(.self))")) {
  const link = { className: "self", href: `#${summary.parentElement.id}`, title: "Link" };
  summary.append(" ", Object.assign(document.createElement("a"), link, { textContent: "#" }));
}
