// The card that each App fills in. Strings only ever become text nodes, never markup.
const part = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const notice = (kind, ...children) => element("p", { className: `notice ${kind}` }, ...children);
const setStatus = (...notices) => part("status").replaceChildren(...notices);

function setHeading(title, subtitle = "") {
  part("title").textContent = title;
  part("subtitle").textContent = subtitle;
}

// Shows the card's button. Presses are ignored while act runs. The button is not
// disabled for that, since it would lose the keyboard's focus.
function offer(label, act) {
  const button = Object.assign(part("action"), { textContent: label, hidden: false, ariaDisabled: null });
  button.onclick = async () => {
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    setStatus();
    await act();
    if (button.onclick) button.ariaDisabled = null;
  };
}

const textOf = (result) => result.content?.find((block) => block.type === "text")?.text ?? "";

// Returns the JSON object that the model got, or an empty one if it got other text.
function answerOf(result) {
  try {
    return JSON.parse(textOf(result)) ?? {};
  } catch {
    return {};
  }
}

// Turns a pointer such as "/work/1/startDate" into "Work › No. 2 › Start date". Ids say nothing to a reader.
function placeOf(pointer) {
  const spell = (key) => key.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[_-]/g, " ").toLowerCase().replace(/^./, (first) => first.toUpperCase());
  const tokens = pointer.split("/").filter((token) => token && token !== "items" && !token.startsWith("@"));
  return tokens.slice(-3).map((token) => (/^\d+$/.test(token) ? `No. ${Number(token) + 1}` : spell(token))).join(" › ");
}

function warningOf({ paths = [], more, message }) {
  const places = [...new Set(paths.map(placeOf)), ...(more ? [`${more} more`] : [])].join(", ");
  return notice("warning", element("small", {}, places), message);
}

// Shows an answer's warnings, after any other notices.
function showWarnings({ warning, warnings = [] }, ...others) {
  part("notes").replaceChildren(...others, ...(warning ? [notice("warning", warning)] : []), ...warnings.map(warningOf));
}

// Shows a call that failed. Its message is for the model, so it starts folded.
function showFailure(title, result) {
  setHeading(title);
  setStatus(element("details", {}, element("summary", {}, "What the assistant was told"), notice("error", textOf(result))));
}

