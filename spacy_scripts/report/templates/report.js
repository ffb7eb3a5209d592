"use strict";
// The stories' text reaches the page only as text nodes, never as markup.
const BATCH = 40, CONTEXT = 300, WHOLE_STORY = -1;
const $ = id => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const data = JSON.parse($("data").textContent);
const styles = new Map(data.styles);
const number = n => n.toLocaleString("en");
const counted = n => `${number(n)} ${n === 1 ? "story" : "stories"}`;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  children.forEach(child => made.append(child));
  return made;
}

function spans(flat) {
  return Array.from({length: flat.length / 3}, (_, n) =>
    ({start: flat[3 * n], end: flat[3 * n + 1], label: data.labels[flat[3 * n + 2]]}));
}

// A choice is "" for all stories, or a run of groups such as "0-2".
function inGroup(choice) {
  const [first, end] = choice.split("-").map(Number);
  return story => !choice || (story.group >= first && story.group < end);
}

// A figure's stories, each with the offsets of its evidence.
function evidenceOf(figure) {
  const flat = data.figures[figure], found = new Map();
  for (let n = 0; n < flat.length; n += 2) {
    const story = data.stories[flat[n]];
    if (!found.has(story)) found.set(story, []);
    if (flat[n + 1] !== WHOLE_STORY) found.get(story).push(flat[n + 1]);
  }
  return [...found].map(([story, offsets]) => ({story, offsets}));
}

// How many of a figure's stories are chosen. A story's places are next to one another.
function storiesIn(figure, chosen) {
  const flat = data.figures[figure];
  let count = 0;
  for (let n = 0; n < flat.length; n += 2) count += flat[n] !== flat[n - 2] && chosen(data.stories[flat[n]]);
  return count;
}

// Offsets count code points, as Python's do.
function sentencesOf(story, characters) {
  return story.sentences.map((start, n) => ({start, end: story.sentences[n + 1] ?? characters.length}));
}

function marked(characters, start, end, marks) {
  const nodes = [];
  for (const mark of marks.toSorted((a, b) => a.start - b.start)) {
    if (mark.start < start || mark.end > end) continue;
    const node = element(mark.tag, mark.className, characters.slice(mark.start, mark.end).join(""));
    if (mark.title) {
      node.title = mark.title;
      node.style.cssText = styles.get(mark.title) ?? "--h:0;--c:0";
    }
    nodes.push(characters.slice(start, mark.start).join(""), node);
    start = mark.end;
  }
  return [...nodes, characters.slice(start, end).join("")];
}

// The word at each offset, or what was searched for.
function hitsOf({offsets, length, rank}, characters) {
  return rank ? [] : offsets.map(start => {
    let end = start + (length ?? 1);
    while (!length && /[\p{L}\p{N}]/u.test(characters[end] ?? "")) end++;
    return {start, end, tag: "b", className: "hit"};
  });
}

function caption(story) {
  return [story.id, data.groups[story.group]].filter(Boolean).join(" · ");
}

// One story in a list: the sentences with its evidence, or else its opening.
function quote(entry) {
  const {story, offsets, rank} = entry, characters = [...story.text], words = element("span");
  const pieces = sentencesOf(story, characters).flatMap(({start, end}) => {
    const at = offsets.find(offset => offset >= start && offset < end);
    if (at === undefined) return [];
    return [[Math.max(start, at - CONTEXT), Math.min(end, at + 2 * CONTEXT), end]];
  });
  if (!pieces.length) pieces.push([0, CONTEXT, characters.length]);
  pieces.slice(0, 4).forEach(([start, end, whole], n) => {
    words.append(n ? " […] " : "", ...marked(characters, start, end, hitsOf(entry, characters)), end < whole ? "…" : "");
  });
  const button = element("button", "quote", words, element("small", "", caption(story)));
  button.onclick = () => openStory(entry, button);
  return element("li", "", rank ? element("span", "rank", rank) : "", button);
}

function eventLine({label: [form, status, step]}) {
  const note = status === "happened" ? "" : element("small", "", status === "negated" ? "not" : status);
  const kind = step && step !== "other" ? element("span", "bits", step.replaceAll("_", " ")) : "";
  return element("div", "event", element("span", "", note, " ", element("code", "", form)), kind);
}

let list = null;  // The open list: its title, its entries, those of the chosen group, and the way back.

function showView(title, isStory) {
  $("evidence-title").textContent = title;
  $("list-view").hidden = isStory;
  $("story-view").hidden = !isStory;
  $("back").hidden = !(isStory && list);
  if (!$("evidence").open) $("evidence").showModal();
  $("evidence").scrollTop = 0;
  $("evidence-title").focus();
}

function openStory(entry, button) {
  const {story, offsets} = entry, characters = [...story.text], events = spans(story.events);
  const hits = hitsOf(entry, characters);
  const mentions = spans(story.mentions)
    .filter(({start, end}) => !hits.some(hit => hit.start < end && hit.end > start))
    .map(({start, end, label}) => ({start, end, tag: "mark", title: label[0]}));
  const rows = sentencesOf(story, characters).map(({start, end}) => {
    const inside = offset => offset >= start && offset < end;
    return element("div", offsets.some(inside) ? "sentence chosen" : "sentence",
      element("div", "words", ...marked(characters, start, end, [...hits, ...mentions])),
      element("div", "events", ...events.filter(event => inside(event.start)).map(eventLine)));
  });
  $("story-view").replaceChildren(element("div", "", ...rows));
  if ($("evidence").open) Object.assign(list, {button, scroll: $("evidence").scrollTop});
  else list = null;
  showView(caption(story), true);
  $("story-view").querySelector(".chosen")?.scrollIntoView({block: "center"});
}

function openList(title, entries, choice = $("group")?.value ?? "") {
  list = {title, entries};
  if ($("evidence-group")) $("evidence-group").value = choice;
  filterList(choice);
  showView(title, false);
}

function filterList(choice) {
  const chosen = inGroup(choice);
  list.chosen = list.entries.filter(({story}) => chosen(story));
  $("found").textContent = counted(list.chosen.length) + (choice ? ` of ${number(list.entries.length)} in all groups` : "");
  $("sentences").replaceChildren();
  showMore();
}

function showMore() {
  const shown = $("sentences").childElementCount;
  $("sentences").append(...list.chosen.slice(shown, shown + BATCH).map(quote));
  $("more").hidden = shown + BATCH >= list.chosen.length;
  if (shown) $("sentences").children[shown].querySelector("button").focus();
}

function ranking() {
  const seen = new Set();
  return data.stories.toSorted((a, b) => a.rank - b.rank)
    .filter(story => story.peak !== WHOLE_STORY && !seen.has(story.text) && seen.add(story.text))
    .map(story => ({story, offsets: [story.peak], rank: story.rank}));
}

function search(words) {
  const literal = words.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"), pattern = new RegExp(literal, "giu");
  const length = [...words].length;
  const entries = data.stories.filter(story => story.text.search(pattern) >= 0 || story.id === words).map(story => ({
    story,
    length,
    get offsets() {  // Only the stories that are shown need them.
      const matches = [...story.text.matchAll(pattern)].slice(0, BATCH);
      return matches.map(match => [...story.text.slice(0, match.index)].length);
    },
  }));
  openList(`Search: ${words}`, entries);
}

// Count every figure again over the stories of a group.
function filterPage(select) {
  const choice = select.value, chosen = inGroup(choice), stories = data.stories.filter(chosen);
  for (const part of all("[data-script]")) {
    const total = stories.filter(story => story.script === part.dataset.script).length;
    for (const node of all("[data-count], [data-share], [data-bar]", part)) {
      const {count, share, bar} = node.dataset;
      const n = storiesIn(count ?? share ?? bar, chosen);
      const percent = `${Math.round(100 * (n / (total || 1)))}%`;
      if (bar) node.style.width = percent;
      else node.textContent = count ? number(n) : percent;
    }
  }
  for (const card of all("[data-contrast]")) card.hidden = Boolean(choice) && card.dataset.contrast !== choice;
  for (const button of all("#broken [data-story]")) button.parentNode.hidden = !chosen(data.stories[button.dataset.story]);
  $("ranking").replaceChildren(...(choice ? ranking().filter(({story}) => chosen(story)).slice(0, 10).map(quote) : topTen));
  document.body.classList.toggle("filtered", Boolean(choice));
  $("scope").textContent = choice ? `The figures are for ${select.selectedOptions[0].text}: ${counted(stories.length)}.` : hint;
}

const topTen = [...$("ranking").children], hint = $("scope").textContent;
for (const button of all("[data-figure]")) {
  const {about, figure, group} = button.dataset;
  button.onclick = () => openList(about, evidenceOf(figure), group);
}
for (const button of all("[data-story]")) {
  const story = data.stories[button.dataset.story], offsets = button.closest("#ranking") ? [story.peak] : [];
  button.onclick = () => openStory({story, offsets, rank: story.rank});
}
$("group")?.addEventListener("change", event => filterPage(event.target));
$("evidence-group")?.addEventListener("change", event => filterList(event.target.value));
$("whole-ranking").onclick = () => openList("The most unusual stories", ranking());
$("more").onclick = showMore;
$("close").onclick = () => $("evidence").close();
$("back").onclick = () => {
  showView(list.title, false);
  $("evidence").scrollTop = list.scroll;
  list.button.focus();
};
$("search").onsubmit = event => {
  event.preventDefault();
  const words = event.target.elements.words.value.trim();
  if (words) search(words);
};
