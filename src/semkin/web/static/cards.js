// One concept with its words and its neighbours, or else the roots.

import { link } from "./address.js";
import { get } from "./api.js";
import { card, chips, el } from "./dom.js";
import { PARTS_OF_SPEECH, described, fullName, languageTag, nameOf, named } from "./names.js";
import { unusable } from "./notices.js";

const FIRST_SHOWN = 12;

export async function top(info, lang, signal) {
  const { concepts, total } = await get("concepts/roots", {}, signal);
  const names = concepts.map(({ name }) => name);
  if (total === 1) return conceptCard(info, names[0], lang, signal);
  const roots = await described(names, lang, signal);
  const groups = [...Map.groupBy(roots.values(), (root) => groupOf(info, root))];
  return card(
    "Browse from the top",
    total > roots.size && el("p.detail", {}, `The first ${roots.size} of ${total} roots.`),
    groups.map(([group, members]) => list(info, `${group} roots`.trim(), members)),
  );
}

/** A concept's card has its name as `dataset.concept`. */
export async function opened(info, state, signal) {
  const found = await get("lookup", { text: state.concept, lang: state.lang }, signal);
  const problem = unusable(info, state, "concept", found);
  if (problem) return problem;
  if (found.senses.length > 1) {
    const rows = found.senses.map((sense) =>
      el("li", {}, opener(info, sense), el("span.detail", {}, sense.definition)),
    );
    return card(`${rows.length} senses of ${state.concept}`, el("ul.plain", {}, rows));
  }
  return conceptCard(info, found.senses[0].name, state.lang, signal);
}

/** The view adds the text on a click: thousands of links cannot each hold a long one. */
export function cardAddress(info, concept) {
  return link("concepts", { concept: fullName(info, concept), lang: info.lang });
}

/** A link to a concept's card. */
export function opener(info, concept) {
  return named(info, concept, cardAddress(info, concept));
}

function groupOf(info, { group }) {
  return (info.is_wordnet && PARTS_OF_SPEECH[group]) || group;
}

async function conceptCard(info, name, lang, signal) {
  const concept = await get("concepts/card", { concept: name, lang }, signal);
  const { depth, words, parents, children, relations } = concept;
  const facts = [
    nameOf(info, concept) !== name && name,
    groupOf(info, concept),
    `depth ${depth}`,
    `information content ${concept.information_content?.toFixed(2) ?? "unknown"}`,
  ];
  const uses = [
    ["Neighbours", link("neighbours", { q: fullName(info, concept), lang })],
    ["Compare", link("compare", { a: fullName(info, concept), lang })],
  ];
  const made = card(
    nameOf(info, concept),
    el("p.detail", {}, facts.filter(Boolean).join(" · ")),
    el("p.definition", { dir: "auto" }, concept.definition),
    concept.examples.map((example) => el("p.detail", {}, `“${example}”`)),
    el("p.uses", {}, chips(uses)),
    words.length > 0 && [
      el("h3", {}, "Words"),
      el("p", { dir: "auto", lang: languageTag(info) }, words.join(" · ")),
    ],
    Object.entries({ parents, children, ...relations }).map(([relation, others]) =>
      list(info, relation.replaceAll("_", " "), others),
    ),
  );
  made.classList.add("concept");
  made.dataset.concept = name;
  return made;
}

function list(info, title, concepts) {
  const total = concepts.length;
  if (!total) return null;
  const rows = concepts
    .toSorted((x, y) => nameOf(info, x).localeCompare(nameOf(info, y)))
    .map((concept) => el("li", {}, opener(info, concept)));
  const rest = rows.length > FIRST_SHOWN + 2 ? rows.splice(FIRST_SHOWN) : [];
  return [
    el("h3", {}, title, total > 1 && ` (${total})`),
    el("ul.plain", { "aria-label": title }, rows),
    rest.length > 0 &&
      el("details", {}, el("summary", {}, `${rest.length} more`), el("ul.plain", {}, rest)),
  ];
}
