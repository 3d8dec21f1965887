// A text with its concepts marked, its best matches, and the annotated items that they point to.

import { post } from "./api.js";
import { cardAddress, opener } from "./cards.js";
import { bar, card, characters, el, notice, onDemand, percent, shown } from "./dom.js";
import { described, languageTag, nameOf, named } from "./names.js";
import { failure } from "./notices.js";

const MOST_WORDS_MATCHED = 12;
const FIRST_LISTED = 50;
const ITEMS = 10;
// A text names only a few of an item's concepts, so the others must not count against it.
const RANKING = { measure: "lin", combine: "directed" };

/** Gives the `cards`, and `uses(name)`, the rows in which the text names one concept. */
export async function tagged(info, text, lang, signal) {
  const { mentions } = await post("tag", { text, explain: true }, signal);
  const [concepts, items] = await Promise.all([
    conceptsOf(mentions, lang, signal),
    info.annotated_items > 0 && rankedItems(info, mentions, signal),
  ]);
  const isShort = text.split(/\s+/).length <= MOST_WORDS_MATCHED;
  const matches = isShort && bestMatches(info, text, lang);
  if (!mentions.length) {
    const title = `This text names no concept of ${info.title}.`;
    const advice = "Try other words, or type a part of a name under “Or open a concept”.";
    return { cards: [notice("hint", title, !isShort && advice), matches] };
  }
  const groups = grouped(mentions);
  const listed = (some) => el("ol.ranking.found", {}, rows(info, some, concepts));
  const rest = groups.slice(FIRST_LISTED);
  const list = card(
    "Its concepts",
    listed(groups.slice(0, FIRST_LISTED)),
    rest.length > 0 &&
      onDemand(`${rest.length.toLocaleString("en")} more`, async () => listed(rest)),
  );
  const marked = card("The text", markedText(info, text, mentions, concepts));
  return {
    cards: isShort ? [marked, list, matches, items] : [marked, items, list],
    uses: (name) =>
      rows(
        info,
        groups.filter(([{ concept }]) => concept === name),
        concepts,
      ),
  };
}

function conceptsOf(found, lang, signal) {
  const rivals = found.flatMap(({ rivals = [] }) => rivals.map(([name]) => name));
  return described([...found.map(({ concept }) => concept), ...rivals], lang, signal);
}

/** A card that fills itself, so that nothing waits for it. It outlives a click on a concept. */
function bestMatches(info, text, lang) {
  const content = el("div", { "aria-busy": "true" }, "Working…");
  async function list() {
    const [found] = (await post("match", { texts: [text], explain: true })).matches;
    const concepts = await conceptsOf(found, lang);
    if (!found.length)
      return "None. Try other words, or a part of a name under “Or open a concept”.";
    return el("ol.ranking.found", {}, rows(info, grouped(found), concepts));
  }
  list()
    .catch(failure)
    .then((made) => content.replaceWith(made));
  return card("Best matches for the whole text", content);
}

function markedText(info, text, mentions, concepts) {
  const cut = characters(text);
  let last = 0;
  const parts = mentions.map(({ start, end, concept, negated }) => {
    // Two concepts may share words, as in "short and broad thumbs".
    const before = cut(last, Math.max(start, last));
    const words = cut(Math.max(start, last), (last = Math.max(end, last)));
    const { definition, ...names } = concepts.get(concept);
    const title = [`${negated ? "Denied: " : ""}${nameOf(info, names)}`, definition];
    const attributes = {
      href: cardAddress(info, names),
      title: title.filter(Boolean).join("\n"),
      "data-concept": concept,
    };
    return [before, words && el(negated ? "a.mention.negated" : "a.mention", attributes, words)];
  });
  return el(
    "p.marked",
    { dir: "auto", lang: languageTag(info, info.languages[0]) },
    parts,
    cut(last),
  );
}

/** Mentions or matches. A word that comes again in the same sense is listed once. */
function grouped(found) {
  const key = ({ text, concept, negated }) => `${text?.toLowerCase()} ${concept} ${negated}`;
  return [...Map.groupBy(found, key).values()];
}

function rows(info, groups, concepts) {
  return groups.map((uses) => {
    const [{ text, concept, score, negated, reason, rivals = [] }] = uses;
    const scored = info.is_wordnet && text ? percent : shown;
    const rivalRows = rivals.map(([name, score]) => {
      const rival = concepts.get(name);
      const definition = el("span.detail.brief", {}, rival.definition);
      return el("li", {}, opener(info, rival), ` ${scored(score)}`, definition);
    });
    const rivalNames = rivals.map(([name]) => nameOf(info, concepts.get(name))).join(", ");
    return el(
      "li",
      { "data-concept": concept },
      el(
        "span",
        {},
        text && [el("b", {}, text), uses.length > 1 && ` × ${uses.length}`, " → "],
        opener(info, concepts.get(concept)),
        negated && [" ", el("span.denied", {}, "denied")],
        el("span.brief.meaning", {}, concepts.get(concept).definition),
        el("span.detail", {}, reason),
      ),
      bar(score),
      el("span.score", {}, scored(score)),
      rivals.length > 0 &&
        el(
          "details",
          {},
          el("summary", {}, `Rivals: ${rivalNames}`),
          el("ul.plain", {}, rivalRows),
        ),
    );
  });
}

async function rankedItems(info, mentions, signal) {
  const query = [...new Set(mentions.filter((m) => !m.negated).map(({ concept }) => concept))];
  if (!query.length) return null;
  let neighbors;
  try {
    ({ neighbors } = await post("concept-sets/nearest", { query, k: ITEMS, ...RANKING }, signal));
  } catch (error) {
    signal.throwIfAborted();
    return failure(error);
  }
  const rows = neighbors.map(({ item, score, about }) =>
    el(
      "li",
      {},
      onDemand(named(info, { name: item, label: about }), () => pairs(query, item)),
      bar(score),
      el("span.score", {}, shown(score)),
    ),
  );
  const rule = "Each concept of the text takes the item's closest one under lin, and the score is";
  return card(
    `The best ${rows.length} of ${info.annotated_items.toLocaleString("en")} annotated items`,
    el("p.detail", {}, `${rule} their mean. Denied concepts are left out. Open one to see why.`),
    neighbors[ITEMS - 1]?.score === neighbors[0]?.score &&
      el("p", {}, "These tie, and others may too. More concepts would tell them apart."),
    el("ol.ranking.found.items", {}, rows),
  );
}

async function pairs(query, item) {
  const { matches } = await post("concept-sets/explain", { a: query, b: item, ...RANKING });
  const rows = matches.map(({ a, b, score }) =>
    el("li", {}, `${shown(score)} · ${a === b ? a : `${a} ~ ${b}`}`),
  );
  return el("ul.plain", {}, rows);
}
